"""The game in play: its rules and clocks, where it is kept, and the opponent who moves in it."""
