"""Flounder's two lessons: the outcomes of people's games, then its own games by TD-Leaf(lambda)."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.arena.endings import by_rules
from kibitz.errors import FormatError
from kibitz.evaluation import slots
from kibitz.evaluation.slots import FEATURES, SHAPE, describe
from kibitz.formats.pgn.game import Game
from kibitz.formats.weights import save_weights
from kibitz.native import F32, U16, Array, as_array, kernel, shifted
from kibitz.players.control import Control
from kibitz.players.museum.flounder import assemble
from kibitz.players.museum.program import play
from kibitz.players.protocol import Context, Limits, Player, Turn, unheard
from kibitz.rules.conversion import position_of
from kibitz.rules.making import advance
from kibitz.rules.position import Position, is_noisy

Floats = NDArray[np.float32]
RATE, BATCH, SHUFFLED_GAMES = 0.03, 256, 2000
TD_RATE, TRACE, GAMES_A_BATCH, RANDOM_PLIES = 0.02, 0.7, 10, 2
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


def nudge(net: Floats, features: Floats, targets: Floats, rate: float) -> None:
    """One step of gradient descent on the cross-entropy."""
    sums, expected = _forward(net, features)
    steps = (rate * (targets - expected) / len(features))[:, None]
    through = (sums > 0) * net[-1]
    through[:, 0] = 1
    net[-1, 1:] += (steps * np.maximum(sums[:, 1:], 0)).sum(0)
    net[:-1] += features.T @ (steps * through)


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
            nudge(net, features[order[start : start + BATCH]], targets[order[start : start + BATCH]], rate)
        seen += len(targets)
    if not seen:
        raise FormatError("there is no finished game to learn from")
    return seen


def returns(values: Floats, result: float) -> Floats:
    """Each value, plus the differences between the later ones, fading by TRACE."""
    targets = np.empty_like(values)
    for index in reversed(range(len(values))):
        targets[index] = result
        result = (1 - TRACE) * values[index] + TRACE * result
    return targets


class Pupil:
    """Flounder, changing `net` in place as it plays."""

    def __init__(self, net: Floats, limits: Limits, teacher: Player, teacher_limits: Limits) -> None:
        self._net, self._limits, self._teacher, self._teacher_limits = net, limits, teacher, teacher_limits
        self._program, self._root = assemble(net)

    def _play(self, colour: chess.Color, dice: random.Random) -> tuple[Floats, Floats, int]:
        """The leaves of its principal variations, their targets, and the game's length in moves."""
        board, leaves = chess.Board(), []
        self._teacher.new_game()
        while not (ending := by_rules(board)):
            if board.ply() < RANDOM_PLIES:
                board.push(dice.choice(list(board.legal_moves)))
            elif board.turn != colour:
                board.push(self._teacher.play(board, self._teacher_limits).move)
            else:
                turn = Turn(board, tuple(board.legal_moves), self._limits, Context(), Control(), unheard)
                decision, leaf = play(self._program, self._root, turn, 0, None), board.copy(stack=False)
                for move in decision.lines[0].moves if decision.lines else ():
                    leaf.push(move)
                leaves.append(np.zeros(FEATURES, np.float32))
                describe(position_of(leaf), as_array(leaves[-1]))
                board.push(decision.move)
        features = np.array(leaves, np.float32).reshape(-1, FEATURES)
        is_own, expected = features[:, slots.WHITE_MOVES] == colour, expectation(self._net, features)
        result = 0.5 if ending.winner is None else float(ending.winner == colour)
        targets = returns(np.where(is_own, expected, 1 - expected), result)
        return features, np.where(is_own, targets, 1 - targets), board.fullmove_number

    def learn(self, batches: range, seed: int) -> Iterator[float]:
        """Yields each batch's mean length in moves."""
        for batch in batches:
            dice = random.Random(f"{seed} {batch}")
            features, targets, lengths = zip(
                *(self._play(game % 2 == 0, dice) for game in range(GAMES_A_BATCH)), strict=True
            )
            nudge(self._net, np.concatenate(features), np.concatenate(targets), TD_RATE)
            yield sum(lengths) / GAMES_A_BATCH


def save(net: Floats, path: Path, recipe: str, batches: int) -> None:
    save_weights(path, slots.KIND, slots.VERSION, {"net": net}, {"recipe": recipe, "batches": str(batches)})
