"""The nets that learn on AlphaZero's encoding: `zero` by self-play, and `cnn` from grandmasters."""
