"""The tactic by which a line wins. Each is checked on the board, back from the capture that it leads to."""

from collections.abc import Callable
from dataclasses import dataclass

import chess

from kibitz.coach.lines import Played, is_defended, is_loose, named, value_at

HANGING, FORK, PIN, SKEWER, DISCOVERY, TRAP, DEFENDER = (
    "hanging piece",
    "fork",
    "pin",
    "skewer",
    "discovered attack",
    "trapped piece",
    "removed defender",
)
BACK_RANK, MATE_ALLOWED, MATE_MISSED, PROMOTION, EXCHANGE = (
    "back rank",
    "mate allowed",
    "mate missed",
    "promotion",
    "lost exchange",
)
LATEST_PAYOFF = 6
"""A gain after more plies than this is not put down to one tactic."""


@dataclass(frozen=True)
class Tactic:
    motif: str
    ply: int
    """Of the move that makes it."""
    effect: str
    """What that move does, such as `forks the king and the rook on a8`."""


def is_back_rank_mate(board: chess.Board) -> bool:
    """Mate along the first rank, to a king shut in by its own men."""
    king, first = board.king(board.turn), chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
    if (
        king is None
        or not board.is_checkmate()
        or not first & chess.BB_SQUARES[king]
        or not board.checkers_mask() & first
    ):
        return False
    return not chess.BB_KING_ATTACKS[king] & ~first & ~board.occupied_co[board.turn]


def _fork(line: Played, payoff: int) -> Tactic | None:
    capture = line.moves[payoff]
    made = next((ply for ply in range(payoff - 2, -1, -2) if line.moves[ply].to_square == capture.from_square), None)
    if made is None:
        return None
    board, square = line.boards[made + 1], capture.from_square
    if board.piece_type_at(square) == chess.KING or is_loose(board, square):
        return None
    prey = [
        each
        for each in board.attacks(square) & board.occupied_co[board.turn] & ~board.pawns
        if value_at(board, each) > value_at(board, square)
        or not (is_defended(board, each) or square in board.attacks(each))
    ]
    if len(prey) < 2 or capture.to_square not in prey:
        return None
    other = max((each for each in prey if each != capture.to_square), key=lambda each: value_at(board, each))
    return Tactic(FORK, made, f"forks {named(board, other)} and {named(board, capture.to_square)}")


def _skewer(line: Played, payoff: int) -> Tactic | None:
    capture, flight, board = line.moves[payoff], line.moves[payoff - 1], line.boards[payoff - 1]
    in_line = chess.between(capture.from_square, capture.to_square) & chess.BB_SQUARES[flight.from_square]
    if not in_line or flight.to_square == capture.to_square or not is_loose(line.boards[payoff], capture.to_square):
        return None
    if value_at(board, flight.from_square) <= value_at(board, capture.to_square):
        return None
    return Tactic(
        SKEWER, payoff - 2, f"skewers {named(board, flight.from_square)} to {named(board, capture.to_square)}"
    )


def _discovery(line: Played, payoff: int) -> Tactic | None:
    opening, capture, board = line.moves[payoff - 2], line.moves[payoff], line.boards[payoff - 1]
    if line.boards[payoff - 2].is_castling(opening):
        return None
    if uncovered := board.checkers() - chess.SquareSet([opening.to_square]):
        return Tactic(DISCOVERY, payoff - 2, f"uncovers a check from {named(board, uncovered.pop())}")
    was_in_way = chess.between(capture.from_square, capture.to_square) & chess.BB_SQUARES[opening.from_square]
    if (
        not was_in_way
        or opening.to_square in (capture.from_square, capture.to_square)
        or line.moves[payoff - 1].to_square == capture.to_square
    ):
        return None
    return Tactic(
        DISCOVERY,
        payoff - 2,
        f"uncovers an attack by {named(board, capture.from_square)} on {named(board, capture.to_square)}",
    )


def _victim_before(line: Played, payoff: int) -> chess.Square:
    """Where the captured piece stood before its side's last move."""
    last, target = line.moves[payoff - 1], line.moves[payoff].to_square
    return last.from_square if last.to_square == target else target


def _pin(line: Played, payoff: int) -> Tactic | None:
    """A piece that cannot get away, because its king is behind it."""
    board, square = line.boards[payoff - 1], _victim_before(line, payoff)
    if (
        board.color_at(square) != board.turn
        or not board.is_pinned(board.turn, square)
        or board.piece_type_at(square) == chess.PAWN
    ):
        return None
    if line.boards[payoff - 2].is_pinned(board.turn, square):
        return Tactic(PIN, payoff - 2, f"attacks {named(board, square)}, which is pinned to the king")
    return Tactic(PIN, payoff - 2, f"pins {named(board, square)} to the king")


def _pinned_defender(line: Played, payoff: int) -> Tactic | None:
    board, square = line.boards[payoff + 1], line.moves[payoff].to_square
    defenders = board.attackers(board.turn, square) & ~board.kings
    if (
        not defenders
        or any(square in board.pin(board.turn, each) for each in defenders)
        or not line.boards[payoff].piece_at(square)
    ):
        return None
    return Tactic(
        PIN, payoff, f"takes {named(line.boards[payoff], square)}, as {named(board, defenders.pop())} is pinned"
    )


def _trap(line: Played, payoff: int) -> Tactic | None:
    board, square = line.boards[payoff - 1], _victim_before(line, payoff)
    if board.is_check() or board.piece_type_at(square) in (None, chess.PAWN, chess.KING) or not is_loose(board, square):
        return None
    if board.is_pinned(board.turn, square):
        return None
    for flight in board.generate_legal_moves(chess.BB_SQUARES[square]):
        after = board.copy(stack=False)
        after.push(flight)
        if value_at(board, flight.to_square) >= value_at(board, square) or not is_loose(after, flight.to_square):
            return None
    return Tactic(TRAP, payoff - 2, f"traps {named(board, square)}")


def _removed_defender(line: Played, payoff: int) -> Tactic | None:
    board, guard, square = line.boards[payoff - 2], line.moves[payoff - 2].to_square, line.moves[payoff].to_square
    if board.color_at(square) != (not line.winner) or guard not in board.attackers(not line.winner, square):
        return None
    if is_defended(line.boards[payoff], square) or board.is_check() or line.moves[payoff - 1].to_square != guard:
        return None
    return Tactic(DEFENDER, payoff - 2, f"removes {named(board, guard)}, which defends {named(board, square)}")


def _plain_capture(line: Played, payoff: int) -> Tactic | None:
    board, move = line.boards[payoff], line.moves[payoff]
    if not board.piece_at(move.to_square):
        return None
    if not is_defended(board, move.to_square):
        return Tactic(HANGING, payoff, f"takes {named(board, move.to_square)}, which is undefended")
    cheaper = value_at(board, move.from_square) < value_at(board, move.to_square)
    if cheaper or len(board.attackers(line.winner, move.to_square)) > len(
        board.attackers(not line.winner, move.to_square)
    ):
        return Tactic(
            EXCHANGE,
            payoff,
            f"takes {named(board, move.to_square)}, which is {'worth more than its captor' if cheaper else 'outnumbered'}",
        )
    return None


_PREPARED: tuple[Callable[[Played, int], Tactic | None], ...] = (
    _discovery,
    _fork,
    _skewer,
    _pin,
    _trap,
    _removed_defender,
)


def find_tactic(line: Played, start: int) -> Tactic | None:
    """The tactic by which the line's first mover gets a lasting lead over `start`, in pawns."""
    gain = line.final_lead() - start
    if gain < 1:
        return None
    for payoff in range(0, min(len(line.moves), LATEST_PAYOFF + 1), 2):
        kept = min(line.lead_at(min(payoff + 2, len(line.moves))), line.lead_at(line.settled(payoff + 1))) - start
        is_large = value_at(line.boards[payoff], line.moves[payoff].to_square) > 1
        if line.moves[payoff].promotion and kept >= 1:
            return Tactic(PROMOTION, payoff, "promotes")
        if not line.is_noisy(payoff) or kept < (1 if is_large or gain < 2 else gain):
            continue
        if payoff == 0:
            return _pinned_defender(line, 0) or _plain_capture(line, 0)
        found = next(filter(None, (check(line, payoff) for check in _PREPARED)), None) or _pinned_defender(line, payoff)
        is_one_exchange = all(move.to_square == line.moves[0].to_square for move in line.moves[: payoff + 1])
        if not found and is_one_exchange and line.is_noisy(0):
            return Tactic(
                EXCHANGE, 0, f"starts an exchange on {chess.square_name(line.moves[0].to_square)} that wins material"
            )
        return found
    return None
