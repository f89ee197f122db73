"""The game in play. It is stored after every change, and its clocks stand still while the server is down."""

import datetime
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, Literal

import chess
import chess.pgn
from pydantic import BaseModel, Field

from kibitz.apps.web.opponents import Opponents
from kibitz.apps.web.views import MOST_PLIES, Path, Text, legal, view_of
from kibitz.arena.endings import AGREEMENT, Ending, by_flag, by_resignation, by_rules
from kibitz.coach.library import Library
from kibitz.errors import KibitzError, PositionError
from kibitz.formats.fen import parse_fen
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.pgn.writing import pgn_text, tag_text
from kibitz.formats.time_control import TimeControl
from kibitz.players.control import Control
from kibitz.players.protocol import Context, Limits, Player

NOTE = "game in play"
UNTIMED_SECONDS = 1.0


class Terms(BaseModel):
    opponent: Text | None = "human"
    """None is two people at one board."""
    rating: int = Field(default=1500, ge=600, le=2600)
    colour: Literal["white", "black", "random"] = "white"
    name: Text = ""
    other_name: Text = ""
    base: float = Field(default=0, ge=0, le=36_000)
    increment: float = Field(default=0, ge=0, le=600)
    human_time: bool = True
    fen: Text = ""
    chess960: bool = False


class Record(BaseModel):
    """What is stored. A later version may add fields, with defaults."""

    version: int = 1
    terms: Terms
    path: Path
    tags: dict[str, str]
    clocks: list[float] = []
    """After each move."""
    offer: bool | None = None
    """The colour that has offered a draw."""
    ending: Ending | None = None
    saved: int | None = None


class Table:
    """Its methods may be called from any thread, and raise KibitzError for what the game does not allow."""

    def __init__(self, library: Callable[[], Library], opponents: Opponents) -> None:
        self._library, self._opponents = library, opponents
        self._lock, self._thinking, self._control = threading.RLock(), threading.Lock(), Control()
        self._player: tuple[Record, Player] | None = None
        with library() as games:
            stored = games.note(NOTE)
        self._record = Record.model_validate(stored) if stored else None
        self._board = self._record.path.board() if self._record else chess.Board()
        self._since: float | None = None

    @property
    def _game(self) -> Record:
        if self._record is None:
            raise KibitzError("no game is in play")
        return self._record

    @property
    def _user(self) -> chess.Color:
        """With two people, the one to move."""
        return self._board.turn if self._game.terms.opponent is None else self._game.terms.colour == "white"

    def _left(self, colour: chess.Color) -> float | None:
        game, is_to_move = self._game, colour == self._board.turn
        if not game.terms.base:
            return None
        own = game.clocks[-2 if is_to_move else -1 :: -2]
        spent = time.monotonic() - self._since if is_to_move and self._is_ticking and self._since else 0
        is_flagged = is_to_move and game.ending and game.ending.cause == "time"
        return 0 if is_flagged else max((own[0] if own else game.terms.base) - spent, 0)

    @property
    def _is_ticking(self) -> bool:
        """Each side's first move is free."""
        return bool(self._game.terms.base) and len(self._board.move_stack) >= 2 and not self._game.ending

    @contextmanager
    def _changing(self) -> Iterator[Record]:
        with self._lock:
            self._check_flag()
            if self._game.ending:
                raise KibitzError("the game is over")
            yield self._game
            self._store()

    def _check_flag(self) -> None:
        self._since = self._since or time.monotonic()
        if self._record and self._is_ticking and not self._left(self._board.turn):
            self._record.ending = by_flag(self._board, self._board.turn)
            self._store()

    def _pgn(self) -> str:
        game, record = chess.pgn.Game.from_board(self._board), self._game
        game.headers.update(record.tags)
        game.headers["Result"] = record.ending.result if record.ending else "*"
        for node, left in zip(game.mainline(), record.clocks, strict=False):
            node.set_clock(round(left, 1))
        if record.ending:
            game.headers["Termination"] = record.ending.termination
            game.end().comments.append(record.ending.reason)
        return pgn_text(game)

    def _store(self, *, abandoned: bool = False) -> None:
        game = self._game
        game.path.moves = [move.uci() for move in self._board.move_stack]
        with self._library() as library:
            if game.ending or abandoned:
                self._control.stop()
                if game.path.moves and not game.saved:
                    game.saved = library.add(next(read_games(self._pgn().encode())))
            library.keep_note(NOTE, game.model_dump())

    def _push(self, move: chess.Move) -> None:
        game, left = self._game, self._left(self._board.turn)
        if left is not None:
            game.clocks.append(left + (game.terms.increment if self._is_ticking else 0))
        game.offer = game.offer if game.offer == self._board.turn else None
        self._board.push(move)
        game.ending, self._since = by_rules(self._board, claim_draws=False), time.monotonic()
        if len(self._board.move_stack) == MOST_PLIES and not game.ending:
            game.ending = Ending(None, "length", f"Draw after {MOST_PLIES // 2} moves", "adjudication")

    def state(self) -> dict[str, Any] | None:
        with self._lock:
            self._check_flag()
            if (game := self._record) is None:
                return None
            replay = self._board.root()
            return view_of(self._board) | {
                "path": game.path,
                "ply": replay.ply(),
                "sans": [replay.san_and_push(move) for move in self._board.move_stack],
                "terms": game.terms,
                "names": {"white": game.tags["White"], "black": game.tags["Black"]},
                "clocks": {chess.COLOR_NAMES[colour]: self._left(colour) for colour in chess.COLORS},
                "ticking": self._is_ticking,
                "waiting": not game.ending and self._user != self._board.turn,
                "offer": None if game.offer is None else chess.COLOR_NAMES[game.offer],
                "claim": by_rules(self._board) is not None,
                "over": game.ending and asdict(game.ending) | {"result": game.ending.result},
                "saved": game.saved,
            }

    def begin(self, terms: Terms) -> None:
        """A game that is still in play goes to the library as it stands."""
        terms.colour = random.choice(("white", "black")) if terms.colour == "random" else terms.colour
        opponent = self._opponents.find(terms.opponent) if terms.opponent else None
        usual = chess.Board.from_chess960_pos(random.randrange(960)) if terms.chess960 else chess.Board()
        if opponent and opponent.start:
            usual = chess.Board(opponent.start).mirror() if terms.colour == "white" else chess.Board(opponent.start)
        board = parse_fen(terms.fen, chess960=terms.chess960) if terms.fen.strip() else usual
        if ending := by_rules(board, claim_draws=False):
            raise PositionError(f"that position is over: {ending.reason}")
        if opponent:
            opponent.player().admit(board)
        own, other = ("White", "Black")[:: 1 if terms.colour == "white" else -1]
        now = datetime.datetime.now(datetime.UTC)
        tags = {
            "Event": "Kibitz game",
            "Site": "Kibitz",
            "Date": f"{now.astimezone():%Y.%m.%d}",
            "UTCDate": f"{now:%Y.%m.%d}",
            "UTCTime": f"{now:%H:%M:%S}",
        }
        tags |= {
            own: tag_text(terms.name) or ("You" if opponent else own),
            other: opponent.name if opponent else tag_text(terms.other_name) or other,
        }
        tags |= {"TimeControl": str(TimeControl(terms.base, terms.increment)) if terms.base else "-"}
        if terms.opponent == "human":
            tags |= {other: f"Human {terms.rating}", f"{other}Elo": str(terms.rating)}
        with self._lock:
            if self._record:
                self._store(abandoned=True)
            self._record, self._board = (
                Record(terms=terms, path=Path(fen=board.fen(), chess960=board.chess960), tags=tags),
                board,
            )
            self._store()

    def board(self) -> chess.Board:
        with self._changing():
            return self._board.copy()

    def move(self, uci: str) -> None:
        with self._changing():
            if self._user != self._board.turn or not (move := legal(self._board, uci)):
                raise PositionError("it is not your move")
            self._push(move)

    def _opponent(self, game: Record) -> Player:
        """The caller holds `_thinking`."""
        if self._player is None or self._player[0] is not game:
            player = self._opponents.find(game.terms.opponent or "").player()
            if game.terms.opponent == "human":
                player.set_option("UCI_Elo", game.terms.rating)
            if "HumanTime" in player.settings:
                player.set_option("HumanTime", game.terms.human_time and bool(game.terms.base))
            player.prepare()
            self.close()
            self._player = game, player
        return self._player[1]

    def _context(self) -> Context:
        terms = self._game.terms
        control = TimeControl(terms.base or 600, terms.increment)
        return Context(
            time_control=str(control), clock=self._left(not self._user), opponent_clock=self._left(self._user)
        )

    def reply(self) -> None:
        """Let the opponent move, if it is its turn. Loading it is not charged to its clock."""
        with self._thinking:
            game = self._game
            is_loaded = self._player and self._player[0] is game
            player = self._opponent(game) if game.terms.opponent else None
            with self._lock:
                if player is None or game is not self._game or game.ending or self._user == self._board.turn:
                    return
                self._since = self._since if is_loaded else time.monotonic()
                board, context, control = self._board.copy(), self._context(), Control()
                self._control = control
            limits = (
                Limits(movetime=UNTIMED_SECONDS)
                if context.clock is None
                else Limits(clock=context.clock, increment=game.terms.increment)
            )
            claim = by_rules(board)
            claim = claim if claim and player.accepts_draw(board, board.turn, context) else None
            decision = None if claim else player.play(board, limits, context, control=control)
            with self._lock:
                self._check_flag()
                if control.stopped:
                    return
                if decision is None or decision.resigns:
                    game.ending = claim or by_resignation(board.turn)
                else:
                    self._push(decision.move)
                    game.offer = board.turn if decision.offers_draw else game.offer
                self._store()

    def take_back(self) -> None:
        """To before the user's last move."""
        with self._changing() as game:
            plies = 2 if game.terms.opponent and self._user == self._board.turn else 1
            if len(self._board.move_stack) < plies:
                raise PositionError("there is no move to take back")
            self._control.stop()
            for _ in range(plies):
                self._board.pop()
            game.clocks, game.offer, self._since = game.clocks[:-plies], None, time.monotonic()

    def resign(self) -> None:
        with self._changing() as game:
            game.ending = by_resignation(self._user)

    def draw(self) -> bool:
        """Claim a draw, accept one or offer one, whichever applies. Returns False if the opponent declines."""
        with self._changing() as game:
            offered = game.offer is not None and (game.terms.opponent is None or game.offer != self._user)
            game.ending = by_rules(self._board) or (AGREEMENT if offered else None)
            if game.ending or game.terms.opponent is None:
                game.offer = self._user
                return True
        with self._thinking:
            player = self._opponent(game)
            with self._changing():
                game.ending = AGREEMENT if player.accepts_draw(self._board, not self._user, self._context()) else None
        return game.ending is not None

    def close(self) -> None:
        if self._player:
            self._player[1].close()

    def stop(self) -> None:
        self._control.stop()
