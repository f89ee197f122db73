"""What a quiet move gives up by itself: a defender, a square, the tension or time. Each must show in the refutation."""

from collections.abc import Iterator

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import backers, men, newly_attacked, value_at
from kibitz.coach.reason import Reason
from kibitz.coach.reasons import features
from kibitz.coach.reasons.devices import pinned_to
from kibitz.coach.reasons.features import king_of
from kibitz.coach.reasons.inquiry import Inquiry

Weighed = tuple[float, Reason]
"""A reason, after its worth in rough centipawns."""
_OPENING_MOVES = 16
_WIDE_CENTRE = chess.BB_CENTER | chess.BB_C4 | chess.BB_C5


def own_fault(case: Inquiry, motif: str, form: str, end: int = 0, **roles: list[str]) -> Reason:
    """About the move itself, with `end` moves of the refutation."""
    return case.allowed.reason(motif, form, case.worse, end, key=-1, men=roles)


def _plies(case: Inquiry, near: int) -> range:
    return range(0, min(len(case.worse.moves), near), 2)


def _loosened(case: Inquiry) -> Iterator[Weighed]:
    """A man loses a defender, and the opponent goes after it."""
    board, after, line, side = case.board, case.after, case.worse, case.board.turn
    for square in chess.SquareSet(board.occupied_co[side] & after.occupied_co[side] & ~board.kings):
        left = len(backers(after, side, square))
        if left >= len(backers(board, side, square)) or left >= len(backers(case.better.boards[1], side, square)):
            continue
        is_hit = bool(line.moves) and not line.takes(0) and square in newly_attacked(after, line.moves[0])
        # No defender helps against a cheaper attacker.
        if is_hit and value_at(after, square) <= value_at(after, line.moves[0].from_square):
            yield 64, case.allowed.reason(motifs.WEAKNESS, "loosens", line, 1, men={"target": men(board, square)})


def _ceded(case: Inquiry) -> Iterator[Weighed]:
    """A square loses its guard, and an enemy man comes there to stay."""
    board, after, line, side = case.board, case.after, case.worse, case.board.turn
    for ply in _plies(case, 3):
        square, kind = line.moves[ply].to_square, line.boards[ply].piece_type_at(line.moves[ply].from_square)
        if line.takes(ply) or line.is_retaken(ply) or board.piece_at(square) or features.rank_for(side, square) > 3:
            continue
        guards = board.attackers(side, square) & case.better.boards[1].occupied_co[side]
        lost = guards - after.attackers(side, square)
        was_pawn = lost & board.pawns and not after.attackers(side, square) & after.pawns and kind != chess.PAWN
        if was_pawn or (lost and not after.attackers(side, square)):
            roles = {"square": [chess.square_name(square)]}
            worth = 52 + 14 * bool(was_pawn) - 6 * ply
            yield worth, case.allowed.reason(motifs.WEAKNESS, "cedes", line, ply + 1, ply, men=roles)
            return


def _tension(case: Inquiry) -> Iterator[Weighed]:
    """A central pawn that faced another is pushed past it, or takes it for no gain."""
    board, move, side = case.board, case.move, case.board.turn
    facing = board.attacks_mask(move.from_square) & board.pieces_mask(chess.PAWN, not side)
    is_central = board.pieces_mask(chess.PAWN, side) & _WIDE_CENTRE & chess.BB_SQUARES[move.from_square]
    if (
        facing
        and is_central
        and not (case.took and chess.BB_CENTER & chess.BB_SQUARES[move.to_square])
        and case.better.moves[0].from_square != move.from_square
    ):
        form = "gives up centre" if case.took else "closes centre"
        yield 60, own_fault(case, motifs.CENTRE, form, 3)
    # A pawn takes a pawn, and the piece that takes back is better off for it.
    line, is_taken_back = case.worse, case.worse.victim(0) == move.to_square and not case.worse.is_retaken(0)
    is_pawn_trade = facing and case.took == line.takes(0) == 1
    if is_pawn_trade and is_taken_back and line.moves[0].from_square in features.pieces_of(board, not side):
        roles = {"piece": men(line.boards[1], move.to_square)}
        yield 70, case.allowed.reason(motifs.ACTIVITY, "lets piece in", line, 1, men=roles)


def _dawdled(case: Inquiry) -> Iterator[Weighed]:
    board, move, side = case.board, case.move, case.board.turn
    waiting = features.undeveloped(board, side)
    if board.fullmove_number > _OPENING_MOVES or case.took or move.from_square in waiting or board.is_castling(move):
        return
    better = case.better.moves[0]
    opens_up = board.pawns & (chess.BB_FILE_D | chess.BB_FILE_E) & chess.BB_SQUARES[move.from_square]
    is_called_for = case.threat is not None or board.is_check() or opens_up or newly_attacked(board, move)
    if waiting and not is_called_for and (better.from_square in waiting or board.is_castling(better)):
        roles = {"piece": men(case.after, move.to_square), "target": men(board, *waiting[:2])}
        yield 40 + 4 * len(waiting), own_fault(case, motifs.DEVELOPMENT, "dawdles", 0, **roles)


def _is_on_edge(square: chess.Square) -> bool:
    return chess.square_file(square) in (0, 7)


def _misplaced(case: Inquiry) -> Iterator[Weighed]:
    board, move, after, side = case.board, case.move, case.after, case.board.turn
    if case.took or board.is_castling(move):
        return
    if move.from_square in features.pieces_of(board, side):
        before, now = features.freedom(board, move.from_square), features.freedom(after, move.to_square)
        is_back = features.rank_for(side, move.to_square) < features.rank_for(side, move.from_square)
        if (
            before - now >= 2
            and now <= min(value_at(after, move.to_square), 4)
            and (is_back or _is_on_edge(move.to_square))
        ):
            yield 40 + 3 * (before - now), own_fault(case, motifs.ACTIVITY, "passive", piece=men(after, move.to_square))
    for square in features.pieces_of(board, side) - chess.SquareSet([move.from_square]):
        before, now = features.freedom(board, square), features.freedom(after, square)
        stays = case.worse.follow(move.to_square, 0, 4) == move.to_square
        if move.to_square in board.attacks(square) and stays and before - now >= 2 and now <= 2:
            form = "blocks own" if now < 2 else "hampers own"
            yield 58 - 5 * now, own_fault(case, motifs.SHUT_IN, form, target=men(after, square))


def _offside(case: Inquiry) -> Iterator[Weighed]:
    """The piece goes where any coach would frown."""
    board, move, after, side = case.board, case.move, case.after, case.board.turn
    kind, square = board.piece_type_at(move.from_square), move.to_square
    if move.from_square not in features.pieces_of(board, side) or case.worse.victim(0) == square:
        return
    roles, is_early = {"piece": men(after, square)}, board.fullmove_number <= _OPENING_MOVES and not case.took
    is_home, waiting = features.rank_for(side, move.from_square) == 0, features.undeveloped(after, side)
    unmoved = after.pieces_mask(chess.PAWN, side) & (chess.BB_D2 | chess.BB_E2 if side else chess.BB_D7 | chess.BB_E7)
    blocked = [each for each in chess.SquareSet(unmoved) if each + (8 if side else -8) == square]
    if (pin := pinned_to(after, square)) and not pinned_to(board, move.from_square) and not after.is_check():
        roles |= {"by": men(after, pin[0]), "behind": men(after, pin[1])}
        yield 85, own_fault(case, motifs.PIN, "pins itself", 1, **roles)
    elif is_early and square in waiting and not is_home:
        yield 75, own_fault(case, motifs.DEVELOPMENT, "undevelops", 1, **roles)
    elif kind == chess.KNIGHT and _is_on_edge(square) and not case.took:
        yield 62, own_fault(case, motifs.ACTIVITY, "rim", 1, **roles)
    elif is_early and kind == chess.QUEEN and is_home and len(waiting) > 1 and features.rank_for(side, square) > 1:
        yield 66, own_fault(case, motifs.DEVELOPMENT, "early queen", 1, **roles)
    elif is_early and blocked:
        yield 68, own_fault(case, motifs.SHUT_IN, "blocks pawn", 1, target=men(after, *blocked), **roles)


def _kicked(case: Inquiry) -> Iterator[Weighed]:
    """The piece that moved is soon attacked by a lesser man, and has to move again."""
    line, square = case.worse, case.move.to_square
    for ply in _plies(case, 3):
        if ply + 1 >= len(line.moves) or line.follow(square, 0, ply + 1) != square or case.took:
            return
        board, hunter = line.boards[ply + 1], line.moves[ply].to_square
        is_lesser = value_at(board, hunter) < value_at(board, square) < value_at(board, king_of(board, board.turn))
        if is_lesser and square in board.attacks(hunter) and line.moves[ply + 1].from_square == square:
            if not line.takes(ply + 1):
                roles = {"target": men(board, square)}
                yield 74 - 7 * ply, case.allowed.reason(motifs.TEMPO, "kicked", line, ply + 2, ply, men=roles)
            return


def _idle_check(case: Inquiry) -> Iterator[Weighed]:
    """No check or capture follows it up."""
    line = case.worse
    is_harmless = len(line.moves) > 1 and not (case.took or line.takes(0) or line.is_check(1) or line.takes(1))
    if case.after.is_check() and is_harmless:
        yield 58, own_fault(case, motifs.TEMPO, "idle check", 1)


def _too_soon(case: Inquiry) -> Iterator[Weighed]:
    """The better line plays the same move, after a check or a threat."""
    line = case.better
    if line.moves[2:3] == [case.move] and line.is_forcing(0) and not line.is_retaken(0):
        hit = [] if line.is_check(0) else newly_attacked(case.board, line.moves[0])
        if hit or line.is_check(0):
            roles = {"target": men(line.boards[1], hit[0] if hit else king_of(case.board, not case.board.turn))}
            motif = motifs.IN_BETWEEN if case.took else motifs.INITIATIVE
            yield 95, case.missed.reason(motif, "first", line, 3, men=roles)


def concessions(case: Inquiry) -> Iterator[Weighed]:
    for question in _loosened, _ceded, _tension, _dawdled, _misplaced, _offside, _kicked, _idle_check, _too_soon:
        yield from question(case)
