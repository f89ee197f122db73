"""What a player plays in the opening, what they mean to play, and what they will meet."""
