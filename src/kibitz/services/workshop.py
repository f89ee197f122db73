"""The one owner of what is slow to make: engines, the human model, the library and the jobs."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from kibitz.files import LIBRARY, data_home
from kibitz.library.database import Library
from kibitz.models.human.model import HumanModel
from kibitz.players.protocol import Player
from kibitz.players.registry import make_player
from kibitz.services.jobs import Jobs

T = TypeVar("T")
MOST_IDLE = 2
"""Of each kind of tool. More are made while more threads need one."""


def _engine() -> Player:
    return make_player("engine,hash=32")


def _close(tool: object) -> None:
    if close := getattr(tool, "close", None):
        close()


class Workshop:
    """Nothing is loaded until it is asked for. Any thread may borrow, and none waits for another's tool.

    `home` is the data folder, and `specs` are further players that the user has named on the command line.
    """

    def __init__(self, home: Path | None = None, specs: Sequence[str] = ()) -> None:
        self.home, self.specs, self.jobs = home or data_home(), tuple(specs), Jobs()
        self._idle: defaultdict[object, list[Any]] = defaultdict(list)
        self._shared: dict[object, Any] = {}
        self._lending, self._sharing = threading.Lock(), threading.RLock()

    def library(self) -> Library:
        """A connection for one `with` block."""
        return Library(self.home / LIBRARY)

    @contextmanager
    def borrow(self, make: Callable[[], T]) -> Iterator[T]:
        """A tool that one thread uses at a time, kept for the next borrower. `make` is a class or a named function."""
        with self._lending:
            tool = self._idle[make].pop() if self._idle[make] else None
        tool = make() if tool is None else tool
        try:
            yield tool
        finally:
            with self._lending:
                if is_kept := len(self._idle[make]) < MOST_IDLE:
                    self._idle[make].append(tool)
            if not is_kept:
                _close(tool)

    def shared(self, make: Callable[["Workshop"], T]) -> T:
        """The one `make(self)` that all threads use, such as the game in play. It does its own locking."""
        with self._sharing:
            if make not in self._shared:
                self._shared[make] = make(self)
            found: T = self._shared[make]
            return found

    @contextmanager
    def engine(self, lines: int = 1) -> Iterator[Player]:
        """With an empty hash table, so that a search to a number of nodes does not depend on the last borrower."""
        with self.borrow(_engine) as engine:
            engine.set_option("MultiPV", lines)
            engine.new_game()
            yield engine

    def model(self) -> AbstractContextManager[HumanModel]:
        return self.borrow(HumanModel)

    def close(self) -> None:
        """Stops the jobs, and calls `close` on every tool that has one."""
        self.jobs.close()
        while self._shared:
            _close(self._shared.popitem()[1])
        while self._idle:
            for tool in self._idle.popitem()[1]:
                _close(tool)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
