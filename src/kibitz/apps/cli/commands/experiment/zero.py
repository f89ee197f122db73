"""`kibitz experiment alphazero` and `kibitz experiment leela`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_table
from kibitz.apps.cli.matching import Every, measure, report
from kibitz.apps.cli.parameters import Cluster, Concurrency, Encoding, Force, Json, Plot
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.arena.entrants import Pace, enter
from kibitz.arena.experiments import maia as paper
from kibitz.arena.experiments.alphazero import by_opening, equal_match, node_odds
from kibitz.files import check_output
from kibitz.parallel import Workers

app = typer.Typer()


@app.command()
def alphazero(
    spec: Annotated[str, typer.Argument(help="Such as zero:FILE.")] = "zero",
    stockfish: Annotated[str, typer.Option(help="The program.")] = "stockfish",
    games: Annotated[int, typer.Option(min=0, help="At equal time.")] = 100,
    movetime: Annotated[int, typer.Option(min=1, metavar="MS", help="For those.")] = 1000,
    level_games: Annotated[int, typer.Option(min=0, help="At each node limit that is tried for Stockfish.")] = 40,
    opening_games: Annotated[int, typer.Option(min=0, help="In each of the paper's openings, at that limit.")] = 20,
    nodes: Annotated[int, typer.Option(min=1, help="For `zero` in those two.")] = 800,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """The AlphaZero paper's match with Stockfish, the limit on its nodes that makes it even, and that by opening."""
    with compile_progress():
        specs = f"{spec},name=zero", f"uci:{stockfish},name=Stockfish"
        with Workers(concurrency, cluster) as workers, progress_bar("Playing") as show:
            if games:
                own, rival = enter(specs, Pace(movetime=movetime))
                for table in equal_match(own, rival, games, workers, show):
                    print_table(table.header, table.rows)
                    out.print()
            if level_games:
                own, rival = enter(specs, Pace(nodes=nodes))
                table, level = node_odds(own, rival, level_games, workers, show)
                print_table(table.header, table.rows)
                verdict = f"level with Stockfish at about {level:,.0f} nodes" if level else "level at no limit tried"
                out.print(f"At {nodes:,} nodes, zero is {verdict}")
                if level and opening_games:
                    even = replace(rival, pace=Pace(nodes=round(level)))
                    table = by_opening(own, even, opening_games, workers, show)
                    out.print()
                    print_table(table.header, table.rows)


@app.command()
def leela(
    folder: Annotated[Path, typer.Argument(help="Of a run of `kibitz train zero`.")],
    file: Annotated[Path, typer.Argument(help="People's games, in PGN.")],
    nodes: Annotated[int, typer.Option(min=1)] = 1,
    every: Every = 1,
    plot: Plot = None,
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """The Maia paper's test of Leela, on `zero`: moves matched by rating, early, midway and late in its training."""
    check_output(plot, force, [file])
    with compile_progress():
        results = paper.leela(
            folder, nodes, lambda entrants: measure(entrants, file, every, concurrency, cluster, encoding)
        )
    report(results, paper.BANDS, plot, as_json)
