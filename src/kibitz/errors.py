"""Faults that a user can mend. Each message is one line that names the cause."""


class KibitzError(Exception):
    """The base of every error that Kibitz raises on purpose."""


class PositionError(KibitzError, ValueError):
    """A position is illegal, or a player cannot move in it."""


class FormatError(KibitzError, ValueError):
    """A file or a pasted text cannot be read."""


class SpecError(KibitzError, ValueError):
    """A player spec, an option or a limit is unknown or out of range."""


class PlayerError(KibitzError):
    """A player crashed, hung or broke its protocol."""


class OutputError(KibitzError):
    """Writing a file would destroy something, or cannot work."""


class CheckpointError(FormatError):
    """A training run cannot go on from its checkpoint, which is another run's or damaged."""
