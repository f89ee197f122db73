"""`kibitz experiment flounder`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_table, warn
from kibitz.apps.cli.parameters import Cluster, Concurrency, Encoding
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import decoding
from kibitz.arena.entrants import Pace, enter
from kibitz.arena.experiments.flounder import solved_by_theme, survival
from kibitz.formats.epd import read_epd
from kibitz.parallel import Workers

app = typer.Typer()


@app.command()
def flounder(
    sts: Annotated[Path | None, typer.Argument(help="The Strategic Test Suite. Without it, only games.")] = None,
    stockfish: Annotated[str, typer.Option(help="The program.")] = "stockfish",
    sunfish: Annotated[str, typer.Option(help="The program, from `pip install sunfish`.")] = "sunfish-uci",
    pretrained: Annotated[Path | None, typer.Option(help="Also play these weights, from `--batches 0`.")] = None,
    movetime: Annotated[int, typer.Option(min=1, metavar="MS", help="For a position of the suite.")] = 500,
    games: Annotated[int, typer.Option(min=0)] = 30,
    nodes: Annotated[int, typer.Option(min=1, help="For a move of those games, by both sides.")] = 20_000,
    seed: Annotated[int, typer.Option(min=0, help="Draws the first two plies of those games.")] = 1,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """The poster's two tables: positions solved in 13 themes, and moves survived against Stockfish."""
    with compile_progress():
        records = list(read_epd(sts, warn, decoding=decoding(encoding))) if sts else []
        solvers = (
            f"uci:{stockfish},name=Stockfish",
            f"uci:{sunfish},name=Sunfish",
            "flounder,Evaluation=Tables,name=Flounder",
        )
        pupils = ["random", *[f"flounder,EvalFile={pretrained},name=pretrained"] * bool(pretrained), "flounder"]
        with Workers(concurrency, cluster) as workers, progress_bar("Measuring") as show:
            if records:
                table = solved_by_theme(enter(solvers, Pace(movetime=movetime)), records, workers, show)
                print_table(table.header, table.rows)
                out.print()
            teacher, *entrants = enter([f"uci:{stockfish}", *pupils], Pace(nodes=nodes))
            table = survival(entrants, teacher, games, seed, workers, show)
    print_table(table.header, table.rows)
