"""Self-play, and learning the two evaluations from it."""
