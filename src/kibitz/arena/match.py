"""The score of a match, from the first player's side."""

from collections import Counter
from dataclasses import replace
from typing import Any

from kibitz.arena.game import Outcome
from kibitz.arena.statistics import Estimate, Sprt, estimate

MOST_REPEATS_IN_A_ROW = 200
"""After these a sequential test is given up, as it would never end."""


class Tally:
    """The score counts every game. Intervals and tests count a game once, however often it is repeated."""

    def __init__(self, first: str, second: str, sprt: Sprt | None = None) -> None:
        self.first, self.second, self.sprt = first, second, sprt
        self.wins = self.draws = self.losses = 0
        self.pairs = [0] * 5
        """By the first player's half points."""
        self.endings = Counter[str]()
        self._new_pairs = [0.0] * 5
        """The same, where a pair counts by the share of its games that were new."""
        self._waiting: dict[int, tuple[int, bool]] = {}
        self._seen: set[bytes] = set()
        self._repeats_in_a_row = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def add(self, number: int, outcome: Outcome) -> None:
        halves = round(2 * (outcome.points if outcome.white == self.first else 1 - outcome.points))
        self.wins, self.draws, self.losses = (
            self.wins + (halves == 2),
            self.draws + (halves == 1),
            self.losses + (halves == 0),
        )
        self.endings[outcome.cause] += 1
        is_new = (identity := outcome.identity) not in self._seen
        self._seen.add(identity)
        self._repeats_in_a_row = 0 if is_new else self._repeats_in_a_row + 1
        if number // 2 in self._waiting:
            earlier, was_new = self._waiting.pop(number // 2)
            self.pairs[earlier + halves] += 1
            self._new_pairs[earlier + halves] += (was_new + is_new) / 2
        else:
            self._waiting[number // 2] = halves, is_new

    def verdict(self) -> str | None:
        return self.sprt.verdict(self._new_pairs) if self.sprt else None

    def is_over(self) -> bool:
        return bool(self.sprt) and (bool(self.verdict()) or self._repeats_in_a_row >= MOST_REPEATS_IN_A_ROW)

    def estimate(self) -> Estimate:
        """A game without its partner counts as half a pair."""
        every, new = list(map(float, self.pairs)), list(self._new_pairs)
        for halves, is_new in self._waiting.values():
            every[2 * halves] += 0.5
            new[2 * halves] += is_new / 2
        found = estimate(new)
        if every == new:
            return found
        elo = estimate(every).elo
        low, high = (end if end is None else widest(end, elo) for end, widest in ((found.low, min), (found.high, max)))
        return replace(found, elo=elo, low=low, high=high)

    def summary(self) -> dict[str, Any]:
        found = self.estimate()
        summary = {
            "first": self.first,
            "second": self.second,
            "games": self.games,
            "repeats": self.games - len(self._seen),
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "score": (self.wins + self.draws / 2) / self.games,
            "elo": found.elo,
            "error": found.error,
            "low": found.low,
            "high": found.high,
            "los": found.superiority,
            "pentanomial": self.pairs,
            "endings": dict(self.endings.most_common()),
        }
        if self.sprt:
            summary["sprt"] = {
                "llr": self.sprt.ratio(self._new_pairs),
                "bounds": self.sprt.bounds,
                "verdict": self.verdict(),
            }
        return summary
