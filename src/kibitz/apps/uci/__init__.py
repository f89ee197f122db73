"""UCI, for any player."""
