"""The range of ratings that the human model knows."""

WEAKEST, STRONGEST = 600, 2600
USUAL_RATING = 1500
"""Taken for a player of whom nothing is known."""


def within_range(rating: float) -> int:
    return min(max(round(rating), WEAKEST), STRONGEST)
