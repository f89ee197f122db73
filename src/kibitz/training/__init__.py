"""Data sets and trainers."""
