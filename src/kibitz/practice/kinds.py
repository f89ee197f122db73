"""The kinds of card, as the library stores them."""

from kibitz.library.sets import CARD_KIND

MISTAKE = "mistake"
"""Its source is the reviewed move, with the game's `tags`."""
PUZZLE = "puzzle"
"""Its source has `id`, `line`, `rating`, `themes`, `origin`, `url` and `note`."""
REPERTOIRE = "repertoire"
"""Its source has `opening` and `comment`."""
SET = CARD_KIND
"""Its source has `line`, `note` and the set's `title`."""
ENDING = "ending"
"""Its key names a lesson of the course."""
SPOILT = "spoilt"
"""A won position that was not won. Its source has the `opponent`, their `rating` and the move that was `played`."""

PLAYED_OUT = ENDING, SPOILT
"""These have no fixed answer."""
