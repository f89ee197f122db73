"""How often a player chooses the move that a person chose.

The protocol is the Maia paper's: the first ten plies are skipped, and so is the rest of a game once the mover has
under thirty seconds.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.arena.entrants import Entrant
from kibitz.formats.pgn.game import Game
from kibitz.formats.time_control import pool_of, time_control_of
from kibitz.parallel import Workers, scratch_journal
from kibitz.players.protocol import Context
from kibitz.rules.phases import PHASES, phase_of

SKIPPED_PLIES, LEAST_SECONDS = 10, 30
BANDS = (1100, 1400, 1700, 2000)
_GAMES_A_TASK = 10
_SMALLEST = 1e-9
"""A probability is taken as at least this, so that one miss is not an infinite loss."""

ROW = np.dtype(
    [
        ("game", "i4"),
        ("rating", "i2"),
        ("phase", "i1"),
        ("positions", "i4"),
        ("top1", "f8"),
        ("top3", "f8"),
        ("loss", "f8"),
    ]
)
"""Sums over one side's moves in one phase of one game. The last two are NaN for a player without probabilities."""


@dataclass(frozen=True)
class Figure:
    value: float
    error: float | None
    """Of a 95% interval over games, where there are several."""


def questions(game: Game) -> Iterator[tuple[chess.Board, Context, chess.Move]]:
    """Each position with what was known before its move. The board is valid only until the next."""
    board, clocks, control = game.start(), [None, None, *game.clocks], time_control_of(game.tags)
    ratings, pool = {colour: game.rating(colour) for colour in chess.COLORS}, pool_of(game.tags)
    for ply, move in enumerate(game.moves):
        own, other = clocks[ply], clocks[ply + 1]
        if not move or (own is not None and own < LEAST_SECONDS):
            return
        if ply >= SKIPPED_PLIES:
            who = ratings[board.turn], ratings[not board.turn]
            yield (
                board,
                Context(
                    rating=who[0],
                    opponent_rating=who[1],
                    pool=pool,
                    time_control=str(control) if control else None,
                    clock=own,
                    opponent_clock=other,
                ),
                move,
            )
        board.push(move)


def _match_games(task: tuple[int, Entrant, list[Game]]) -> bytes:
    number, entrant, games = task
    sums: dict[tuple[int, int, int], NDArray[Any]] = {}
    with entrant.player() as player:
        for index, game in enumerate(games):
            player.new_game()
            for board, context, played in questions(game):
                decision = player.play(board, entrant.pace.limits(), context)
                if chances := decision.probabilities:
                    best = sorted(chances, key=lambda move: -chances[move])[:3]
                    found = 1, played == best[0], played in best, -math.log(max(chances.get(played, 0), _SMALLEST))
                else:
                    found = 1, played == decision.move, math.nan, math.nan  # type: ignore[assignment]
                key = number * _GAMES_A_TASK + index, context.rating or 0, PHASES.index(phase_of(board))
                sums[key] = sums.get(key, 0) + np.array(found)
    return np.array([(*key, *total) for key, total in sums.items()], ROW).tobytes()


def match_moves(
    entrant: Entrant, games: Callable[[], Iterable[Game]], workers: Workers, progress: Callable[[float], None]
) -> NDArray[Any]:
    """An array of ROW. `games` is called twice. An interrupted run resumes."""
    digest, total = hashlib.sha256(), 0
    for game in games():
        digest.update(repr(game.tags).encode() + game.codes.tobytes() + game.seconds.tobytes())
        total += 1
    settings = {"kind": "move matching", "player": repr(entrant), "games": digest.hexdigest()}
    with scratch_journal(settings, entrant.files()) as journal:
        rest, done = iter(games()), len(journal)
        chunks = enumerate(iter(lambda: [game.detached() for game in islice(rest, _GAMES_A_TASK)], []))
        for (number, _, _), rows in workers.run(
            _match_games, ((number, entrant, chunk) for number, chunk in chunks if number not in journal)
        ):
            journal.add(number, rows)
            done += 1
            progress(min(done * _GAMES_A_TASK / total, 1))
        return np.frombuffer(b"".join(rows for _, rows in journal.items()), ROW)


def figure(rows: NDArray[Any], column: str) -> Figure | None:
    """A mean over positions. Those of one game are alike, so its error is worked out from whole games."""
    if not len(rows) or np.isnan(rows[column]).any():
        return None
    games = np.unique(rows["game"], return_inverse=True)[1]
    sums, counts = np.bincount(games, rows[column]), np.bincount(games, rows["positions"])
    mean = sums.sum() / counts.sum()
    if len(sums) < 2:
        return Figure(float(mean), None)
    return Figure(
        float(mean),
        float(1.96 * math.sqrt(((sums - mean * counts) ** 2).sum() * len(sums) / (len(sums) - 1)) / counts.sum()),
    )


def by_band(rows: NDArray[Any], edges: Sequence[int] = BANDS) -> dict[str, NDArray[Any]]:
    """Unrated players are in no band."""
    names = [
        f"<{edges[0]}",
        *(f"{low}-{high - 1}" for low, high in pairwise(edges)),
        f"{edges[-1]}+",
    ]
    bands = np.searchsorted(edges, rows["rating"], side="right")
    return {name: rows[(bands == index) & (rows["rating"] > 0)] for index, name in enumerate(names)}


def groups(rows: NDArray[Any], edges: Sequence[int] = BANDS) -> dict[str, NDArray[Any]]:
    return {
        **by_band(rows, edges),
        **{name: rows[rows["phase"] == index] for index, name in enumerate(PHASES)},
        "all": rows,
    }
