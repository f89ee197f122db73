"""What happens in a game without being asked for: the opponent's moves, the coach's look at the user's, the flag."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import chess

from kibitz.arena.endings import by_resignation
from kibitz.errors import KibitzError
from kibitz.formats.time_control import TimeControl
from kibitz.library.errors import ConflictError
from kibitz.players.control import Control
from kibitz.players.protocol import Context, Decision, Limits, Player
from kibitz.services.live.coaching import blunder_in
from kibitz.services.live.game import LiveGame
from kibitz.services.live.table import Table
from kibitz.services.openings.sparring import book_move
from kibitz.services.opponents import SPARRING_PARTNER, Opponents
from kibitz.services.workshop import Workshop

BEAT = 1.0
"""Seconds between two looks at the library, where the clock is stored and another app may have moved."""
UNTIMED_SECONDS, UNTIMED_CONTROL = 1.0, TimeControl(600)
LEAST_UNTIMED_SECONDS = 0.35
"""An answer at once is hard to follow."""


def _context(game: LiveGame) -> Context:
    terms = game.terms
    return Context(
        time_control=str(TimeControl(terms.base, terms.increment) if terms.base else UNTIMED_CONTROL),
        pool=game.record.pool if terms.opponent == SPARRING_PARTNER else None,
        clock=game.left(not game.user),
        opponent_clock=game.left(game.user),
    )


def _needs_opponent(game: LiveGame) -> bool:
    record = game.record
    is_asked = game.terms.opponent is not None and record.offer == game.user
    return (game.is_opponents_turn or is_asked) and not record.blunder and not record.ending


def _carry_out(game: LiveGame, decision: Decision) -> None:
    # Whoever sets up a won position wants to practise winning it.
    if decision.resigns and not game.is_set_up:
        game.end(by_resignation(not game.user))
        return
    game.push(decision.move)
    if decision.offers_draw and not game.record.ending and game.record.offer is None:
        game.record.offer = not game.user


class Host:
    """One for an app: `shop.shared(Host)`. From then until `close`, the clocks of the game on the board run."""

    def __init__(self, shop: Workshop) -> None:
        self._shop, self.table = shop, Table(shop)
        self.changes = 0
        """Goes up whenever there is something new to show."""
        self.trouble: str | None = None
        """Why the opponent cannot move. It tries again after the next change."""
        self._loaded: tuple[object, Player] | None = None
        self._watchers: set[object] = set()
        self._thought: tuple[int, str, Control] | None = None
        self._woken, self._closed = threading.Event(), threading.Event()
        self.table.on_change = self.wake
        self._threads = [threading.Thread(target=each, daemon=True) for each in (self._keep_time, self._keep_moving)]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        """Look at the game again, and stop thinking about a position that is no longer on the board."""
        self.trouble = None
        self._drop_stale_thought()
        self.changes += 1
        self._woken.set()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """While a page shows the game, what another app does in it counts among `changes` too."""
        self._watchers.add(watcher := object())
        try:
            yield
        finally:
            self._watchers.remove(watcher)

    def close(self) -> None:
        self._closed.set()
        self._woken.set()
        if thought := self._thought:
            thought[2].stop()
        for thread in self._threads:
            thread.join(5)  # compiling cannot be stopped
        with suppress(KibitzError):
            if (game := self.table.game()) and game.is_ticking:
                self.table.count_time()
        if self._loaded and not self._threads[-1].is_alive():
            self._loaded[1].close()

    def _drop_stale_thought(self) -> None:
        if thought := self._thought:
            game = self.table.game()
            if not game or game.record.ending or (game.number, game.board.fen()) != thought[:2]:
                thought[2].stop()

    def _keep_time(self) -> None:
        pause, step, idle_at = 0.0, None, None
        while not self._closed.wait(pause):
            pause, changes = BEAT, self.changes
            if idle_at == changes and not self._watchers:
                continue
            with suppress(KibitzError):  # the user hears of a broken library from their own next move
                game = self.table.game()
                idle_at = None if game and game.is_ticking else changes
                if game and game.is_ticking and not self.trouble:
                    self.table.count_time()
                    pause = min(BEAT, game.left(game.board.turn) or 0)
                if step != (step := game and game.record.step):
                    self._drop_stale_thought()
                    self.changes += 1
                    self._woken.set()

    def _keep_moving(self) -> None:
        while not self._closed.is_set():
            self._woken.clear()
            try:
                if (game := self.table.game()) and game.terms.opponent and not game.record.ending:
                    self._serve(game)
            except ConflictError:
                continue
            except Exception as error:  # a thread that died would leave the page waiting for ever
                if not isinstance(error, KibitzError):
                    logging.getLogger(__name__).exception("the opponent failed")
                self._wait_in_trouble(str(error))
                continue
            self._woken.wait()

    def _wait_in_trouble(self, why: str) -> None:
        self._unload()
        self.trouble = why
        self.changes += 1
        with suppress(KibitzError), self.table.clock_stopped():
            while self.trouble and not self._closed.wait(0.1):
                pass
        self._closed.wait(0.1)

    def _unload(self) -> None:
        if self._loaded:
            self._loaded[1].close()
        self._loaded = None

    def _opponent(self, game: LiveGame) -> Player:
        which = game.number, game.record.tags  # a restored library may use a number again
        if self._loaded is None or self._loaded[0] != which:
            self._unload()
            terms = game.terms
            player = self._shop.shared(Opponents).find(terms.opponent or "").player()
            if terms.opponent == SPARRING_PARTNER:
                player.set_option("UCI_Elo", terms.rating)
            if "HumanTime" in player.settings:
                player.set_option("HumanTime", terms.human_time and bool(terms.base))
            self._loaded = which, player
            with self.table.clock_stopped():
                player.prepare()
            self._woken.set()
        return self._loaded[1]

    def _serve(self, game: LiveGame) -> None:
        """Do the one thing that is due. Its change wakes this thread for the next."""
        player, fen = self._opponent(game), game.board.fen()
        if not _needs_opponent(game):
            return
        if game.record.unchecked:
            found = blunder_in(self._shop, game)
            self.table.change(game.number, lambda now: now.hear_coach(found.stored() if found else None), fen)
        elif game.record.offer == game.user:
            accepts = player.accepts_draw(game.board, not game.user, _context(game))
            self.table.change(game.number, lambda now: now.hear_answer(accepts), fen)
        elif game.claim and player.accepts_draw(game.board, not game.user, _context(game)):
            self.table.change(game.number, LiveGame.claim_draw, fen)
        elif decision := self._think(game, player):
            self.table.change(game.number, lambda now: _carry_out(now, decision), fen)

    def _think(self, game: LiveGame, player: Player) -> Decision | None:
        """None if it was stopped."""
        started, control, context = time.monotonic(), Control(), _context(game)
        self._thought = game.number, game.board.fen(), control
        try:
            if self._closed.is_set():
                return None
            self._drop_stale_thought()
            if move := self._book_move(game):
                decision = Decision(move=move)
            elif context.clock is None:
                decision = player.play(game.board, Limits(movetime=UNTIMED_SECONDS), context, control=control)
            else:
                limits = Limits(clock=context.clock, increment=game.terms.increment)
                decision = player.play(game.board, limits, context, control=control)
            if not game.is_ticking:
                control.wait(max(started + LEAST_UNTIMED_SECONDS - time.monotonic(), 0))
            return None if control.stopped else decision
        finally:
            self._thought = None

    def _book_move(self, game: LiveGame) -> chess.Move | None:
        return book_move(self._shop, game.board, game.terms.rating) if game.terms.book else None
