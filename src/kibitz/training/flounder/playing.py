"""Flounder's second lesson: its own games, by TD-Leaf(lambda)."""

import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import chess
import numpy as np

from kibitz.arena.endings import by_rules
from kibitz.evaluation.slots import CENTIPAWNS, FEATURES, describe
from kibitz.models.activations import Floats, sigmoid
from kibitz.native import as_array
from kibitz.players.museum.flounder import assemble
from kibitz.rules.conversion import decode, encode, position_of
from kibitz.rules.making import advance
from kibitz.search.period.root import Found, StoppedError
from kibitz.training.adam import Adam
from kibitz.training.flounder.learning import expectation, slopes_of

GAMES_A_BATCH, LONGEST = 10, 300
_MINIBATCH, _CACHE = 256, 1 << 15
_SAME_VALUE = 0.003

Opponent = Callable[[chess.Board], chess.Move]


@dataclass(frozen=True)
class Method:
    """The defaults are the poster's: one plain step after each batch of games against Stockfish."""

    batches: int = 108
    nodes: int = 10_000
    opponent: str = "uci:stockfish,nodes=2000"
    own_games: int = 0
    """Of a batch, against itself."""
    trials: int = 0
    """Of a batch, against its pretrained self."""
    random_plies: int = 2
    trace: float = 0.7
    discount: float = 1.0
    """For each ply. Below 1 a late loss is better than an early one, so even lost games teach it to defend."""
    rate: float = 0.02
    steps: int = 0
    """Of Adam, after each batch, on leaves drawn from the last `replayed` batches. The rate falls to zero."""
    replayed: int = 1


PRESETS = {
    "tuned": Method(
        480, 1000, "engine", own_games=4, trials=2, random_plies=6, discount=0.99, rate=0.001, steps=40, replayed=240
    ),
    "poster": Method(),
}


def returns(values: Floats, result: float, trace: float, discount: float = 1.0) -> Floats:
    """Each value, plus the differences between the later ones, fading by `trace`. `discount` leans to a draw."""
    targets = np.empty_like(values)
    for index in reversed(range(len(values))):
        targets[index] = result = 0.5 + discount * (result - 0.5)
        result = (1 - trace) * values[index] + trace * result
    return targets


class Thinker:
    """Flounder with a net that may change between its moves."""

    def __init__(self, net: Floats, nodes: int) -> None:
        self._net, self._nodes = net, nodes
        self._program, self._root = assemble(net, _CACHE)

    def think(self, board: chess.Board) -> Found:
        moves = [encode(board, move) for move in board.legal_moves]
        found = Found((moves[0],), 0, 0)
        self._program.study(board, self._root.knowledge)
        self._root.begin(board, moves, None, self._nodes)
        with suppress(StoppedError):
            for deeper in self._program.think(self._root):
                found = deeper
        return found

    def move(self, board: chess.Board) -> chess.Move:
        return decode(self.think(board).moves[0], False)

    def leaf(self, board: chess.Board, found: Found) -> tuple[Floats, bool] | None:
        """The features of the position that gave the search its value, and whether White moves there.

        MTD(bi)'s line comes from its cache, and may stop short of that position or run on past it.
        """
        position, features = position_of(board), np.zeros((len(found.moves), FEATURES), np.float32)
        for move, row in zip(found.moves, features, strict=True):
            advance(position, move)
            describe(position, as_array(row))
        is_own, expected = np.arange(len(features)) % 2 == 1, expectation(self._net, features)
        errors = abs(np.where(is_own, expected, 1 - expected) - sigmoid(np.array(found.score / CENTIPAWNS)))
        ply = int(errors.argmin())
        return (features[ply], bool(is_own[ply]) == board.turn) if errors[ply] < _SAME_VALUE else None


@dataclass(frozen=True)
class Lesson:
    """A game's leaves with their targets, its length in moves, and White's points."""

    features: Floats
    targets: Floats
    moves: int
    points: float


class Pupil:
    """Changes `net` in place as it plays."""

    def __init__(self, net: Floats, pretrained: Floats, method: Method, opponent: Opponent) -> None:
        self._net, self._method = net, method
        rivals = [Thinker(pretrained, method.nodes).move] * method.trials + [None] * method.own_games
        self._opponents = rivals + [opponent] * (GAMES_A_BATCH - len(rivals))
        self._thinker, self._adam = Thinker(net, method.nodes), Adam(net)
        self._replay = deque[Lesson](maxlen=GAMES_A_BATCH * method.replayed)

    def _play(self, colour: chess.Color, opponent: Opponent | None, dice: random.Random) -> Lesson:
        """With no opponent it has both colours."""
        method, board, values, leaves = self._method, chess.Board(), [], []
        while not (ending := by_rules(board)) and board.ply() < LONGEST:
            if board.ply() < method.random_plies:
                board.push(dice.choice(list(board.legal_moves)))
            elif opponent and board.turn != colour:
                board.push(opponent(board))
            else:
                found = self._thinker.think(board)
                if found.depth:
                    values.append(found.score / CENTIPAWNS * (1 if board.turn else -1))
                    leaves.append(self._thinker.leaf(board, found))
                board.push(decode(found.moves[0], False))
        points = 0.5 if not ending or ending.winner is None else float(ending.winner)
        discount = method.discount ** (2 if opponent else 1)
        targets = returns(sigmoid(np.array(values, np.float32)), points, method.trace, discount).tolist()
        kept = [(leaf[0], each if leaf[1] else 1 - each) for leaf, each in zip(leaves, targets, strict=True) if leaf]
        features = np.array([row for row, _ in kept], np.float32).reshape(-1, FEATURES)
        return Lesson(features, np.array([each for _, each in kept], np.float32), board.fullmove_number, points)

    def _descend(self, done: float, dice: np.random.Generator) -> None:
        method = self._method
        features = np.concatenate([lesson.features for lesson in self._replay])
        targets = np.concatenate([lesson.targets for lesson in self._replay])
        if not method.steps:
            self._net -= method.rate * slopes_of(self._net, features, targets)
        # Until there is much to replay, many steps would learn the few games by heart.
        for _ in range(min(method.steps, max(len(targets) // _MINIBATCH, 1), len(targets))):
            drawn = dice.integers(len(targets), size=_MINIBATCH)
            self._adam.slopes[:] = slopes_of(self._net, features[drawn], targets[drawn])
            self._adam.step(method.rate * (1 - done))

    def learn(self, first: int, seed: int) -> Iterator[tuple[float, float]]:
        """From batch `first` on. Yields each one's mean length in moves, and its score in the trials, if any."""
        method = self._method
        for batch in range(first, method.batches):
            dice, scores, moves = random.Random(f"{seed} {batch}"), [], 0
            for game, opponent in enumerate(self._opponents):
                lesson = self._play(colour := game % 2 == 0, opponent, dice)
                scores.append(lesson.points if colour else 1 - lesson.points)
                moves += lesson.moves
                self._replay.append(lesson)
            self._descend(batch / method.batches, np.random.default_rng([seed, batch]))
            yield moves / GAMES_A_BATCH, float(np.mean(scores[: method.trials or None]))
