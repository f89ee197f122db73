"""How slow work says how far it is, and hears that it must stop."""

from collections.abc import Callable

from kibitz.errors import KibitzError
from kibitz.players.control import Control


class StoppedError(KibitzError):
    def __init__(self) -> None:
        super().__init__("stopped; what was done is kept")


def _unheard(*_: object) -> None:
    pass


class Progress:
    """With no arguments, nobody listens. Work calls `show`, `pause` or `check` at least once a second."""

    def __init__(
        self, show: Callable[[float | None, str], object] = _unheard, warn: Callable[[str], object] = _unheard
    ) -> None:
        self._show, self._warn = show, warn
        self.control = Control()
        """Give it to a long search, and `check` before the result is used: a stopped search returns early."""

    def check(self) -> None:
        """Raises StoppedError."""
        if self.control.stopped:
            raise StoppedError

    def show(self, done: float | None, status: str = "") -> None:
        """`done` is a share of the work, where that is known. Raises StoppedError."""
        self.check()
        self._show(done, status)

    def warn(self, message: object) -> None:
        self._warn(str(message))

    def pause(self, seconds: float) -> None:
        """In place of `time.sleep`. Raises StoppedError."""
        self.control.wait(seconds)
        self.check()
