"""What makes a position a puzzle: one clearly best move at each step, and a clear gain at the end.

Every function takes a board whose last move is the opponent's, and the nodes of one search. Few nodes find
candidates, and many confirm them. Margins are in points of win chance.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import chess

from kibitz.coach.lines import lead, spoils
from kibitz.models.human.model import HumanModel, Setting
from kibitz.practice.oracle import Opinion, Oracle, after

Kind = Literal["attack", "threat", "temptation"]

WINNING, HOLDING, LOSING = 76, 41, 27
FIRST_MARGIN, LATER_MARGIN, DEFENCE_MARGIN = 19, 13, 18
LONGEST, LONGEST_MATE = 6, 5
"""In moves of the solver."""
CLEAR_GAIN = 2
"""In pawns."""
_ROUT = 5
"""With a greater lead in pawns, nobody needs to look for a mate."""
TEMPTING = 0.25
"""The share of players who must fall for a move."""


@dataclass(frozen=True)
class Find:
    kind: Kind
    line: tuple[chess.Move, ...]
    """It begins and ends with a move of the solver."""


def _margin(oracle: Oracle, board: chess.Board, best: Opinion, nodes: int) -> float:
    second = oracle.second(board, nodes, best.moves[0])
    return best.chance - second.chance if second else 100


def _mate(oracle: Oracle, start: chess.Board, best: Opinion, nodes: int) -> tuple[chess.Move, ...] | None:
    """Any mate is accepted at the last move. Before it, no other move may mate."""
    board, line = start.copy(), list[chess.Move]()
    while best.mate and best.mate + len(line) // 2 <= LONGEST_MATE:
        if best.mate == 1:
            return (*line, best.moves[0])
        second = oracle.second(board, nodes, best.moves[0])
        if second and second.mate:
            return None
        board.push(best.moves[0])
        line += best.moves[0], best.moves[1] if len(best.moves) > 1 else oracle.best(board, nodes).moves[0]
        board.push(line[-1])
        best = oracle.best(board, nodes)
    return None


def _kept_lead(board: chess.Board) -> int:
    """That of the side that has just moved, once its opponent has taken back."""
    return lead(board, not board.turn) - spoils(board, board.peek().to_square)


def cashes_in(start: chess.Board, line: Sequence[chess.Move]) -> bool:
    """Whether the last move of a line takes or promotes, and leaves a clear gain."""
    before = after(start, line[:-1])
    if not (before.is_capture(line[-1]) or line[-1].promotion):
        return False
    had = lead(start, start.turn)
    if len(line) == 1 and start.move_stack:  # merely taking back is no puzzle
        earlier = start.copy()
        earlier.pop()
        had = max(had, lead(earlier, start.turn))
    kept = _kept_lead(after(start, line))
    return kept > 0 and kept - had >= CLEAR_GAIN


def _advantage(oracle: Oracle, start: chess.Board, best: Opinion, nodes: int) -> tuple[chess.Move, ...] | None:
    """It ends at the first gain that the opponent does not answer with a capture, or else at the last gain."""
    board, line = start.copy(), list[chess.Move]()
    gained: tuple[chess.Move, ...] | None = None
    while len(line) < 2 * LONGEST and len(best.moves) > 1:
        gains = cashes_in(start, [*line, best.moves[0]])
        # There are often two ways to collect what the earlier moves have won. Either will be accepted.
        is_collecting = gains and bool(line) and not gained
        if not is_collecting and _margin(oracle, board, best, nodes) < (LATER_MARGIN if line else FIRST_MARGIN):
            break
        line += best.moves[:2]
        board.push(line[-2])
        is_answered = board.is_capture(line[-1])
        board.push(line[-1])
        gained, best = tuple(line[:-1]) if gains else gained, oracle.best(board, nodes)
        if best.chance < WINNING or (best.mate and not gained) or board.is_repetition(2):
            return None  # looking further ahead has changed the verdict
        if is_collecting or (gains and not is_answered):
            break
    # Among pawns alone, the gain is a pawn that cannot be stopped, and may be many moves away.
    is_pawn_ending = start.occupied == start.kings | start.pawns
    return gained or (tuple(line[:-1]) if is_pawn_ending and len(line) > 2 and best.chance > WINNING + 10 else None)


def attack(oracle: Oracle, board: chess.Board, nodes: int) -> Find | None:
    """A mate, or a win of material."""
    best = oracle.best(board, nodes)
    if best.chance < WINNING or board.legal_moves.count() < 2:
        return None
    if best.mate and lead(board, board.turn) > _ROUT:
        return None
    line = (_mate if best.mate else _advantage)(oracle, board, best, nodes)
    return Find("attack", line) if line else None


def _is_forcing(board: chess.Board, move: chess.Move) -> bool:
    return board.is_capture(move) or board.gives_check(move) or bool(move.promotion)


def threat(oracle: Oracle, board: chess.Board, nodes: int) -> Find | None:
    """The opponent threatens to win, and one quiet move holds."""
    danger = oracle.threat(board, nodes)
    if not danger or danger.chance < 100 - LOSING:
        return None
    best = oracle.best(board, nodes)
    if not HOLDING <= best.chance < WINNING or _is_forcing(board, best.moves[0]):
        return None
    second = oracle.second(board, nodes, best.moves[0])
    is_only = second and second.chance <= LOSING and best.chance - second.chance >= DEFENCE_MARGIN
    return Find("threat", best.moves[:1]) if is_only else None


def tempting_among(board: chess.Board, shares: Mapping[chess.Move, float]) -> chess.Move | None:
    """The capture or check that people most want to play. `shares` are the human model's, likeliest first."""
    return next((move for move, share in shares.items() if share >= TEMPTING and _is_forcing(board, move)), None)


def tempting_move(model: HumanModel, board: chess.Board) -> chess.Move | None:
    """For a club player."""
    return tempting_among(board, model.predict(board.copy(stack=1), [Setting()])[0].moves)


def temptation(oracle: Oracle, board: chess.Board, nodes: int, tempting: chess.Move) -> Find | None:
    """A capture or check loses, where nothing is threatened and quiet play holds."""
    if board.is_check() or oracle.best(board, nodes, [tempting]).chance > LOSING:
        return None
    best = oracle.best(board, nodes)
    if not HOLDING <= best.chance < WINNING or _is_forcing(board, best.moves[0]):
        return None
    danger = oracle.threat(board, nodes)
    return Find("temptation", best.moves[:1]) if danger and danger.chance < 100 - LOSING else None
