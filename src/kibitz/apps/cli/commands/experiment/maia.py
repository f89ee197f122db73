"""`kibitz experiment maia`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.matching import Every, measure, report
from kibitz.apps.cli.parameters import Cluster, Concurrency, Json, Plot
from kibitz.apps.cli.progress import compile_progress
from kibitz.errors import FormatError

app = typer.Typer()


@app.command()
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

        results = measure(
            enter(["human,style=Typical,name=human", *specs], Pace(nodes=1)), file, every, concurrency, cluster
        )
    ratings, parts = sorted(files), []
    for index, rating in enumerate(ratings):
        rows = results[f"Maia {rating}"]
        parts.append(rows[np.searchsorted(ratings[1:], rows["rating"], side="right") == index])
    report(results | {"Maia of the mover's rating": np.concatenate(parts)}, range(1100, 2100, 200), plot, as_json)
