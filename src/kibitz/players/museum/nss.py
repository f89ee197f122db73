"""The program of Newell, Shaw and Simon: goals propose moves and judge them, and good enough is played at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import chess
import numpy as np

from kibitz.evaluation.scores import INFINITE
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import CENTRALITY, FILES, RANKS, Table, fill, material
from kibitz.rules.conversion import decode
from kibitz.rules.pieces import BISHOP, KING, KNIGHT, PAWN
from kibitz.search.period.root import Found, Root
from kibitz.search.period.tree import Knowledge

PAWN_UNIT = 256
"""Values compare goal by goal: one unit of a goal outweighs all that the later ones can add up to."""


@dataclass(frozen=True)
class Goal:
    applies: Callable[[chess.Board], bool]
    proposes: Callable[[chess.Board, chess.Move], bool]
    worth: Table


def _worth(*rows: tuple[int, np.ndarray]) -> Table:
    table = material([0] * 5)
    for kind, squares in rows:
        table[kind] = squares
    return table


def _at_home(board: chess.Board) -> chess.Bitboard:
    return (board.knights | board.bishops) & chess.BB_BACKRANKS


def _is_opening(board: chess.Board) -> bool:
    return board.fullmove_number <= 15 and board.pawns.bit_count() >= 12


def _changes_material(board: chess.Board, move: chess.Move) -> bool:
    return board.is_capture(move) or bool(move.promotion) or board.is_attacked_by(not board.turn, move.from_square)


def _is_pawn_move(board: chess.Board, move: chess.Move) -> bool:
    return board.piece_type_at(move.from_square) == chess.PAWN


GOALS = {
    "material": Goal(lambda _: True, _changes_material, PAWN_UNIT * material([1, 3, 3, 5, 9])),
    "centre": Goal(
        _is_opening,
        lambda board, move: _is_pawn_move(board, move) and CENTRALITY[move.to_square] == 6,
        _worth((PAWN, 24 * (CENTRALITY == 6))),
    ),
    "development": Goal(
        _is_opening,
        lambda board, move: board.is_castling(move) or move.from_square in chess.SquareSet(_at_home(board)),
        _worth(
            (KNIGHT, 2 * (CENTRALITY >= 4)),
            (BISHOP, 2 * (RANKS > 0)),
            (KING, 2 * np.isin(FILES, (2, 6)) * (RANKS == 0)),
        ),
    ),
    "promotion": Goal(lambda board: not _is_opening(board), _is_pawn_move, _worth((PAWN, 3 * (RANKS - 1)))),
    "attack on the king": Goal(lambda board: not _is_opening(board), chess.Board.gives_check, _worth()),
}
"""By priority. The last needs no table: only a mate shows that it has been reached."""


def _study(board: chess.Board, knowledge: Knowledge) -> None:
    worth = np.sum([goal.worth for goal in GOALS.values() if goal.applies(board)], 0)
    fill(knowledge, board, lambda _: worth)


def _proposals(root: Root) -> Iterator[int]:
    """Each goal's moves in turn, and last those that no goal asked for."""
    board, left = root.board, {code: decode(code, root.board.chess960) for code in root.moves}
    for goal in GOALS.values():
        for code in [code for code, move in left.items() if goal.applies(board) and goal.proposes(board, move)]:
            del left[code]
            yield code
    yield from left


def _think(root: Root) -> Iterator[Found]:
    acceptance = root.balance + 1  # anything better than what it has
    alpha: float = -INFINITE
    for move in _proposals(root):
        if (found := root.search(move, 2, alpha)).score > alpha:
            alpha = found.score
            yield found
        if alpha >= acceptance:
            return


PROGRAM = Program({}, _study, _think, PAWN_UNIT, entries=3)
