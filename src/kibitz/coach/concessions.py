"""What a quiet move gives up by itself: a defender, a square, the tension or time. Each must show in the refutation."""

from collections.abc import Iterator

import chess

from kibitz.coach import features, motifs
from kibitz.coach.inquiry import Inquiry
from kibitz.coach.lines import backers, is_loose, men, value_at
from kibitz.coach.reason import Reason

Weighed = tuple[float, Reason]
"""A reason, after its worth in rough centipawns."""
_OPENING_MOVES = 16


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
        for ply in _plies(case, 5):
            if line.follow(square, 0, ply) != square:
                break
            later = line.boards[ply + 1]
            hunters = backers(later, not side, square)
            is_hit = line.moves[ply].to_square in hunters and (is_loose(later, square) or len(hunters) >= left)
            if is_hit and not line.takes(ply) and (value_at(board, square) == 1 or not left):
                roles = {"target": men(board, square)}
                yield 72 - 4 * ply, case.allowed.reason(motifs.WEAKNESS, "loosens", line, ply + 1, ply, men=roles)
                break


def _ceded(case: Inquiry) -> Iterator[Weighed]:
    """A square loses its guard, and an enemy man comes there to stay."""
    board, after, line, side = case.board, case.after, case.worse, case.board.turn
    for ply in _plies(case, 7):
        square, kind = line.moves[ply].to_square, line.boards[ply].piece_type_at(line.moves[ply].from_square)
        if line.takes(ply) or line.is_retaken(ply) or board.piece_at(square) or features.rank_for(side, square) > 3:
            continue
        guards = board.attackers(side, square) & case.better.boards[1].occupied_co[side]
        lost = guards - after.attackers(side, square)
        was_pawn = lost & board.pawns and not after.attackers(side, square) & after.pawns and kind != chess.PAWN
        if was_pawn or (lost and not after.attackers(side, square)):
            roles = {"square": [chess.square_name(square)]}
            worth = 66 + 10 * line.is_forcing(ply) - 4 * ply
            yield worth, case.allowed.reason(motifs.WEAKNESS, "cedes", line, ply + 1, ply, men=roles)
            return


def _tension(case: Inquiry) -> Iterator[Weighed]:
    """A central pawn that faced another is pushed past it, or takes it for no gain."""
    board, move, side = case.board, case.move, case.board.turn
    facing = board.attacks_mask(move.from_square) & board.pieces_mask(chess.PAWN, not side)
    is_central = board.pieces_mask(chess.PAWN, side) & chess.BB_CENTER & chess.BB_SQUARES[move.from_square]
    if (
        facing
        and is_central
        and not (case.took and chess.BB_CENTER & chess.BB_SQUARES[move.to_square])
        and case.better.moves[0].from_square != move.from_square
    ):
        form = "gives up centre" if case.took else "closes centre"
        yield 52, own_fault(case, motifs.CENTRE, form, 3)


def _dawdled(case: Inquiry) -> Iterator[Weighed]:
    board, move, side = case.board, case.move, case.board.turn
    waiting = features.undeveloped(board, side)
    if board.fullmove_number > _OPENING_MOVES or case.took or move.from_square in waiting or board.is_castling(move):
        return
    better = case.better.moves[0]
    is_called_for = case.threat is not None or board.is_check()
    if waiting and not is_called_for and (better.from_square in waiting or board.is_castling(better)):
        roles = {"piece": men(case.after, move.to_square), "target": men(board, *waiting[:2])}
        yield 40 + 4 * len(waiting), own_fault(case, motifs.DEVELOPMENT, "dawdles", 0, **roles)


def _misplaced(case: Inquiry) -> Iterator[Weighed]:
    board, move, after, side = case.board, case.move, case.after, case.board.turn
    if case.took or board.is_castling(move):
        return
    if move.from_square in features.pieces_of(board, side):
        before, now = features.freedom(board, move.from_square), features.freedom(after, move.to_square)
        is_back = features.rank_for(side, move.to_square) < features.rank_for(side, move.from_square)
        if before - now >= 2 and now <= min(value_at(after, move.to_square), 4) and (is_back or now <= 2):
            yield 40 + 3 * (before - now), own_fault(case, motifs.ACTIVITY, "passive", piece=men(after, move.to_square))
    for square in features.pieces_of(board, side) - chess.SquareSet([move.from_square]):
        before, now = features.freedom(board, square), features.freedom(after, square)
        stays = case.worse.follow(move.to_square, 0, 4) == move.to_square
        if move.to_square in board.attacks(square) and stays and before - now >= 2 and now <= 2:
            form = "blocks own" if now < 2 else "hampers own"
            yield 58 - 5 * now, own_fault(case, motifs.SHUT_IN, form, target=men(after, square))


def concessions(case: Inquiry) -> Iterator[Weighed]:
    for question in _loosened, _ceded, _tension, _dawdled, _misplaced:
        yield from question(case)
