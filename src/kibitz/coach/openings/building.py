"""A repertoire from what a player already plays."""

from collections import deque
from collections.abc import Callable

import chess

from kibitz.coach.openings.habits import Habits
from kibitz.coach.openings.places import after
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.library.positions import key_of

TITLE = "From my games"
DEEPEST = 10
BLUNDER = 15.0
"""Points of win chance. A habit that loses so many is not worth learning; a doubtful gambit is the player's affair."""


def usual_least(games: int) -> int:
    """How often a move must have been played to count as a habit."""
    return 2 if games < 200 else 3 if games < 1000 else 5


def build(
    repertoire: Repertoire,
    habits: Habits,
    least: int,
    deepest: int = DEEPEST,
    is_sound: Callable[[chess.Board, chess.Move], bool] = lambda board, move: True,
) -> None:
    """Add the move played most of late wherever there is none yet, up to an own move's number."""
    waiting, seen = deque([chess.Board()]), set()
    while waiting:
        board = waiting.popleft()
        if board.fullmove_number > deepest or key_of(board) in seen:
            continue
        seen.add(key_of(board))
        played, node = habits.moves(board), repertoire.at(board)
        if board.turn != repertoire.colour:
            waiting.extend(after(board, reply) for reply in played)
        elif node and node.edges:
            waiting.append(after(board, node.lines[0].move))
        elif usual := [move for move, games in played.items() if len(games) >= least]:
            move = max(usual, key=habits.weights(board).__getitem__)
            if is_sound(board, move):
                repertoire.add_line(later := after(board, move), TITLE)
                waiting.append(later)
