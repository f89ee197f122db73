"""`kibitz suite`."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, print_table, warn
from kibitz.apps.cli.parameters import Cluster, Concurrency, Depth, Encoding, Json, Movetime, Nodes, Spec
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import decoding
from kibitz.arena.entrants import Pace, enter
from kibitz.arena.suite import Answer, is_question, run_suite
from kibitz.errors import FormatError
from kibitz.formats.epd import read_epd
from kibitz.parallel import Workers

app = typer.Typer()
MOST_THEMES = 50
"""With more, each position has a name of its own rather than a theme."""


def _totals(answers: list[Answer]) -> dict[str, int]:
    solved, points, most = (sum(getattr(each, name) for each in answers) for name in ("solved", "points", "most"))
    return {"positions": len(answers), "solved": solved, "points": points, "most": most}


@app.command()
def suite(
    spec: Spec,
    file: Annotated[Path, typer.Argument(help="EPD with bm, am, dm, or points in c0.")],
    movetime: Movetime = None,
    depth: Depth = None,
    nodes: Nodes = None,
    first: Annotated[int | None, typer.Option(min=1, help="Only this many positions.")] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List the positions that were not solved.")] = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Run a test suite. With no limit, a position gets a second."""
    with compile_progress():
        (entrant,) = enter([spec], Pace(None, movetime or (None if depth or nodes else 1000), depth, nodes))
        records = list(read_epd(file, warn, decoding=decoding(encoding)))
        asked = list(filter(is_question, records))
    if not asked:
        raise FormatError(f"{file} holds no position with bm, am, dm or points")
    if len(asked) < len(records):
        warn(f"{len(records) - len(asked)} positions ask nothing, and are left out")
    asked, answers, themes = asked[:first], [], defaultdict(list)
    with Workers(concurrency, cluster) as workers, progress_bar("Solving") as show:
        for answer in run_suite(entrant, asked, workers):
            answers.append(answer)
            themes[answer.theme].append(answer)
            show(len(answers) / len(asked), f"{len(answers)}/{len(asked)}")
    order = sorted(themes, key=lambda theme: re.sub(r"\d+", lambda digits: digits[0].zfill(9), theme))
    by_theme = {theme: _totals(themes[theme]) for theme in order} if 1 < len(themes) <= MOST_THEMES else {}
    missed = {each.name: each.move for each in answers if not each.solved} if misses else {}
    if as_json:
        return print_json(
            {"player": entrant.name, **_totals(answers), "themes": by_theme} | ({"misses": missed} if misses else {})
        )
    for name, move in missed.items():
        out.print(f"{name}: {move}")
    rows = ([theme, *totals.values()] for theme, totals in {**by_theme, "All": _totals(answers)}.items())
    return print_table(["Theme", "Positions", "Solved", "Points", "Out of"], rows)
