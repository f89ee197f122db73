"""One game between two players."""

import datetime
import hashlib
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import chess
import chess.pgn

from kibitz.arena.adjudication import Adjudication, Adjudicator
from kibitz.arena.endings import AGREEMENT, Ending, by_flag, by_forfeit, by_resignation, by_rules
from kibitz.arena.entrants import Entrant
from kibitz.arena.starts import Start
from kibitz.errors import PlayerError
from kibitz.evaluation.tablebases import Tablebases
from kibitz.formats.openings import opening_of
from kibitz.formats.pgn.writing import pgn_text, tag_text
from kibitz.parallel import borrowed
from kibitz.players.protocol import Context, Decision, Player


@dataclass(frozen=True)
class Rules:
    adjudication: Adjudication = field(default_factory=Adjudication)
    margin: float = 0.0
    """Seconds by which a clock may be overrun."""
    concessions: bool = False
    """Whether players may resign and agree draws."""


@dataclass(frozen=True)
class Pairing:
    number: int
    """Games 2n and 2n + 1 are a pair: the same start, with colours swapped."""
    white: Entrant
    black: Entrant
    start: Start
    rules: Rules
    seed: int


@dataclass(frozen=True)
class Outcome:
    white: str
    black: str
    points: float
    """White's."""
    cause: str
    reason: str
    pgn: str
    moves: int = 0
    """Since the game's first position, the opening included."""
    seconds: float = 0.0
    """That the game took, once its players were ready."""

    @property
    def is_forfeit(self) -> bool:
        return self.cause in ("crash", "hang", "flood", "illegal move", "time")

    @property
    def identity(self) -> bytes:
        """The same for two games with the same players, start, moves and result."""
        tags, _, movetext = self.pgn.partition("\n\n")
        start = re.findall(r"(?m)^\[FEN .*", tags)
        moves = [word for word in re.sub(r"\{[^}]*\}", " ", movetext).split() if not word.endswith(".")]
        return hashlib.sha256(repr((self.white, self.black, start, moves)).encode()).digest()[:12]


class _ForfeitError(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


@contextmanager
def _answerable(colour: chess.Color) -> Iterator[None]:
    try:
        yield
    except PlayerError as error:
        raise _ForfeitError(by_forfeit(colour, getattr(error, "fault", "crash"), str(error))) from None


class _Seat:
    """One side of a game, with its clock."""

    def __init__(self, entrant: Entrant, player: Player) -> None:
        self.player, self._control, self._limits = player, entrant.pace.tc, entrant.pace.limits()
        self.clock, self._moves = self._control.base if self._control else None, 0
        for name, value in entrant.options:
            player.set_option(name, value)

    def context(self, opponent: "_Seat") -> Context:
        return Context(
            time_control=str(self._control) if self._control else None, clock=self.clock, opponent_clock=opponent.clock
        )

    def think(self, board: chess.Board, opponent: "_Seat", margin: float) -> Decision | None:
        """None if the flag fell."""
        control = self._control
        if control is None or self.clock is None:
            return self.player.play(board, self._limits, self.context(opponent))
        to_go = control.moves and control.moves - self._moves % control.moves
        limits = replace(
            self._limits, clock=self.clock or control.increment, increment=control.increment, moves_to_go=to_go
        )
        context, started = self.context(opponent), time.perf_counter()
        decision = self.player.play(board, limits, context)
        left = (limits.clock or 0) - (time.perf_counter() - started)
        self._moves += 1
        self.clock = max(left, 0) + control.increment + (control.base if to_go == 1 else 0)
        return decision if left >= -margin else None


def _remark(decision: Decision, mover: chess.Color, clock: float | None) -> str:
    """White's score and the mover's clock. python-chess's own setters walk the whole game for each move."""
    parts = []
    if decision.score is not None:
        score, depth = decision.score if mover else -decision.score, decision.lines[0].depth
        worth = f"#{score.mate()}" if (centipawns := score.score()) is None else f"{centipawns / 100:.2f}"
        parts.append(f"[%eval {worth}{'' if depth is None else f',{depth}'}]")
    if clock is not None:
        minutes, milliseconds = divmod(round(1000 * clock), 60_000)
        parts.append(f"[%clk {minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}]")
    return " ".join(parts)


def _play_out(
    board: chess.Board, node: chess.pgn.GameNode, seats: dict[chess.Color, _Seat], rules: Rules, judge: Adjudicator
) -> Ending:
    ending = by_rules(board)
    while not ending:
        mover, seat, other = board.turn, seats[board.turn], seats[not board.turn]
        with _answerable(mover):
            decision = seat.think(board, other, rules.margin)
        if decision is None:
            return by_flag(board, mover)
        if not board.is_legal(decision.move):
            return by_forfeit(mover, "illegal move", f"played an illegal move, {decision.move}")
        if rules.concessions and decision.resigns:
            return by_resignation(mover)
        board.push(decision.move)
        node = node.add_variation(decision.move, comment=_remark(decision, mover, seat.clock))
        ending = by_rules(board) or judge.after_move(board, decision.score)
        if rules.concessions and decision.offers_draw and not ending:
            with _answerable(not mover):
                ending = AGREEMENT if other.player.accepts_draw(board, not mover, other.context(seat)) else None
    return ending


def _headers(pairing: Pairing, board: chess.Board, ending: Ending) -> dict[str, str]:
    date, number = f"{datetime.date.today():%Y.%m.%d}", f"{pairing.number // 2 + 1}.{pairing.number % 2 + 1}"
    tags = {
        "Event": "Kibitz arena",
        "Date": date,
        "Round": number,
        "White": pairing.white.name,
        "Black": pairing.black.name,
    }
    white, black = (str(each.pace.tc or "-") for each in (pairing.white, pairing.black))
    tags |= {"TimeControl": white} if white == black else {"WhiteTimeControl": white, "BlackTimeControl": black}
    if opening := opening_of(board.root(), board.move_stack):
        tags |= {"ECO": opening.eco, "Opening": opening.name}
    return tags | {"Result": ending.result, "PlyCount": str(len(board.move_stack)), "Termination": ending.termination}


def play_game(pairing: Pairing) -> Outcome:
    """A task for `Workers`. A player that fails forfeits; one that cannot be set up raises SpecError."""
    board, adjudication = pairing.start.board(), pairing.rules.adjudication
    game = chess.pgn.Game.from_board(board)
    with ExitStack() as held:
        folders = adjudication.tablebases
        tablebases = held.enter_context(borrowed(folders, partial(Tablebases, folders))) if folders else None
        seats = {
            colour: _Seat(each, held.enter_context(each.player()))
            for colour, each in ((chess.WHITE, pairing.white), (chess.BLACK, pairing.black))
        }
        started = time.perf_counter()
        try:
            for colour, seat in seats.items():
                if "Seed" in seat.player.settings:
                    seat.player.set_option(
                        "Seed", zlib.crc32(f"{pairing.seed} {pairing.number} {colour}".encode()) >> 2 | 1
                    )
                with _answerable(colour):
                    seat.player.new_game()
                    seat.player.prepare()
            started = time.perf_counter()
            ending = _play_out(board, game.end(), seats, pairing.rules, Adjudicator(adjudication, tablebases))
        except _ForfeitError as forfeit:
            ending = forfeit.ending
    game.headers.update(_headers(pairing, board, ending))
    game.end().comments.append(tag_text(ending.reason))
    points = 0.5 if ending.winner is None else float(ending.winner)
    names, length = (pairing.white.name, pairing.black.name), (len(board.move_stack) + 1) // 2
    return Outcome(*names, points, ending.cause, ending.reason, pgn_text(game), length, time.perf_counter() - started)
