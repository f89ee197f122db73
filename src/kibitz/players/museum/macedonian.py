"""The first Macedonian chess program, under the names of its four Fortran routines. It needs nothing compiled."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess
from chess import square_distance as distance
from chess import square_manhattan_distance as steps

from kibitz.errors import PositionError
from kibitz.players.protocol import Decision, Player, Turn


class Men(NamedTuple):
    king: int
    rook: int
    lone: int


def _rook_reach(men: Men) -> chess.Bitboard:
    """Through the lone king, who cannot hide behind himself."""
    file, rank = chess.BB_FILE_MASKS[men.rook], chess.BB_RANK_MASKS[men.rook]
    return chess.BB_FILE_ATTACKS[men.rook][file & 1 << men.king] | chess.BB_RANK_ATTACKS[men.rook][rank & 1 << men.king]


def potez(men: Men) -> chess.Bitboard:
    """Legality: where the lone king may go."""
    return chess.BB_KING_ATTACKS[men.lone] & ~chess.BB_KING_ATTACKS[men.king] & ~_rook_reach(men)


def matir(men: Men) -> bool:
    """Mate."""
    return not potez(men) and bool(_rook_reach(men) >> men.lone & 1)


def koder(men: Men, move: chess.Move) -> Men:
    """Notation: from a move as people write it, to the three squares that the program thinks in."""
    return Men(*(move.to_square if square == move.from_square else square for square in men))


def _can_mate(men: Men) -> bool:
    lines = chess.BB_FILES[men.lone & 7] | chess.BB_RANKS[men.lone >> 3]
    checks = _rook_reach(men) & lines & ~(1 << men.king | 1 << men.lone)
    return men.rook != men.lone and any(matir(men._replace(rook=square)) for square in chess.scan_forward(checks))


def _axes(men: Men) -> Iterator[tuple[int, int, int]]:
    """The three files, then the three ranks."""
    yield men.king & 7, men.rook & 7, men.lone & 7
    yield men.king >> 3, men.rook >> 3, men.lone >> 3


def _room(men: Men) -> int:
    """The width and height of the box that the rook keeps the lone king in."""
    if any(rook == lone for _, rook, lone in _axes(men)):
        return 15
    return sum(rook if rook > lone else 7 - rook for _, rook, lone in _axes(men))


def _divides(men: Men) -> bool:
    return any(king < rook < lone or lone < rook < king for king, rook, lone in _axes(men))


def _is_safe(men: Men) -> bool:
    return distance(men.king, men.rook) <= distance(men.lone, men.rook)


def _forms_an_l(men: Men) -> bool:
    pairs = list(_axes(men))
    return any(
        king == lone and abs(rook - king) == 1 and abs(far_king - far_lone) == 2 and far_rook == far_king
        for (king, rook, lone), (far_king, far_rook, far_lone) in (pairs, pairs[::-1])
    )


def _leaves_air(men: Men) -> bool:
    """In the last box, a king on the same edge as the other risks stalemate."""
    return _room(men) > 3 or not any(king == lone and king in (0, 7) for king, _, lone in _axes(men))


def _critical_square(men: Men) -> int:
    file, rank = (rook + (lone > rook) - (lone < rook) for _, rook, lone in _axes(men))
    return chess.square(file, rank)


def _mates_next(_: Men, new: Men) -> bool:
    return all(_can_mate(new._replace(lone=square)) for square in chess.scan_forward(potez(new)))


def _squeezes(old: Men, new: Men) -> bool:
    return _room(new) < _room(old) and _is_safe(new) and _divides(new)


def _approaches(old: Men, new: Men) -> bool:
    is_closer = steps(new.king, _critical_square(old)) < steps(old.king, _critical_square(old))
    return is_closer and _is_safe(new) and (_divides(new) or _forms_an_l(new)) and _leaves_air(new)


def _keeps_room(old: Men, new: Men) -> bool:
    stays_close = new.king != old.king and distance(new.king, new.rook) <= distance(old.king, old.rook)
    return stays_close and _is_safe(new) and _divides(new) and _leaves_air(new)


def _brings_rook_home(old: Men, new: Men) -> bool:
    """To the line beside its king, on the lone king's side."""
    arrives = any(
        rook != before and abs(rook - king) == 1 and (rook - king) * (lone - king) >= 0 and rook != lone
        for (_, before, _), (king, rook, lone) in zip(_axes(old), _axes(new), strict=True)
    )
    return arrives and (distance(new.rook, new.lone) > 1 or distance(new.rook, new.king) == 1)


def _saves_rook(old: Men, new: Men) -> bool:
    to_edge = any(now[1] != before[1] and now[1] in (0, 7) for before, now in zip(_axes(old), _axes(new), strict=True))
    return to_edge and (
        distance(new.rook, new.lone) > 2 or distance(new.rook, new.lone) == distance(new.rook, new.king) == 1
    )


def _diagonal_first(old: Men, new: Men) -> int:
    return -steps(old.king, new.king)


RULES: list[tuple[Callable[[Men, Men], bool], Callable[[Men, Men], int]]] = [
    (_mates_next, _diagonal_first),
    (_squeezes, lambda _, new: _room(new)),
    (_approaches, _diagonal_first),
    (_keeps_room, _diagonal_first),
    (_brings_rook_home, lambda _, new: steps(new.rook, new.lone)),
    (_saves_rook, _diagonal_first),
]
"""In order: what a move must do, and what to make least where several do."""


def pozic(men: Men, choices: list[Men]) -> Men:
    """Move choice: a mate, or else by the first rule that any move satisfies."""
    if mate := next(filter(matir, choices), None):
        return mate
    alive = list(filter(potez, choices))
    for rule, cost in RULES:
        if fitting := [each for each in alive if rule(men, each)]:
            return min(fitting, key=lambda each: cost(men, each))
    return choices[0]


class Macedonian(Player):
    def admit(self, board: chess.Board) -> None:
        if board.occupied.bit_count() != 3 or not board.rooks:
            raise PositionError("macedonian plays only king and rook against king")

    def decide(self, turn: Turn) -> Decision:
        board = turn.board
        strong = board.occupied_co[bool(board.rooks & board.occupied_co[chess.WHITE])]
        men = Men(chess.msb(board.kings & strong), chess.msb(board.rooks), chess.msb(board.kings & ~strong))
        choices = {koder(men, move): move for move in turn.moves if not board.is_castling(move) or len(turn.moves) == 1}
        if board.occupied_co[board.turn] == strong:
            return Decision(move=choices[pozic(men, list(choices))], nodes=len(choices))
        flight = min(
            choices, key=lambda new: (new.lone != new.rook, steps(new.lone, chess.D4) + steps(new.lone, chess.E5))
        )
        return Decision(move=choices[flight], nodes=len(choices))
