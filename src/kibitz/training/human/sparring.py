"""Games between two settings of the dial, many at once so that the model gets batches."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.arena.endings import by_rules
from kibitz.formats.time_control import TimeControl
from kibitz.models.activations import sigmoid
from kibitz.models.human.cases import Case
from kibitz.models.human.model import HumanModel, Setting, circumstances, prediction_of
from kibitz.players.human_dial import Choice, choose, notch_for
from kibitz.rules.conversion import encode, position_of

AT_ONCE, _LONGEST = 128, 500
_HEADSTARTS, _SPREADS = np.array([[0.5, 2, 3.5, 2], [120, 120, 120, 400]])
"""A few guesses at how the stronger side's log-odds follow from its centipawns."""


@dataclass(frozen=True)
class Bout:
    weights: Path
    dial: Mapping[str, NDArray[Any]]
    ratings: tuple[int, int]
    """The higher first."""
    control: TimeControl
    games: int
    seed: tuple[int, ...]


def _luck(choice: Choice, drawn: int, sign: int) -> NDArray[Any]:
    """How much better for the stronger side the move that was drawn is than the average one, by each guess."""
    worths = sigmoid(_HEADSTARTS + sign * np.array(choice.centipawns).clip(-2000, 2000)[:, None] / _SPREADS)
    return np.asarray(worths[drawn] - np.array(choice.shares) @ worths)


def spar(bout: Bout) -> NDArray[Any]:
    """A task for `Workers`. For each game, the stronger side's points and then its luck."""
    model, dice = HumanModel(bout.weights), np.random.default_rng(bout.seed)
    sides = [circumstances(Setting(rating=each, time_control=bout.control)) for each in bout.ratings]
    notches, start = [notch_for(bout.dial, each, bout.control) for each in bout.ratings], position_of(chess.Board())
    boards, codes = {game: chess.Board() for game in range(bout.games)}, np.zeros((bout.games, _LONGEST), np.uint16)
    rows = np.zeros((bout.games, 1 + len(_SPREADS)))
    rows[:, 0] = 0.5
    for ply in range(_LONGEST):
        if not boards:
            break
        cases = np.array([(0, game * _LONGEST, ply, ply, ply, *sides[(game + ply) % 2]) for game in boards], Case.dtype)
        output = model.run_lines(cases, start.memory, codes.ravel(), searches=True)
        for index, (game, board) in enumerate(list(boards.items())):
            people, is_weaker = prediction_of(output, index, False), (game + ply) % 2
            choice = choose(model.seeker.team, board, people.moves, people.scores, notches[is_weaker])
            drawn = int(dice.choice(len(choice.moves), p=choice.shares))
            rows[game, 1:] += _luck(choice, drawn, 1 - 2 * is_weaker)
            codes[game, ply] = encode(board, choice.moves[drawn])
            board.push(choice.moves[drawn])
            if ending := by_rules(board):
                rows[game, 0] = 0.5 if ending.winner is None else ending.winner == (game % 2 == 0)
                del boards[game]
    return rows


def score_of(rows: NDArray[Any]) -> float:
    """The stronger side's. Luck averages nothing, so taking out what it explains leaves the mean true, and steadier."""
    points, luck = rows[:, 0], rows[:, 1:]
    spread = luck - luck.mean(0)
    slopes = np.linalg.solve(spread.T @ spread + np.eye(luck.shape[1]), spread.T @ points)
    return float(np.clip(points.mean() - luck.mean(0) @ slopes, 0.5 / (len(rows) + 1), 1 - 0.5 / (len(rows) + 1)))
