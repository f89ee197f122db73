"""What the model is asked about: a position with its past, and who is to move with how much time."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.chances import win_percent
from kibitz.formats.pgn.game import Game
from kibitz.formats.time_control import POOLS, pool_of, time_control_of
from kibitz.models.planes import recents_of
from kibitz.native import F32, I16, I32, U8, Array, Struct
from kibitz.rules.conversion import position_of
from kibitz.rules.position import Position
from kibitz.rules.recent import Question

BLUNDER = 10
"""Points of win chance lost, as in the Maia paper."""
UNKNOWN = -1
TIMED_PLIES = 4


class Case(Struct):
    start: I32  # among the starting positions
    first: I32  # among the moves
    plies: I32  # played since the start
    known: I32  # how many of the last of those the model may see
    number: I16  # the ply of the game, as a FEN would give it
    rating: I16
    opponent: I16
    pool: U8
    book: U8
    base: F32  # NaN where unknown, as are the clocks
    increment: F32
    clock: F32
    opponent_clock: F32
    seconds: Annotated[Array[F32], TIMED_PLIES]  # spent on the last moves, the opponent's last first


GAME = np.dtype(
    [
        ("start", "i4"),
        ("first", "i8"),
        ("plies", "i4"),
        ("number", "i4"),
        ("ratings", "i2", 2),
        ("accounts", "u4", 2),
        ("pool", "u1"),
        ("base", "f4"),
        ("increment", "f4"),
        ("result", "i1"),
    ]
)
"""Pairs are White's and Black's. A result is White's, in half points."""
_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}


@dataclass(frozen=True)
class Corpus:
    """Games as arrays, in which a case is a game's index and a ply."""

    games: NDArray[Any]
    starts: NDArray[Any]
    moves: NDArray[np.uint16]
    clocks: NDArray[np.float32]
    """After each move."""
    chances: NDArray[np.float16]
    """White's win chance after each move, by the game's own evaluations."""

    def all_cases(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        games = np.repeat(np.arange(len(self.games), dtype=np.int32), self.games["plies"])
        return games, np.arange(len(games), dtype=np.int32) - self.games["first"].astype(np.int32)[games]

    def sides(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((self.games["number"][games] + plies) & 1)

    def _clocks_before(self, rows: NDArray[Any], plies: NDArray[Any], back: int) -> NDArray[Any]:
        at_start = np.where(np.isnan(self.clocks[rows["first"]]), np.nan, rows["base"])
        return np.where(plies >= back, self.clocks[rows["first"] + np.maximum(plies - back, 0)], at_start)

    def cases(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[Any]:
        """These hold nothing of the move that was played, or of what came after."""
        rows, cases, sides = self.games[games], np.zeros(len(games), Case.dtype), self.sides(games, plies)
        for name in ("start", "first", "pool", "base", "increment"):
            cases[name] = rows[name]
        cases["plies"], cases["known"], cases["number"] = plies, plies, np.minimum(rows["number"] + plies, 999)
        cases["rating"], cases["opponent"] = (
            self.games["ratings"][games, sides],
            self.games["ratings"][games, sides ^ 1],
        )
        cases["clock"], cases["opponent_clock"] = (
            self._clocks_before(rows, plies, 2),
            self._clocks_before(rows, plies, 1),
        )
        for back in range(TIMED_PLIES):
            cases["seconds"][:, back] = self.seconds_spent(games, np.maximum(plies - 1 - back, 0))
        return cases

    def recents(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[Any]:
        """An array of Recent, for the nets that look at the board."""
        return self.recents_along(self.games[games], plies)

    def recents_along(self, rows: NDArray[Any], plies: NDArray[Any]) -> NDArray[Any]:
        """The same, from rows of games or of cases."""
        questions = np.zeros(len(rows), Question.dtype)
        questions["start"], questions["first"], questions["plies"] = rows["start"], rows["first"], plies
        return recents_of(questions, self.starts, self.moves)

    def played(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[np.uint16]:
        return np.asarray(self.moves[self.games["first"][games] + plies])

    def results(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[Any]:
        """The mover's: 0 for a win, 1 for a draw, 2 for a loss, or UNKNOWN."""
        results = self.games["result"][games]
        return np.where(results == UNKNOWN, UNKNOWN, np.where(self.sides(games, plies), results, 2 - results))

    def seconds_spent(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[Any]:
        """NaN where unknown, and for each side's first move, when the clock does not run."""
        rows = self.games[games]
        spent = self._clocks_before(rows, plies, 2) - self.clocks[rows["first"] + plies] + rows["increment"]
        return np.where((plies >= 2) & (spent > -1), np.maximum(spent, 0), np.nan)

    def chances_lost(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[Any]:
        """NaN where unknown."""
        at = self.games["first"][games] + plies
        change = self.chances[at].astype(np.float32) - self.chances[at - 1]
        return np.where(plies > 0, change * (2 * self.sides(games, plies) - 1), np.nan)


def _account(game: Game, side: str, index: int) -> int:
    name = game.tags.get(side, "?")
    return zlib.crc32((name if name.strip("? ") else f"{side} {index}").casefold().encode())


def gather(games: Iterable[Game], unrated: int | None = None) -> Corpus:
    """Each game up to its first null move. Players without a rating get `unrated`, or else their games are left out."""
    rows, starts, moves, clocks, chances = (
        bytearray(),
        bytearray(position_of(chess.Board()).memory.tobytes()),
        bytearray(),
        bytearray(),
        bytearray(),
    )
    row = np.zeros((), GAME)
    for index, game in enumerate(games):
        white, black = game.rating(chess.WHITE), game.rating(chess.BLACK)
        ratings = (white or (unrated and (black or unrated)), black or (unrated and (white or unrated)))
        plies = len(game.codes) if game.codes.all() else int(game.codes.argmin())
        if not all(ratings) or not plies:
            continue
        start, number, control = 0, 0, time_control_of(game.tags)
        if "FEN" in game.tags:
            start, number = len(starts) // Position.dtype.itemsize, game.start().ply()
            starts += position_of(game.start()).memory.tobytes()
        accounts, pool = (
            (_account(game, "White", index), _account(game, "Black", index)),
            POOLS.index(pool_of(game.tags)),
        )
        times = (control.base, control.increment) if control else (math.nan, 0)
        row[()] = (
            start,
            len(moves) // 2,
            plies,
            number,
            ratings,
            accounts,
            pool,
            *times,
            _HALF_POINTS.get(game.result, UNKNOWN),
        )
        rows += row.tobytes()
        moves += game.codes[:plies].tobytes()
        clocks += game.seconds[:plies].tobytes()
        chances += game.centipawns[:plies].tobytes()
    return Corpus(
        np.frombuffer(rows, GAME),
        np.frombuffer(starts, Position.dtype),
        np.frombuffer(moves, np.uint16),
        np.frombuffer(clocks, np.float32),
        win_percent(np.frombuffer(chances, np.float32)).astype(np.float16),
    )
