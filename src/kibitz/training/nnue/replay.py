"""People's games as samples. Their moves stand in for a deep search, which would take a hundred times as long.

A position's score is a TD(lambda) return: our own evaluations of the positions that followed it, fading with
distance, and at last the result.
"""

import math
from collections.abc import Iterable
from typing import Annotated

import chess
import numpy as np

from kibitz.evaluation.evaluator import Evaluation, evaluate
from kibitz.evaluation.scores import INFINITE, LOGIT
from kibitz.formats.pgn.game import Game
from kibitz.native import U16, Array, Struct, as_array, bind, kernel
from kibitz.rules.conversion import position_of
from kibitz.rules.making import advance, copy_position
from kibitz.rules.position import Position, is_noisy
from kibitz.search.deepening import new_searcher, start
from kibitz.search.parameters import Parameters
from kibitz.search.quiescence import quiesce
from kibitz.search.signal import UNLIMITED, new_signal
from kibitz.search.state import Searcher
from kibitz.search.table import Table
from kibitz.training.nnue.samples import Sample, pack
from kibitz.training.nnue.selfplay import MAX_PLIES, UNLEARNABLE

RATINGS, FADINGS = (1500, 2300), (0.7, 0.88)
"""Lambda is what is left of a later position's weight, a ply further back. Weaker players' moves are trusted less."""
FIRST_PLY = 8
HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}


class _Trace(Struct):
    worth: Annotated[Array[float], MAX_PLIES]  # White's expected result
    is_kept: Annotated[Array[bool], MAX_PLIES]


@kernel
def _replay(
    searcher: Searcher,
    first: Position,
    moves: Array[U16],
    plies: int,
    result: int,
    fading: float,
    samples: Array[Sample],
) -> int:
    """Write a game's quiet positions, and return how many there are."""
    position, kept, trace = searcher.positions[0], 0, _Trace()
    copy_position(first, position)
    start(searcher, 0, UNLIMITED)
    for ply in range(plies):
        score = quiesce(searcher, 0, -INFINITE, INFINITE, False)
        trace.worth[ply] = 1 / (1 + math.exp((2 * position.side - 1) * score / LOGIT))
        is_quiet = not position.checkers and not searcher.variations[0].length and not is_noisy(position, moves[ply])
        trace.is_kept[ply] = is_quiet and ply >= FIRST_PLY and abs(score) < UNLEARNABLE
        if trace.is_kept[ply]:
            pack(position, 0, samples[kept])
            kept += 1
        advance(position, moves[ply])
    expected, index = result / 2, kept
    for ply in range(plies - 1, -1, -1):
        expected += (1 - fading) * (trace.worth[ply] - expected)
        if trace.is_kept[ply]:
            index -= 1
            sample = samples[index]
            sample.score = int((1 - 2 * sample.side) * LOGIT * math.log(expected / (1 - expected)))
            sample.result = 2 - result if sample.side else result
    return kept


def _fading(game: Game) -> float:
    ratings = [game.rating(colour) or RATINGS[-1] for colour in chess.COLORS]
    return float(np.interp(sum(ratings) / 2, RATINGS, FADINGS))


def replay(games: Iterable[Game], teacher: Evaluation) -> bytearray:
    """Samples from the finished games that began as usual."""
    table, data, first = Table(), bytearray(), position_of(chess.Board())
    table.resize(1)
    searcher, bound = (
        new_searcher(teacher, table, Parameters(), new_signal()),
        bind(_replay, {evaluate: teacher.function}),
    )
    for game in games:
        codes = game.codes
        if game.result in HALF_POINTS and "FEN" not in game.tags and len(codes) <= MAX_PLIES and codes.all():
            samples = np.zeros(len(codes), Sample.dtype)
            count = bound(
                searcher,
                first,
                as_array(codes),
                len(codes),
                HALF_POINTS[game.result],
                _fading(game),
                as_array(samples),
            )
            data += samples[:count].tobytes()
    return data
