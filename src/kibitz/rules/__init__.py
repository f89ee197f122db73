"""The rules of chess, compiled."""
