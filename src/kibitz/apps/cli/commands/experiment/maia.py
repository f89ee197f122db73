"""`kibitz experiment maia`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.matching import Every, measure, report
from kibitz.apps.cli.parameters import Cluster, Concurrency, Encoding, Force, Json, Plot
from kibitz.apps.cli.progress import compile_progress
from kibitz.arena.experiments import maia as paper
from kibitz.files import check_output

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
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """The Maia paper's table and figure: moves matched by rating, for Maia's nets, Stockfish and `human`."""
    check_output(plot, force, [file])
    with compile_progress():
        results = paper.maia(
            nets,
            stockfish,
            depths or (1, 5, 9),
            lambda entrants: measure(entrants, file, every, concurrency, cluster, encoding),
        )
    report(results, paper.BANDS, plot, as_json)
