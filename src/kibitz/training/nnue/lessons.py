"""An endless stream of positions that a teacher has scored, in numbered chunks."""

import random
from array import array
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.evaluator import Evaluation, Evaluator, evaluate
from kibitz.evaluation.nnue import evaluate_net
from kibitz.formats.pgn.game import Game
from kibitz.native import as_array, as_numpy, bind
from kibitz.rules.conversion import position_of
from kibitz.search.deepening import new_searcher
from kibitz.search.parameters import Parameters
from kibitz.search.signal import new_signal
from kibitz.search.table import Table
from kibitz.training.nnue.samples import Sample
from kibitz.training.nnue.scouting import MOST_SAMPLES, STRIDE, Scout, visit
from kibitz.training.nnue.selfplay import MAX_PLIES

CHUNK_GAMES = 2048
PLAYED_ON, CHESS960 = 1 / 128, 1 / 256
"""The shares of games that the engine plays on from their ends, and of Chess960 games that it plays in between."""
_OWN_GAMES = 64
"""With no people's games, a chunk is this many of the engine's."""
_MOST_SEEN_WORDS = 1 << 27
_visit = bind(visit, {evaluate: evaluate_net})


class Games:
    """The moves of the games that began as usual, at two bytes each."""

    def __init__(self, games: Iterable[Game] = ()) -> None:
        moves, self._ends = bytearray(), array("q", [0])
        for game in games:
            if "FEN" not in game.tags and (codes := game.codes[:MAX_PLIES]).all():
                moves += codes.tobytes()
                self._ends.append(len(moves) // 2)
        self.moves = np.frombuffer(moves, np.uint16)

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> NDArray[np.uint16]:
        return self.moves[self._ends[index] : self._ends[index + 1]]


@lru_cache(2)
def _order(count: int, seed: int, lap: int) -> NDArray[Any]:
    return np.random.default_rng([seed, lap]).permutation(count)


@cache
def _start(number: int) -> NDArray[Any]:
    return position_of(chess.Board.from_chess960_pos(number)).memory


class Lessons:
    """Goes round the games again and again, with new side lines each time. `guide` is the net that searches.

    It remembers about `positions` by a bit each, and gives none of them twice. Threads may make chunks at once.
    """

    def __init__(self, teacher: Evaluation, guide: Evaluation, games: Games, positions: int, seed: int) -> None:
        self._teacher, self._guide, self._games, self._seed = teacher, guide, games, seed
        self._seen = np.zeros(min(max(positions // 16, 1 << 20), _MOST_SEEN_WORDS), np.uint64)

    def _scout(self, chance: random.Random) -> Scout:
        scout, table = Scout(), Table()
        table.resize(1)
        scout.searcher = new_searcher(self._guide, table, Parameters(), new_signal())
        scout.teacher, scout.dice.state = self._teacher.equip(Evaluator()), chance.getrandbits(64)
        scout.seen, scout.seen_words = as_array(self._seen), len(self._seen)
        return scout

    def chunk(self, number: int) -> bytes:
        chance, games = random.Random(f"{self._seed} {number}"), self._games
        scout, count = self._scout(chance), CHUNK_GAMES if len(games) else _OWN_GAMES
        samples, parts = np.zeros(2 * MOST_SAMPLES, Sample.dtype), []
        scout.samples, first, moves = as_array(samples), scout.first.memory, as_numpy(scout.moves)
        for index in range(number * count, (number + 1) * count):
            first[:] = _start(518)
            if not len(games) or chance.random() < CHESS960:
                first[:] = _start(chance.randrange(960) if len(games) or index % 4 == 0 else 518)
                _visit(scout, 0, 0, True, True)
            else:
                lap, place = divmod(index, len(games))
                which = int(_order(len(games), self._seed, lap)[place])
                game = games[which]
                moves[: len(game)] = game
                _visit(scout, len(game), which + lap, chance.random() < PLAYED_ON, lap < STRIDE)
            if scout.count > MOST_SAMPLES or index + 1 == (number + 1) * count:
                parts.append(samples[: scout.count].tobytes())
                samples.view(np.uint8).fill(0)
                scout.count = 0
        return b"".join(parts)
