"""The handcrafted evaluation: the terms' weighted sum, tapered from middlegame to endgame."""

from functools import cache
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation.evaluator import Evaluation, Evaluator
from kibitz.evaluation.scores import Scale
from kibitz.evaluation.terms import OPENING_PHASE, TERMS, TOPICS, Sheet, phase_of, record, survey, tally
from kibitz.formats.weights import SHIPPED, load_weights
from kibitz.native import I32, Array, as_array, bind, kernel
from kibitz.rules.conversion import position_of
from kibitz.rules.position import Position

KIND, VERSION = "classical", 1

_count_terms = bind(survey, {tally: record})


@kernel
def weigh_terms(weights: Array[I32], position: Position) -> int:
    """The mover's score, by weights that are `packed`."""
    sheet = Sheet()
    sheet.numbers, sheet.total = weights, 0
    survey(sheet, position)
    endgame = (sheet.total + 0x8000) >> 16
    middlegame, phase = sheet.total - (endgame << 16), phase_of(position)
    return (1 - 2 * position.side) * int((middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE)


@kernel
def evaluate_terms(evaluator: Evaluator, line: Array[Position], ply: int) -> int:
    return weigh_terms(evaluator.offsets, line[ply])


def packed(weights: NDArray[np.int16]) -> NDArray[np.int32]:
    """`weights` holds a middlegame and an endgame weight for each term."""
    middlegame, endgame = weights.astype(np.int32).T
    both: NDArray[np.int32] = (endgame << 16) + middlegame
    return both


def from_weights(weights: NDArray[np.int16], scale: Scale) -> Evaluation:
    return Evaluation(evaluate_terms, scale, weights.ravel(), packed(weights))


def load_terms(path: Path | None = None) -> Evaluation:
    """The weights in a file, or the shipped ones. Raises FormatError."""
    path = path or SHIPPED / "classical.safetensors"
    tensors, _ = load_weights(path, KIND, VERSION)
    try:
        return from_weights(tensors["weights"].astype(np.int16).reshape(TERMS, 2), Scale(*tensors["scale"].tolist()))
    except (KeyError, TypeError, ValueError):
        raise FormatError(f"{path} is damaged: it does not hold {TERMS} pairs of weights") from None


_shipped = cache(load_terms)


def explain(board: chess.Board) -> dict[str, float]:
    """White's advantage in centipawns by topic, such as `king safety`, for a board that has passed `validate`."""
    position, sheet, counts, evaluation = position_of(board), Sheet(), np.zeros(TERMS, np.int32), _shipped()
    sheet.numbers = as_array(counts)
    _count_terms(sheet, position)
    share = phase_of(position) / OPENING_PHASE
    values = counts * (evaluation.weights.reshape(TERMS, 2) @ [share, 1 - share]) * 100 / evaluation.scale.pawn
    topics = dict.fromkeys(TOPICS, 0.0)
    for topic, value in zip(TOPICS, values.tolist(), strict=True):
        topics[topic] += value
    return topics
