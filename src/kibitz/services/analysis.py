"""What the engine, the human model and the coach say of a position on the analysis board."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import chess

from kibitz.coach.judging import chance
from kibitz.coach.review import Reviewer
from kibitz.coach.showing import ShownMove, ShownReason, shown_move, shown_reason
from kibitz.errors import KibitzError, PositionError
from kibitz.formats.openings import opening_of
from kibitz.formats.ratings import STRONGEST, USUAL_RATING, WEAKEST, within_range
from kibitz.formats.time_control import POOLS
from kibitz.library import people
from kibitz.models.human.model import Setting
from kibitz.players.protocol import Decision, Limits, Player
from kibitz.services.opponents import Opponents
from kibitz.services.prediction import predict
from kibitz.services.workshop import Workshop

MOST_ANALYSES, MOST_LINES = 3, 5
LIMITS = Limits(movetime=30)
MEGABYTES = 64
RATINGS = range(WEAKEST, STRONGEST + 1, 200)
SHOWN_MOVES, LEAST_SHARE = 5, 0.02


@dataclass(frozen=True)
class EngineLine:
    cp: int | None
    mate: int | None
    chance: float
    """These three are White's."""
    depth: int
    moves: list[str]
    visits: int | None
    prior: float | None
    value: float | None
    """What a tree search knows of the first move. The value is the mover's, from -1 to 1."""


@dataclass(frozen=True)
class PeerMove:
    uci: str
    san: str
    shares: list[float]


@dataclass(frozen=True)
class Peers:
    opening: str | None
    ratings: list[int]
    moves: list[PeerMove]


class _Seats:
    def __init__(self, _: Workshop) -> None:
        self.free = threading.BoundedSemaphore(MOST_ANALYSES)


@contextmanager
def analyst(shop: Workshop, key: str, lines: int) -> Iterator[Player]:
    """A player of its own for one board, whose hash table lasts from move to move. Raises KibitzError."""
    chosen = next((each for each in shop.shared(Opponents).analysts if each.key == key), None)
    if chosen is None:
        raise KibitzError(f"there is no analyst called {key[:60]!r}")
    seats = shop.shared(_Seats).free
    # A board that changes its analyst asks for the new seat just before it has left the old one.
    if not seats.acquire(timeout=1):
        raise KibitzError(f"at most {MOST_ANALYSES} tabs can analyse at once")
    try:
        with closing(chosen.player()) as player:
            player.set_option("Hash", max(MEGABYTES, int(player.settings["Hash"])))
            player.set_option("MultiPV", lines)
            yield player
    finally:
        seats.release()


def lines_of(board: chess.Board, decision: Decision) -> list[EngineLine]:
    found = []
    for line in decision.lines:
        if line.score is not None and line.moves:
            score, moves = line.score if board.turn else -line.score, [move.uci() for move in line.moves]
            value = (line.wdl.wins - line.wdl.losses) / line.wdl.total() if line.wdl else None
            scores = score.score(), score.mate(), chance(score)
            found.append(EngineLine(*scores, line.depth or 0, moves, line.visits, line.prior, value))
    return found


def peers(shop: Workshop, board: chess.Board) -> Peers:
    """The moves that are likeliest at some rating, with their shares at each."""
    opening = opening_of(board.root(), board.move_stack)
    predictions = predict(shop, board, RATINGS) if any(board.legal_moves) else []
    shares = {move: [each.moves[move] for each in predictions] for move in board.legal_moves}
    likeliest = sorted(shares, key=lambda move: -max(shares[move]))[:SHOWN_MOVES]
    moves = [
        PeerMove(move.uci(), board.san(move), shares[move]) for move in likeliest if max(shares[move]) > LEAST_SHARE
    ]
    return Peers(f"{opening.eco} {opening.name}" if opening else None, list(RATINGS), moves)


def explain(shop: Workshop, board: chess.Board) -> ShownMove:
    """The board's last move, beside what people of the user's rating play. Raises PositionError."""
    if not (board.move_stack and board.peek()):
        raise PositionError("there is no move to explain")
    with shop.library() as library:
        user = people.user(library)
    rating, pool = (user.rating, user.pool) if user else (None, None)
    setting = Setting(rating=within_range(rating or USUAL_RATING), pool=pool or POOLS[0])
    before = board.copy()
    move = before.pop()
    with shop.borrow(Reviewer) as reviewer:
        return shown_move(reviewer.explain(before, move, setting))


def threat(shop: Workshop, board: chess.Board) -> ShownReason | None:
    """What the side that has just moved would win with a second move."""
    if board.is_check() or not any(board.legal_moves):
        return None
    with shop.borrow(Reviewer) as reviewer:
        found = reviewer.threat(board)
    return shown_reason(found) if found else None
