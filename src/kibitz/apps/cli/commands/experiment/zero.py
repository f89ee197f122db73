"""`kibitz experiment alphazero` and `kibitz experiment leela`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_table
from kibitz.apps.cli.matching import Every, measure, report
from kibitz.apps.cli.parameters import Cluster, Concurrency, Json, Plot
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.errors import FormatError

app = typer.Typer()
OPENING_PLIES = 2
"""Played at random, or the games would all be alike."""


@app.command()
def alphazero(
    spec: Annotated[str, typer.Argument(help="Such as zero:FILE.")] = "zero",
    stockfish: Annotated[str, typer.Option(help="The program.")] = "stockfish",
    games: Annotated[int, typer.Option(min=0, help="At equal time.")] = 100,
    movetime: Annotated[int, typer.Option(min=1, metavar="MS", help="For those.")] = 1000,
    level_games: Annotated[int, typer.Option(min=0, help="At each node limit that is tried for Stockfish.")] = 40,
    nodes: Annotated[int, typer.Option(min=1, help="For `zero` in those.")] = 800,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """The AlphaZero paper's match with Stockfish, then the limit on Stockfish's nodes at which the two are level."""
    with compile_progress():
        from kibitz.arena.entrants import Entrant, Pace, enter
        from kibitz.arena.handicap import level_limit, positions_a_second
        from kibitz.arena.series import play_series, random_starts
        from kibitz.arena.statistics import Estimate, estimate
        from kibitz.parallel import Workers

        def pair(own: Pace, other: Pace) -> list[Entrant]:
            return [*enter([f"{spec},name=zero"], own), *enter([f"uci:{stockfish},name=Stockfish"], other)]

        with Workers(concurrency, cluster) as workers, progress_bar("Playing") as show:

            def play(entrants: list[Entrant], count: int) -> Counter[tuple[str, float]]:
                """Games by `zero`'s colour and points."""
                results = Counter[tuple[str, float]]()
                for game in play_series(entrants[0], entrants[1], random_starts(count, OPENING_PLIES, 1), workers):
                    results[("White", game.points) if game.white == "zero" else ("Black", 1 - game.points)] += 1
                    show(results.total() / count, f"Stockfish at {entrants[1].pace.nodes or 'unlimited'} nodes")
                return results

            def at_limit(limit: int) -> Estimate:
                results = play(pair(Pace(nodes=nodes), Pace(nodes=limit)), level_games)
                counts = [results["White", points / 4] + results["Black", points / 4] for points in range(5)]
                found = estimate(counts)
                out.print(
                    f"Against Stockfish at {limit:,} nodes: +{counts[4]} ={counts[2]} -{counts[0]}, "
                    f"{found.elo:+.0f} +-{found.error:.0f} Elo"
                )
                return found

            if games:
                equals = pair(Pace(movetime=movetime), Pace(movetime=movetime))
                results = play(equals, games)
                rows = [[colour, *(results[colour, points] for points in (1, 0.5, 0))] for colour in ("White", "Black")]
                print_table(["zero as", "Wins", "Draws", "Losses"], rows)
                for each in equals:
                    out.print(f"{each.name} searches {positions_a_second(each):,.0f} positions a second")
            if level_games:
                level = level_limit(at_limit)
                verdict = f"level with Stockfish at about {level:,.0f} nodes" if level else "level at no limit tried"
                out.print(f"At {nodes:,} nodes, zero is {verdict}")


@app.command()
def leela(
    folder: Annotated[Path, typer.Argument(help="Of a run of `kibitz train zero`.")],
    file: Annotated[Path, typer.Argument(help="People's games, in PGN.")],
    nodes: Annotated[int, typer.Option(min=1)] = 1,
    every: Every = 1,
    plot: Plot = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """The Maia paper's test of Leela, on `zero`: moves matched by rating, early, midway and late in its training."""
    steps = {int(path.stem): path for path in folder.glob("snapshots/*.safetensors") if path.stem.isdecimal()}
    if not steps:
        raise FormatError(f"{folder} holds no snapshots: it is not the folder of `kibitz train zero`")
    nearest = dict.fromkeys(min(steps, key=lambda step: abs(step - share * max(steps))) for share in (0.05, 0.4, 1))
    with compile_progress():
        from kibitz.arena.entrants import Pace, enter

        entrants = enter([f"zero:{steps[step]},name=zero at step {step}" for step in nearest], Pace(nodes=nodes))
        results = measure(entrants, file, every, concurrency, cluster)
    report(results, range(1100, 2100, 200), plot, as_json)
