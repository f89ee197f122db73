"""The tactic by which a line wins. Each is checked on the board, back from the capture that it leads to."""

from collections.abc import Callable
from dataclasses import dataclass

import chess

from kibitz.coach.lines import TRUSTED_PLIES, Played, is_defended, is_loose, named, spoils, value_at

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
    motif: str | None
    """None for a pawn that merely hangs."""
    ply: int
    """Of the move that makes it."""
    effect: str
    """What that move does, such as `forks the king and the rook on a8`."""


def is_back_rank_mate(board: chess.Board) -> bool:
    """Mate along the first rank, to a king that only its own men shut in."""
    king, first = board.king(board.turn), chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
    if (
        king is None
        or not board.is_checkmate()
        or not first & chess.BB_SQUARES[king]
        or not board.checkers_mask() & first
    ):
        return False
    flights = chess.SquareSet(chess.BB_KING_ATTACKS[king] & ~first)
    return all(
        board.color_at(each) == board.turn and not board.is_attacked_by(not board.turn, each) for each in flights
    )


def _fork(line: Played, payoff: int) -> Tactic | None:
    """The forker takes one of its prey, or a dearer one takes it and is taken in turn."""
    capture, reply = line.moves[payoff], line.moves[payoff - 1]
    if reply.to_square == capture.to_square == line.moves[payoff - 2].to_square:
        made, square, victim = payoff - 2, capture.to_square, reply.from_square
    else:
        square, victim = capture.from_square, capture.to_square
        made = next((ply for ply in range(payoff - 2, -1, -2) if line.moves[ply].to_square == square), -1)
    board = line.boards[made + 1]
    if made < 0 or board.piece_type_at(square) == chess.KING or is_loose(board, square):
        return None
    prey = [
        each
        for each in board.attacks(square) & board.occupied_co[board.turn] & ~board.pawns
        if value_at(board, each) > value_at(board, square)
        or not (is_defended(board, each) or square in board.attacks(each))
    ]
    if len(prey) < 2 or victim not in prey:
        return None
    other = max((each for each in prey if each != victim), key=lambda each: value_at(board, each))
    return Tactic(FORK, made, f"forks {named(board, other)} and {named(board, victim)}")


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
    capture = line.moves[payoff]
    for made in range(payoff - 2, -1, -2):
        opening, board = line.moves[made], line.boards[made + 1]
        if line.boards[made].is_castling(opening):
            continue
        uncovered = board.checkers() - chess.SquareSet([opening.to_square])
        if uncovered and (made == payoff - 2 or opening.to_square == capture.from_square):
            return Tactic(DISCOVERY, made, f"uncovers a check from {named(board, uncovered.pop())}")
        was_in_way = chess.between(capture.from_square, capture.to_square) & chess.BB_SQUARES[opening.from_square]
        if was_in_way and _stay(line, made, payoff, capture.from_square, capture.to_square):
            hunter, prey = named(board, capture.from_square), named(board, capture.to_square)
            return Tactic(DISCOVERY, made, f"uncovers an attack by {hunter} on {prey}")
    return None


def _stay(line: Played, first: int, last: int, *squares: chess.Square) -> bool:
    """Whether the pieces on these squares stand there from one ply to another."""
    before, after = line.boards[first], line.boards[last]
    are_same = all(before.piece_at(each) == after.piece_at(each) for each in squares)  # no move names a castling rook
    return are_same and not any(move.to_square in squares for move in line.moves[first:last])


def _victim_before(line: Played, payoff: int) -> chess.Square:
    """Where the captured piece stood before its side's last move."""
    last, target = line.moves[payoff - 1], line.moves[payoff].to_square
    return last.from_square if last.to_square == target else target


def _pinned_to(board: chess.Board, square: chess.Square) -> tuple[chess.Square, chess.Square] | None:
    """The piece that pins the one on `square`, and the dearer one behind it."""
    colour = bool(board.color_at(square))
    for pinner in board.attackers(not colour, square) & (board.bishops | board.rooks | board.queens):
        for behind in chess.SquareSet(chess.ray(pinner, square) & board.occupied_co[colour]):
            is_dearer = value_at(board, behind) > max(value_at(board, square), value_at(board, pinner))
            if is_dearer and chess.between(pinner, behind) & board.occupied == chess.BB_SQUARES[square]:
                return pinner, behind
    return None


def _pin(line: Played, payoff: int) -> Tactic | None:
    """A piece that cannot get away, because its king or a dearer piece is behind it."""
    board, square, target = line.boards[payoff - 1], _victim_before(line, payoff), line.moves[payoff - 2].to_square
    if board.is_check() or board.color_at(square) != board.turn or value_at(board, square) == 1:
        return None
    if not (pin := _pinned_to(board, square)) or square not in board.attacks(target):
        return None
    pinned, behind = named(board, square), named(board, pin[1])
    effect = f"pins {pinned} to {behind}" if pin[0] == target else f"attacks {pinned}, which is pinned to {behind}"
    return Tactic(PIN, payoff - 2, effect)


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
        if spoils(after, flight.to_square) <= value_at(board, flight.to_square):
            return None
    return Tactic(TRAP, payoff - 2, f"traps {named(board, square)}")


def _removed_defender(line: Played, payoff: int) -> Tactic | None:
    """A defender is taken, or has to leave its post to answer a capture or a check."""
    board, square = line.boards[payoff - 2], line.moves[payoff].to_square
    if not _stay(line, payoff - 2, payoff, square) or board.color_at(square) != (not line.winner):
        return None
    defenders, is_forcing = (
        board.attackers(not line.winner, square),
        line.is_noisy(payoff - 2) or line.boards[payoff - 1].is_check(),
    )
    if not is_forcing or spoils(line.boards[payoff], square) <= spoils(board, square) // 2:
        return None
    motif = EXCHANGE if is_defended(line.boards[payoff], square) else DEFENDER  # the other defenders are outnumbered
    for verb, guard in (
        ("removes", line.moves[payoff - 2].to_square),
        ("draws away", line.moves[payoff - 1].from_square),
    ):
        if guard in defenders:
            return Tactic(motif, payoff - 2, f"{verb} {named(board, guard)}, which defends {named(board, square)}")
    return None


def _left_loose(line: Played, payoff: int) -> Tactic | None:
    """A piece that could have been taken at once, and is taken after some other moves."""
    square = line.moves[payoff].to_square
    if _stay(line, 0, payoff, square) and line.boards[0].piece_at(square) and is_loose(line.boards[0], square):
        return _plain_capture(line, payoff)
    return None


def _exchange(line: Played, payoff: int) -> Tactic | None:
    """Captures on one square, which end in the winner's favour."""
    square, first = line.moves[payoff].to_square, payoff
    while (
        first
        and line.is_noisy(first - 2)
        and line.moves[first - 2].to_square == line.moves[first - 1].to_square == square
    ):
        first -= 2
    effect = f"starts an exchange on {chess.square_name(square)} that wins material"
    return Tactic(EXCHANGE, first, effect) if first < payoff else None


def _trades(line: Played, start: int) -> Tactic | None:
    """Captures by both sides, on any squares and without a pause, that bring most of what the line wins."""
    for first in filter(line.is_noisy, range(0, LATEST_PAYOFF + 1, 2)):
        end = line.settled(first)
        won = line.lead_at(end) - max(start, line.lead_at(first))
        is_mutual = any(map(line.is_noisy, range(first + 1, end, 2)))
        if is_mutual and end < len(line.moves) and 2 * won >= line.final_lead() - start:
            return Tactic(EXCHANGE, first, f"starts exchanges that win material, up to {line.san(end - 1)}")
    return None


def _passer(line: Played) -> Tactic | None:
    """A pawn that promotes, or that costs a piece on the brink of it."""
    for ply, move in enumerate(line.moves[: 2 * TRUSTED_PLIES]):
        board, brink = line.boards[ply], chess.BB_RANK_7 if line.winner else chess.BB_RANK_2
        if board.turn == line.winner and move.promotion:
            return Tactic(PROMOTION, ply, "promotes")
        is_pawn_taken = board.pieces_mask(chess.PAWN, line.winner) & brink & chess.BB_SQUARES[move.to_square]
        is_retaken = ply + 1 < len(line.moves) and line.moves[ply + 1].to_square == move.to_square
        if is_pawn_taken and is_retaken and ply < TRUSTED_PLIES:
            return Tactic(PROMOTION, ply, "gives up a piece to stop the pawn")
    return None


def _plain_capture(line: Played, payoff: int) -> Tactic | None:
    board, move = line.boards[payoff], line.moves[payoff]
    if not board.piece_at(move.to_square):
        return None
    if not is_defended(board, move.to_square):
        motif = HANGING if value_at(board, move.to_square) > 1 else None
        return Tactic(motif, payoff, f"takes {named(board, move.to_square)}, which is undefended")
    cheaper = value_at(board, move.from_square) < value_at(board, move.to_square)
    if cheaper or len(board.attackers(line.winner, move.to_square)) > len(
        board.attackers(not line.winner, move.to_square)
    ):
        why = "worth more than its captor" if cheaper else "outnumbered"
        return Tactic(EXCHANGE, payoff, f"takes {named(board, move.to_square)}, which is {why}")
    return None


_PREPARED: tuple[Callable[[Played, int], Tactic | None], ...] = (
    _discovery,
    _fork,
    _skewer,
    _pin,
    _trap,
    _removed_defender,
    _pinned_defender,
    _left_loose,
    _exchange,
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
        checks = _PREPARED if payoff else (_pinned_defender, _plain_capture)
        if found := next(filter(None, (check(line, payoff) for check in checks)), None):
            return found
    return _passer(line) or _trades(line, start)
