"""AlphaZero: self-play, a replay buffer, and one net that never stops learning."""
