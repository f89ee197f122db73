"""`kibitz move-match`, and the Maia paper's experiment, which is one."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kibitz.apps.cli.console import out, print_json, print_table, warn
from kibitz.apps.cli.parameters import Cluster, Concurrency, Depth, Json, Movetime, Nodes, Plot
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.errors import FormatError, SpecError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from kibitz.arena.entrants import Entrant
    from kibitz.formats.pgn.game import Game

app = typer.Typer()
experiments = typer.Typer(help="Repeat an experiment of the papers.", no_args_is_help=True)
app.add_typer(experiments, name="experiment")

Every = Annotated[int, typer.Option(min=1, metavar="N", help="Use only every Nth game.")]
_MEASURES = {"top1": ("Top-1 %", 100, 2), "top3": ("Top-3 %", 100, 2), "loss": ("Log-loss", 1, 3)}


def _measure(
    entrants: "list[Entrant]", file: Path, every: int, concurrency: int, cluster: str | None
) -> "dict[str, NDArray[Any]]":
    from kibitz.arena.move_matching import match_moves
    from kibitz.formats.pgn.reading import count_games, read_games
    from kibitz.parallel import Workers

    source = sys.stdin.buffer.read() if str(file) == "-" else file
    count_games(source, warn)  # so that each bad game is reported once

    def games() -> "Iterator[Game]":
        return islice(read_games(source, lambda _: None), 0, None, every)

    results = {}
    with Workers(concurrency, cluster) as workers, progress_bar("Matching") as show:
        for entrant in entrants:
            results[entrant.name] = match_moves(entrant, games, workers, partial(show, status=entrant.name))
            if not len(results[entrant.name]):
                raise FormatError(f"{file} has no position to match: the first ten plies of a game are skipped")
    return results


def _report(results: "dict[str, NDArray[Any]]", edges: Sequence[int], plot: Path | None, as_json: bool) -> None:
    from kibitz.arena.move_matching import figure, groups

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


@app.command("move-match")
def move_match(
    specs: Annotated[list[str], typer.Argument(help="One player or more.")],
    file: Annotated[Path, typer.Argument(help="People's games, in PGN.")],
    movetime: Movetime = None,
    depth: Depth = None,
    nodes: Nodes = None,
    bands: Annotated[str, typer.Option(help="The ratings at which bands begin.")] = "1100,1400,1700,2000",
    every: Every = 1,
    plot: Plot = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Measure how often players choose the moves that people chose. With no limit, a move gets one node."""
    if not re.fullmatch(r"\d{1,4}(\s*,\s*\d{1,4})*", bands.strip()):
        raise SpecError(f"--bands takes ratings between commas, not {bands!r}")
    with compile_progress():
        from kibitz.arena.entrants import Pace, enter

        entrants = enter(specs, Pace(None, movetime, depth, nodes or (None if movetime or depth else 1)))
        _report(
            _measure(entrants, file, every, concurrency, cluster),
            sorted(set(map(int, bands.split(",")))),
            plot,
            as_json,
        )


@experiments.command()
def maia(
    file: Annotated[Path, typer.Argument(help="People's games, in PGN.")],
    nets: Annotated[Path, typer.Option(help="The folder of maia-1100.pb.gz and the rest.")],
    stockfish: Annotated[str, typer.Option(help="The program.")] = "stockfish",
    depths: Annotated[
        list[int] | None, typer.Option("--depth", min=1, help="For Stockfish: 1, 5 and 9 unless given.")
    ] = None,
    every: Every = 1,
    plot: Plot = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """The Maia paper's table and figure: moves matched by rating, for Maia's nets, Stockfish and `human`."""
    files = {
        int(found[1]): each
        for each in sorted(nets.iterdir())
        if (found := re.fullmatch(r"maia-(\d+)\.pb(\.gz)?", each.name))
    }
    if not files:
        raise FormatError(f"{nets} holds no maia-RATING.pb.gz")
    specs = [f"lc0:{each},name=Maia {rating}" for rating, each in files.items()]
    specs += [f"uci:{stockfish},depth={depth},name=Stockfish depth {depth}" for depth in depths or (1, 5, 9)]
    with compile_progress():
        import numpy as np

        from kibitz.arena.entrants import Pace, enter

        results = _measure(
            enter(["human,style=Typical,name=human", *specs], Pace(nodes=1)), file, every, concurrency, cluster
        )
    ratings, parts = sorted(files), []
    for index, rating in enumerate(ratings):
        rows = results[f"Maia {rating}"]
        parts.append(rows[np.searchsorted(ratings[1:], rows["rating"], side="right") == index])
    _report(results | {"Maia of the mover's rating": np.concatenate(parts)}, range(1100, 2100, 200), plot, as_json)
