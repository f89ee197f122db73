"""The shipped puzzles, and the fit that rates any puzzle."""
