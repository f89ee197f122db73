"""Backing up and restoring all that the user has stored."""

from kibitz.formats.counts import counted
from kibitz.library.backups import Contents as Contents
from kibitz.library.backups import back_up as back_up
from kibitz.library.backups import restore as restore


def backup_summary(contents: Contents) -> str:
    """Such as `60 games, 1 review, 12 cards and 0 profiles`."""
    counts = {"game": contents.games, "review": contents.reviews, "card": contents.cards, "profile": contents.profiles}
    *first, last = (counted(count, noun) for noun, count in counts.items())
    return f"{', '.join(first)} and {last}"
