"""`kibitz move-match`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.matching import Every, measure, report
from kibitz.apps.cli.parameters import Cluster, Concurrency, Depth, Encoding, Force, Json, Movetime, Nodes, Plot
from kibitz.apps.cli.progress import compile_progress
from kibitz.arena.entrants import Pace, enter
from kibitz.errors import SpecError
from kibitz.files import check_output

app = typer.Typer()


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
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Measure how often players choose the moves that people chose. With no limit, a move gets one node."""
    check_output(plot, force, [file])
    if not re.fullmatch(r"\d{1,4}(\s*,\s*\d{1,4})*", bands.strip()):
        raise SpecError(f"--bands takes ratings between commas, not {bands!r}")
    with compile_progress():
        entrants = enter(specs, Pace(None, movetime, depth, nodes or (None if movetime or depth else 1)))
        report(
            measure(entrants, file, every, concurrency, cluster, encoding),
            sorted(set(map(int, bands.split(",")))),
            plot,
            as_json,
        )
