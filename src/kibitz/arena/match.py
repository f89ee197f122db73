"""The score of a match, from the first player's side."""

from collections import Counter
from typing import Any

from kibitz.arena.game import Outcome
from kibitz.arena.statistics import Estimate, Sprt, estimate


class Tally:
    def __init__(self, first: str, second: str, sprt: Sprt | None = None) -> None:
        self.first, self.second, self.sprt = first, second, sprt
        self.wins = self.draws = self.losses = 0
        self.pairs = [0] * 5
        """By the first player's half points."""
        self.endings = Counter[str]()
        self._waiting: dict[int, int] = {}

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
        if number // 2 in self._waiting:
            self.pairs[self._waiting.pop(number // 2) + halves] += 1
        else:
            self._waiting[number // 2] = halves

    def verdict(self) -> str | None:
        return self.sprt.verdict(self.pairs) if self.sprt else None

    def estimate(self) -> Estimate:
        """A game without its partner counts as half a pair."""
        alone = Counter(2 * halves for halves in self._waiting.values())
        return estimate([count + alone[halves] / 2 for halves, count in enumerate(self.pairs)])

    def summary(self) -> dict[str, Any]:
        found = self.estimate()
        summary = {
            "first": self.first,
            "second": self.second,
            "games": self.games,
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
                "llr": self.sprt.ratio(self.pairs),
                "bounds": self.sprt.bounds,
                "verdict": self.verdict(),
            }
        return summary
