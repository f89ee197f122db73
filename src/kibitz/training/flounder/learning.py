"""Flounder's net as it learns, and its first lesson: the outcomes of people's games."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from kibitz.errors import FormatError
from kibitz.evaluation import slots
from kibitz.evaluation.slots import FEATURES, SHAPE, describe
from kibitz.formats.pgn.game import Game
from kibitz.models.activations import Floats
from kibitz.native import F32, U16, Array, as_array, kernel, shifted
from kibitz.rules.conversion import position_of
from kibitz.rules.making import advance
from kibitz.rules.position import Position, is_noisy

RATE, BATCH, SHUFFLED_GAMES = 0.03, 256, 2000
_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


def new_net(seed: int) -> Floats:
    net = np.random.default_rng(seed).normal(0, 0.1, SHAPE).astype(np.float32)
    net[:, 0] = 0
    return net


def _forward(net: Floats, features: Floats) -> tuple[Floats, Floats]:
    sums = features @ net[:-1]
    return sums, 0.5 + 0.5 * np.tanh((sums[:, 0] + np.maximum(sums[:, 1:], 0) @ net[-1, 1:]) / 2)


def expectation(net: Floats, features: Floats) -> Floats:
    """The mover's expected result."""
    return _forward(net, features)[1]


def slopes_of(net: Floats, features: Floats, targets: Floats) -> Floats:
    """Those of the mean cross-entropy."""
    sums, expected = _forward(net, features)
    errors, slopes = ((expected - targets) / max(len(features), 1))[:, None], np.zeros_like(net)
    through = (sums > 0) * net[-1]
    through[:, 0] = 1
    slopes[-1, 1:], slopes[:-1] = (errors * np.maximum(sums[:, 1:], 0)).sum(0), features.T @ (errors * through)
    return slopes


@kernel
def _describe_quiet(position: Position, moves: Array[U16], plies: int, features: Array[F32]) -> int:
    """The search settles captures itself, so positions in the midst of them are left out."""
    kept = 0
    for ply in range(plies):
        if not position.checkers and not is_noisy(position, moves[ply]):
            describe(position, shifted(features, kept * FEATURES))
            kept += 1
        advance(position, moves[ply])
    return kept


def _outcomes(game: Game) -> tuple[Floats, Floats]:
    features, points = np.zeros((len(game.codes), FEATURES), np.float32), _POINTS[game.result]
    kept = _describe_quiet(position_of(game.start()), as_array(game.codes), len(features), as_array(features.ravel()))
    return features[:kept], np.where(features[:kept, slots.WHITE_MOVES], points, 1 - points).astype(np.float32)


def pretrain(net: Floats, games: Iterable[Game], seed: int) -> int:
    """One pass of SGD. Returns the number of positions. Raises FormatError."""
    dice, seen = np.random.default_rng(seed), 0
    lessons = (_outcomes(game) for game in games if game.result in _POINTS and game.codes.all())
    while chunk := list(islice(lessons, SHUFFLED_GAMES)):
        features, targets = map(np.concatenate, zip(*chunk, strict=True))
        order, rate = dice.permutation(len(targets)), RATE / (1 + seen / 3e6)
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            net -= rate * slopes_of(net, features[batch], targets[batch])
        seen += len(targets)
    if not seen:
        raise FormatError("there is no finished game to learn from")
    return seen
