"""What a player should work on, from the reviews of their games."""
