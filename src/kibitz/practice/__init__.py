"""What to do about it: cards from mistakes, puzzles, repertoire lines and endgames; sets; the schedule."""
