"""How often people blunder, and the factor that makes the dial do so as often in their positions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation.chances import win_percent
from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.formats.time_control import POOLS
from kibitz.models.human.cases import BLUNDER, Corpus
from kibitz.models.human.model import HumanModel
from kibitz.models.human.network import Output
from kibitz.models.human.searching import SEARCHED
from kibitz.players.human_dial import RAREST, Notch, modern_centipawns, weigh

_DEPTHS, _NODES = (3, 6, 8), 40_000
"""Of the search that judges the moves."""
_NEAR = 300
"""How far in rating a position still counts."""
_FACTORS = np.geomspace(0.1, 12, 25)


@dataclass(frozen=True)
class Survey:
    """People's positions. The middle three are [position, candidate], where a share of 0 is no move."""

    ratings: NDArray[Any]
    shares: NDArray[Any]
    lost: NDArray[Any]
    """As the dial sees it."""
    is_blunder: NDArray[np.bool_]
    has_blundered: NDArray[np.bool_]
    """The person."""

    def factor_for(self, rating: int, notch: Notch, share: float) -> float:
        """The `blunders` with which a notch makes that `share` of the blunders of people of about this rating."""
        distances = abs(self.ratings - rating)
        weights = np.exp(-(((distances - distances.min()) / _NEAR) ** 2) / 2)
        tried = (weigh(self.shares, self.lost, replace(notch, blunders=factor)) for factor in _FACTORS)
        rates = [weights @ (shares * self.is_blunder).sum(1) for shares in tried]
        return float(np.interp(share * weights @ self.has_blundered, np.maximum.accumulate(rates), _FACTORS))


def _chosen(corpus: Corpus, count: int, seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """As many at each rating as there can be, from online games that were not bullet, and not in time trouble."""
    rows, dice = corpus.games, np.random.default_rng(seed)
    is_fit = (
        (rows["plies"] > 10) & (rows["pool"] != POOLS.index("fide")) & ~(rows["base"] + 40 * rows["increment"] < 180)
    )
    if not is_fit.any():
        raise FormatError("calibrating takes rated online games, slower than bullet")
    games = dice.choice(np.flatnonzero(is_fit), 20 * count, p=(sizes := rows["plies"][is_fit] - 10.0) / sizes.sum())
    plies = dice.integers(10, rows["plies"][games])
    cases = corpus.cases(games, plies)
    bands = cases["rating"].clip(WEAKEST, STRONGEST) // 200
    odds = (~(cases["clock"] < 30) + 1e-9) / np.bincount(bands)[bands]
    taken = dice.choice(len(games), count, replace=False, p=odds / odds.sum())
    return games[taken], plies[taken]


def _rows(model: HumanModel, output: Output, played: list[int]) -> Iterator[tuple[Any, ...]]:
    team, batch, chosen = model.seeker.team, output.batch, output.chosen
    assert output.findings
    for index, move in enumerate(played):
        own = np.arange(*chosen.starts[index : index + 2])[:SEARCHED]
        shares, seen = np.exp(output.logits[chosen.places[own]]), output.findings.scores[own]
        moves = batch.moves[chosen.places[own]].tolist()
        judged = moves if move in moves else [*moves, move]
        scores = np.array(team.compare(batch.positions[index : index + 1], judged, _DEPTHS, _NODES)[-1])
        truth, chances = win_percent(modern_centipawns(team, scores)), win_percent(modern_centipawns(team, seen))
        is_blunder, spare = truth.max() - truth[1:] >= BLUNDER, (0, SEARCHED - len(own))
        columns = shares * (shares >= RAREST * shares.max()), chances.max() - chances, is_blunder[: len(own)]
        yield *(np.pad(each, spare) for each in columns), is_blunder[judged.index(move)]


def survey(model: HumanModel, corpus: Corpus, count: int, seed: int) -> Survey:
    """Raises FormatError."""
    games, plies = _chosen(corpus, count, seed)
    cases, played, rows = corpus.cases(games, plies), corpus.played(games, plies).tolist(), list[tuple[Any, ...]]()
    for output in model.run_cases(cases, corpus, searches=True):
        rows += list(_rows(model, output, played[len(rows) : len(rows) + len(output.outlook)]))
    return Survey(cases["rating"].astype(int), *map(np.array, zip(*rows, strict=True)))
