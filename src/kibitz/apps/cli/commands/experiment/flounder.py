"""`kibitz experiment flounder`."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_table, warn
from kibitz.apps.cli.parameters import Cluster, Concurrency
from kibitz.apps.cli.progress import compile_progress, progress_bar

app = typer.Typer()
THEMES = 13


def _part(theme: str) -> str:
    """A part of the suite is known by its first word, since the rest of its name varies from line to line."""
    return theme.partition(" ")[0]


@app.command()
def flounder(
    sts: Annotated[Path | None, typer.Argument(help="The Strategic Test Suite. Without it, only games.")] = None,
    stockfish: Annotated[str, typer.Option(help="The program.")] = "stockfish",
    sunfish: Annotated[str, typer.Option(help="The program, from `pip install sunfish`.")] = "sunfish-uci",
    pretrained: Annotated[Path | None, typer.Option(help="Also play these weights, from `--batches 0`.")] = None,
    movetime: Annotated[int, typer.Option(min=1, metavar="MS", help="For a position of the suite.")] = 500,
    games: Annotated[int, typer.Option(min=0)] = 30,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """The poster's two tables: positions solved in 13 themes, and moves survived against Stockfish."""
    with compile_progress():
        from kibitz.arena.entrants import Pace, enter
        from kibitz.arena.series import mean_text, play_series, random_starts
        from kibitz.arena.suite import run_suite, theme_of
        from kibitz.formats.epd import read_epd
        from kibitz.parallel import Workers

        records = list(read_epd(sts, warn)) if sts else []
        themes, solved = dict[str, str](), {}
        for record in records:
            themes.setdefault(_part(theme_of(record)), theme_of(record))
        themes = dict(islice(themes.items(), THEMES))
        records = [record for record in records if _part(theme_of(record)) in themes]
        solvers = (
            f"uci:{stockfish},name=Stockfish",
            f"uci:{sunfish},name=Sunfish",
            "flounder,Evaluation=Tables,name=Flounder",
        )
        pupils = ["random", *[f"flounder,EvalFile={pretrained},name=pretrained"] * bool(pretrained), "flounder"]
        with Workers(concurrency, cluster) as workers, progress_bar("Measuring") as show:
            for entrant in enter(solvers if records else [], Pace(movetime=movetime)):
                solved[entrant.name] = Counter[str]()
                for number, answer in enumerate(run_suite(entrant, records, workers)):
                    solved[entrant.name][_part(answer.theme)] += answer.solved
                    show(number / len(records), entrant.name)
            teacher, *entrants = enter([f"uci:{stockfish}", *pupils], Pace(nodes=20_000))
            lasted = {
                each.name: list(play_series(each, teacher, random_starts(games, 2, 1), workers)) for each in entrants
            }
    if solved:
        rows = [[theme, *(counts[part] for counts in solved.values())] for part, theme in themes.items()]
        print_table(["Theme", *solved], [*rows, ["All", *(counts.total() for counts in solved.values())]])
        out.print()
    lost = {
        name: [game.moves for game in played if game.points == (game.black == name)] for name, played in lasted.items()
    }
    print_table(
        ["Player", "Games lost", "Moves to mate"],
        ([name, len(moves), mean_text(moves)] for name, moves in lost.items()),
    )
