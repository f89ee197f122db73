"""Running move matching for a command, and showing its figures."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from numpy.typing import NDArray

from kibitz.apps.cli.console import out, print_json, print_table, warn
from kibitz.apps.cli.progress import progress_bar
from kibitz.apps.cli.reading import decoding
from kibitz.arena.entrants import Entrant
from kibitz.arena.move_matching import figure, groups, match_moves
from kibitz.errors import FormatError
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import count_games, read_games
from kibitz.formats.text import Decoding
from kibitz.formats.unpacking import rereadable
from kibitz.parallel import Workers

Every = Annotated[int, typer.Option(min=1, metavar="N", help="Use only every Nth game.")]
_MEASURES = {"top1": ("Top-1 %", 100, 2), "top3": ("Top-3 %", 100, 2), "loss": ("Log-loss", 1, 3)}


def measure(
    entrants: list[Entrant], file: Path, every: int, concurrency: int, cluster: str | None, encoding: str | None
) -> dict[str, NDArray[Any]]:
    source = rereadable(file)
    count_games(source, warn, decoding=decoding(encoding))  # so that each fault is reported once

    def games() -> Iterator[Game]:
        return islice(read_games(source, lambda _: None, decoding=Decoding(encoding, lambda _: None)), 0, None, every)

    results = {}
    with Workers(concurrency, cluster) as workers, progress_bar("Matching") as show:
        for entrant in entrants:
            results[entrant.name] = match_moves(entrant, games, workers, partial(show, status=entrant.name))
            if not len(results[entrant.name]):
                raise FormatError(f"{file} has no position to match: the first ten plies of a game are skipped")
    return results


def report(results: dict[str, NDArray[Any]], edges: Sequence[int], plot: Path | None, as_json: bool) -> None:
    tables = {
        name: {group: rows for group, rows in groups(found, edges).items() if len(rows)}
        for name, found in results.items()
    }
    if as_json:
        for name, table in tables.items():
            figures: dict[str, dict[str, Any]] = {
                group: {"positions": int(rows["positions"].sum())} for group, rows in table.items()
            }
            for group, rows in table.items():
                for column in _MEASURES:
                    found, key = figure(rows, column), column.replace("loss", "log_loss")
                    figures[group] |= {key: found and found.value, f"{key}_error": found and found.error}
            print_json({"player": name, **figures.pop("all"), "groups": figures})
    else:
        first = next(iter(tables.values()))
        for column, (title, factor, digits) in _MEASURES.items():
            lines = (
                [["positions", *(f"{rows['positions'].sum():,}" for rows in first.values())]]
                if column == "top1"
                else []
            )
            for name, table in tables.items():
                cells = [each for rows in table.values() if (each := figure(rows, column))]
                if len(cells) == len(first):
                    lines.append(
                        [
                            name,
                            *(
                                f"{factor * each.value:.{digits}f}"
                                + (f" +-{factor * each.error:.{digits}f}" if each.error is not None else "")
                                for each in cells
                            ),
                        ]
                    )
            if lines:
                print_table([title, *first], lines)
                out.print()
    if plot:
        from kibitz.arena.plots import plot_matching

        plot_matching(results, edges, plot)
