"""Keeping games in progress. The library holds the only copy, so two tabs or two apps share one game.

A clock runs while some app has the game open, and stands still while none has. The time used is stored every second,
so that not even a kill gives it back.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kibitz.errors import KibitzError
from kibitz.formats.pgn.reading import read_games
from kibitz.library import adding, in_progress, people
from kibitz.library.database import Library
from kibitz.library.errors import ConflictError
from kibitz.services.live.game import LiveGame
from kibitz.services.live.record import Record, Terms
from kibitz.services.live.starting import new_record
from kibitz.services.opponents import Opponents
from kibitz.services.workshop import Workshop

MOST_SET_ASIDE = 5
"""Those left longest ago go to the library as they stand."""


def _stored(library: Library) -> list[tuple[int, Record]]:
    """In the order in which they were last on the board."""
    games = [(row.id, Record.model_validate(row.record)) for row in in_progress.all_games(library)]
    return sorted(games, key=lambda game: (game[1].counted, game[0]))


def _shelve(library: Library, game: LiveGame) -> None:
    if game.played and not game.record.saved:
        game.record.saved = adding.add(library, next(read_games(game.pgn().encode())))


class Table:
    """Its methods may be called from any thread, and raise KibitzError. `now` gives the time of day."""

    def __init__(self, shop: Workshop, now: Callable[[], float] = time.time) -> None:
        self._shop, self._now, self._lock = shop, now, threading.RLock()
        self._watched_from = now()
        self.on_change: Callable[[], object] = lambda: None

    def _current(self, library: Library) -> LiveGame | None:
        """With its clock brought up to now."""
        on_board = [each for each in _stored(library) if not each[1].set_aside]
        if not on_board:
            return None
        game, now = LiveGame(*on_board[-1]), self._now()
        game.spend(max(now - max(game.record.counted, self._watched_from), 0))
        game.record.counted = now
        return game

    def _keep(self, library: Library, game: LiveGame) -> None:
        if game.record.ending:
            _shelve(library, game)
        in_progress.save(library, game.number, game.record.model_dump(), in_progress.get(library, game.number).revision)

    @contextmanager
    def _writing(self) -> Iterator[Library]:
        with self._lock, self._shop.library() as library, library.writing():
            yield library

    def game(self) -> LiveGame | None:
        """A copy of the game on the board. If its flag has fallen, that is stored first."""
        with self._shop.library() as library:
            game = self._current(library)
        return self.count_time() if game and game.record.ending and game.played and not game.record.saved else game

    def set_aside(self) -> list[LiveGame]:
        """The last to be left first."""
        with self._shop.library() as library:
            return [LiveGame(*each) for each in reversed(_stored(library)) if each[1].set_aside]

    def count_time(self) -> LiveGame | None:
        with self._writing() as library:
            if (game := self._current(library)) is None:
                return None
            has_flagged = bool(game.record.ending and game.played and not game.record.saved)
            game.record.step += has_flagged
            self._keep(library, game)
        if has_flagged:
            self.on_change()
        return game

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        """For time that is nobody's fault, such as loading the opponent."""
        self.count_time()
        self._watched_from = float("inf")
        try:
            yield
        finally:
            self._watched_from = self._now()

    def change(self, number: int, act: Callable[[LiveGame], object], fen: str | None = None) -> LiveGame:
        """Do `act` to that game, unless another is on the board by now or, given `fen`, it has moved on."""
        with self._writing() as library:
            game = self._current(library)
            if game is None or game.number != number:
                raise ConflictError("another game is on the board now")
            if not (is_over := game.record.ending is not None):
                if fen is not None and fen != game.board.fen():
                    raise ConflictError("the game has moved on")
                act(game)
            game.record.step += 1
            self._keep(library, game)
        self.on_change()
        if is_over:  # only now, so that a flag which has just fallen is stored
            raise ConflictError("the game is over")
        return game

    def _clear(self, library: Library) -> int:
        """Take the game off the board, and return the step that comes next."""
        if (game := self._current(library)) is None:
            return 0
        game.record.set_aside = True
        self._keep(library, game)
        if game.record.ending or not game.played:
            in_progress.remove(library, game.number)
        return game.record.step + 1

    def begin(self, terms: Terms) -> LiveGame:
        """A game that is still in play is set aside, and can be resumed."""
        opponent = self._shop.shared(Opponents).find(terms.opponent) if terms.opponent is not None else None
        with self._writing() as library:
            record = new_record(terms, opponent, people.ensure_user(library))
            record.step, record.counted = self._clear(library), self._now()
            for number, older in _stored(library)[:-MOST_SET_ASIDE]:
                _shelve(library, LiveGame(number, older))
                in_progress.remove(library, number)
            game = LiveGame(in_progress.begin(library, record.model_dump()).id, record)
        self.on_change()
        return game

    def _aside(self, library: Library, number: int) -> LiveGame:
        for each in _stored(library):
            if each[0] == number and each[1].set_aside:
                return LiveGame(*each)
        raise KibitzError("that game is no longer set aside")

    def resume(self, number: int) -> LiveGame:
        with self._writing() as library:
            game = self._aside(library, number)
            record = game.record
            record.step, record.counted, record.set_aside = self._clear(library), self._now(), False
            self._keep(library, game)
        self.on_change()
        return game

    def put_away(self, number: int) -> None:
        """Move a game that was set aside to the library, unfinished."""
        with self._writing() as library:
            _shelve(library, self._aside(library, number))
            in_progress.remove(library, number)
