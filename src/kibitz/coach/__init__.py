"""Reviews, explanations, the game library, reports and drills."""
