"""Games, matches, ratings, test suites and move matching."""
