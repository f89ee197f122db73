"""Pictures of the arena's results."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from kibitz.arena.move_matching import by_band, figure
from kibitz.arena.ratings import Standing
from kibitz.files import replacing
from kibitz.players.museum.cards import Card

MOST_BARS = 60


@contextmanager
def drawing(path: Path, width: float = 8, height: float = 4.8) -> Iterator[Axes]:
    with mpl.rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        picture = Figure((width, height), dpi=110, layout="constrained")
        axes = picture.subplots()
        axes.grid(alpha=0.25)
        yield axes
        with replacing(path) as draft:
            picture.savefig(draft)


def plot_ratings(standings: Sequence[Standing], path: Path) -> None:
    shown = standings[:MOST_BARS][::-1]
    with drawing(path, height=1.2 + 0.35 * len(shown)) as axes:
        axes.errorbar(
            [each.rating for each in shown], range(len(shown)), xerr=[each.error for each in shown], fmt="o", capsize=3
        )
        axes.set_yticks(range(len(shown)), [each.name[-40:] for each in shown])
        axes.set(xlabel="Elo, with 95% intervals", ylim=(-0.6, len(shown) - 0.4))


def plot_timeline(standings: Sequence[Standing], cards: Mapping[str, Card], path: Path) -> None:
    with drawing(path, 9, 5) as axes:
        dated = [(cards[each.name], each) for each in standings if each.name in cards]
        years, ratings = [card.year for card, _ in dated], [each.rating for _, each in dated]
        axes.errorbar(years, ratings, [each.error for _, each in dated], fmt="o", capsize=3, label="Measured here")
        rated = [card for card, _ in dated if card.rating]
        axes.plot(
            [card.year for card in rated],
            [card.rating or 0 for card in rated],
            "s",
            label="In its day, among people or machines",
        )
        for card, each in dated:
            axes.annotate(card.title, (card.year, each.rating), xytext=(6, -3), textcoords="offset points", fontsize=8)
        for each in standings:
            if each.name not in cards:
                axes.axhline(each.rating, color="grey", linewidth=0.7, linestyle=":")
                axes.annotate(
                    each.name, (0.01, each.rating), xycoords=("axes fraction", "data"), va="bottom", color="grey"
                )
        axes.set(xlabel="Year", ylabel="Elo, with 95% intervals", xlim=(1940, 2026))
        axes.legend(loc="lower right", frameon=False)


def plot_lengths(lengths: Mapping[str, Sequence[int]], title: str, path: Path) -> None:
    """A mark for each game."""
    with drawing(path, height=1.2 + 0.35 * len(lengths)) as axes:
        for place, moves in enumerate(lengths.values()):
            axes.plot(moves, [-place] * len(moves), "o", color="C0", alpha=0.4)
        axes.set_yticks([-place for place in range(len(lengths))], list(lengths))
        axes.set(xlabel=title, xlim=(0, None))


def plot_matching(players: Mapping[str, NDArray[Any]], edges: Sequence[int], path: Path) -> None:
    with drawing(path, 9, 5.4) as axes:
        for order, (name, rows) in enumerate(players.items()):
            bands = by_band(rows, edges)
            points = [(index, found) for index, band in enumerate(bands.values()) if (found := figure(band, "top1"))]
            places, values, errors = (
                [x for x, _ in points],
                [100 * y.value for _, y in points],
                [100 * (y.error or 0) for _, y in points],
            )
            (line,) = axes.plot(places, values, "o-" if order < 10 else "s--", markersize=4, label=f" {name[-32:]}")
            low, high = (
                [value + sign * error for value, error in zip(values, errors, strict=True)] for sign in (-1, 1)
            )
            axes.fill_between(places, low, high, color=line.get_color(), alpha=0.3 / len(players) ** 0.7, linewidth=0)
            axes.set_xticks(range(len(bands)), list(bands), rotation=30 if len(bands) > 6 else 0)
        axes.set(xlabel="The mover's rating", ylabel="Moves matched (%), with 95% intervals")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
