"""How another thread ends a player's thinking."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Control:
    """The signals for one move: `stop`, and `ponderhit` where the player thinks on the opponent's time."""

    def __init__(self, *, pondering: bool = False) -> None:
        self._stopped = threading.Event()
        self._pondering = pondering
        self._lock = threading.RLock()
        self._watchers: list[Callable[[], None]] = []

    @property
    def stopped(self) -> bool:
        return self._stopped.is_set()

    @property
    def pondering(self) -> bool:
        """While true, the player's clock is not running."""
        return self._pondering

    def stop(self) -> None:
        """Ask for a move now."""
        self._stopped.set()
        self._notify()

    def ponderhit(self) -> None:
        """The opponent played the expected move: the clock starts now."""
        self._pondering = False
        self._notify()

    def wait(self, seconds: float | None = None) -> bool:
        """Sleep until `stop`, or for `seconds`. Return whether it was stopped."""
        return self._stopped.wait(seconds)

    @contextmanager
    def watching(self, watcher: Callable[[], None]) -> Iterator[None]:
        """Call `watcher` now and, within the block, after every signal. It reads the state for itself."""
        with self._lock:
            self._watchers.append(watcher)
            watcher()
        try:
            yield
        finally:
            with self._lock:
                self._watchers.remove(watcher)

    def _notify(self) -> None:
        with self._lock:
            for watcher in self._watchers:
                watcher()
