"""What can go wrong with the library."""

from kibitz.errors import KibitzError


class LibraryError(KibitzError):
    """The library cannot be used, or does not allow what was asked."""


class NotFoundError(LibraryError):
    """It lacks what was asked for."""


class ConflictError(LibraryError):
    """What was to be saved has been changed elsewhere since it was read."""


class MainLineError(LibraryError):
    """A game that was played keeps its moves."""
