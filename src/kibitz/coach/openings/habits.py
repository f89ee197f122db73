"""One player's openings with one colour, by position, and what they will play next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.coach.openings.peers import Forecast, Shares
from kibitz.coach.openings.places import after, key_after
from kibitz.library.positions import key_of, keys
from kibitz.rules.conversion import decode

PLIES = 30
MET_GAMES, PEER_RANGE = 2000, 200
"""Among so many latest games, opponents within so many points of a rating show what is played at it."""
HALF_LIFE = 30
"""People change their openings: a move counts half after so many later games in the same position."""
PRIOR = 2.0
"""How many of the player's own games the human model counts for in a position."""
OPPONENTS_PRIOR = 100.0
"""The same for the moves of their many opponents, which the model knows far better than one person's."""


@dataclass(frozen=True)
class Played:
    """A game from the usual start."""

    id: int
    codes: NDArray[np.uint16]
    points: float | None
    """The player's, if it was finished."""
    lead: int = 0
    """Their rating less the opponent's."""
    opponent: int | None = None
    """The opponent's rating."""

    def is_against(self, rating: int) -> bool:
        return self.opponent is not None and abs(self.opponent - rating) <= PEER_RANGE


class Habits:
    def __init__(self, colour: chess.Color, games: Iterable[Played]) -> None:
        """From games that come newest first. Each counts once in a position, with the move of its first visit."""
        self.colour, self.games = colour, list(games)
        self._moves: dict[int, dict[int, list[int]]] = defaultdict(dict)
        start = chess.Board()
        for index, game in enumerate(self.games):
            codes, seen = game.codes[:PLIES], set()
            for key, code in zip(keys(start, codes).view(np.int64).tolist(), codes.tolist(), strict=False):
                if not code:
                    break
                if key not in seen:
                    seen.add(key)
                    self._moves[key].setdefault(code, []).append(index)

    def moves(self, board: chess.Board) -> dict[chess.Move, list[int]]:
        """Most played first, each with its games as indices, newest first."""
        played = self._moves.get(key_of(board), {})
        return {decode(code): played[code] for code in sorted(played, key=lambda code: -len(played[code]))}

    def weights(self, board: chess.Board) -> dict[chess.Move, float]:
        """How often each move was played, with older games counting for less."""
        moves = self.moves(board)
        ages = {index: age for age, index in enumerate(sorted(index for games in moves.values() for index in games))}
        return {move: sum(0.5 ** (ages[index] / HALF_LIFE) for index in games) for move, games in moves.items()}

    def positions(self, least: int) -> Iterator[chess.Board]:
        """Those with a move in at least so many games, each once and by its commonest way, commonest first."""
        order = count()
        waiting, seen = [(0, next(order), chess.Board())], set()
        while waiting:
            *_, board = heappop(waiting)
            if (key := key_of(board)) in seen or self._count(key) < least:
                continue
            seen.add(key)
            yield board
            for move, games in self.moves(board).items():
                if self._count(key_after(board, move)) >= least:
                    heappush(waiting, (-len(games), next(order), after(board, move)))

    def _count(self, key: int) -> int:
        return sum(map(len, self._moves.get(key, {}).values()))

    def score(self, games: Iterable[int]) -> float | None:
        """The player's share of the points in the finished games among these."""
        points = [each for index in games if (each := self.games[index].points) is not None]
        return sum(points) / len(points) if points else None

    def forecast(self, peers: Forecast) -> Forecast:
        """The moves of these games, the player's or their opponents', shading into the peers' where games are few."""

        def shares(board: chess.Board) -> Shares:
            if not self.games or not (played := self.moves(board)):
                return peers(board)
            weights, prior = self.weights(board), PRIOR
            if board.turn != self.colour:
                weights, prior = {move: len(games) for move, games in played.items()}, OPPONENTS_PRIOR
            total = sum(weights.values()) + prior
            mixed = {move: (weights.get(move, 0) + prior * share) / total for move, share in peers(board).items()}
            return dict(sorted(mixed.items(), key=lambda each: -each[1]))

        return shares
