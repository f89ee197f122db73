"""Elo and sequential tests from pairs of games, whose five possible scores make the pentanomial distribution."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
_HALF_CHI_SQUARE = 1.9207
"""For 95%, with one degree of freedom."""
_NORMALISED_ELO = 800 / math.log(10)


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def _root(function: Callable[[float], float], positive: float, negative: float) -> float:
    """By bisection between two ends, which are not evaluated."""
    for _ in range(48):
        middle = (positive + negative) / 2
        positive, negative = (middle, negative) if function(middle) > 0 else (positive, middle)
    return positive


def _moments(shares: Sequence[float]) -> tuple[float, float]:
    mean = sum(share * score for share, score in zip(shares, SCORES, strict=True))
    return mean, math.sqrt(sum(share * (score - mean) ** 2 for share, score in zip(shares, SCORES, strict=True)))


def _likeliest(shares: Sequence[float], gaps: Sequence[float]) -> list[float]:
    """The distribution nearest to `shares` under which `gaps` average zero."""
    cells = list(zip(shares, gaps, strict=True))
    tilt = _root(lambda x: sum(share * gap / (1 + x * gap) for share, gap in cells), -1 / max(gaps), -1 / min(gaps))
    return [share / (1 + tilt * gap) for share, gap in cells]


def _shares(counts: Sequence[float], least: float) -> list[float]:
    filled = [count or least for count in counts]
    return [count / sum(filled) for count in filled]


@dataclass(frozen=True)
class Estimate:
    elo: float
    """If one side took every point, this is as if it had dropped half of one."""
    low: float | None
    high: float | None
    """A 95% interval. None is no bound."""
    superiority: float

    @property
    def error(self) -> float:
        """Half the interval, or the distance to its only end."""
        gaps = [abs(end - self.elo) for end in (self.low, self.high) if end is not None]
        return sum(gaps) / len(gaps)


def estimate(counts: Sequence[float]) -> Estimate:
    """From how many pairs had each score. The interval is the profile likelihood's, which allows for unseen results."""
    pairs, shares = sum(counts), _shares(counts, 1e-7)
    mean = _moments([count / pairs for count in counts])[0]

    def surprise(score: float) -> float:
        fitted = _likeliest(shares, [each - score for each in SCORES])
        return pairs * sum(share * math.log(share / other) for share, other in zip(shares, fitted, strict=True))

    # Where all pairs ended alike, chi-square is too hopeful, and the exact 2.5% tail is known.
    most = _HALF_CHI_SQUARE if sum(map(bool, counts)) > 1 else -math.log(0.025)
    low, high = (None if mean == end else elo_of(_root(lambda x: most - surprise(x), mean, end)) for end in (0, 1))
    half_point = min(0.25 / pairs, 0.25)
    superiority = 0.5 + math.copysign(math.erf(math.sqrt(max(surprise(0.5), 0))), mean - 0.5) / 2
    return Estimate(elo_of(min(max(mean, half_point), 1 - half_point)), low, high, superiority)


@dataclass(frozen=True)
class Sprt:
    """Fishtest's generalised sequential probability ratio test, between two normalised Elo differences."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def ratio(self, counts: Sequence[float]) -> float:
        """The logarithm of the likelihood ratio."""
        shares = _shares(counts, 1e-3)
        null, other = (_with_normalised_elo(shares, elo) for elo in (self.elo0, self.elo1))
        return sum(counts) * sum(
            share * math.log(one / zero) for share, zero, one in zip(shares, null, other, strict=True)
        )

    def verdict(self, counts: Sequence[float]) -> str | None:
        ratio, (lower, upper) = self.ratio(counts), self.bounds
        return "H1" if ratio >= upper else "H0" if ratio <= lower else None


def _with_normalised_elo(shares: Sequence[float], elo: float) -> list[float]:
    """The likeliest distribution whose mean lies so many deviations from a half, by linearising that repeatedly."""
    deviations, fitted = math.sqrt(2) * elo / _NORMALISED_ELO, [0.2] * 5
    for _ in range(10):
        (mean, spread), last = _moments(fitted), fitted
        gaps = [score - 0.5 - deviations * spread * (1 + ((score - mean) / spread) ** 2) / 2 for score in SCORES]
        if min(gaps) >= 0 or max(gaps) <= 0:
            break
        fitted = _likeliest(shares, gaps)
        if math.dist(fitted, last) < 1e-9:
            break
    return fitted
