"""`kibitz train puzzles`, `puzzle-rating` and `puzzle-labels`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli import console
from kibitz.apps.cli.parameters import Cluster, Concurrency, Encoding, Force, Json
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import decoding
from kibitz.files import check_output
from kibitz.formats.puzzles import read_puzzles
from kibitz.parallel import Journal, Workers
from kibitz.training.puzzles import calibration, recipe
from kibitz.training.puzzles.prospecting import BEGINNERS

app = typer.Typer()


@app.command()
def puzzles(
    journal: Annotated[Path, typer.Argument(dir_okay=False, help="Keeps the searches. The same command resumes.")],
    out: Annotated[Path, typer.Option(help="The puzzles, in Lichess's columns; a .gz is compressed.")],
    games: Annotated[int, typer.Option(min=1, max=10**8)] = 5000,
    beginners: Annotated[int, typer.Option(min=0, max=10**8, help="Further games, for easy puzzles.")] = 0,
    seed: Annotated[int, typer.Option(min=0, max=10**9, help="Of the first game.")] = 1000,
    nodes: Annotated[int, typer.Option(min=1000, help="For each step that is confirmed.")] = recipe.CONFIRM,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    force: Force = False,
) -> None:
    """Mine puzzles from games of the human model against itself."""
    check_output(out, force, [journal])
    seeds = [*range(seed, seed + games), *range(BEGINNERS + seed, BEGINNERS + seed + beginners)]
    with (
        compile_progress(),
        Journal(journal, {"kind": "puzzles", "nodes": nodes}) as kept,
        progress_bar("Mining") as show,
    ):
        with Workers(concurrency, cluster) as workers:
            recipe.mine(kept, workers, seeds, nodes, show)
        found = list(recipe.labelled_puzzles(kept, seeds, show))
    recipe.save(out, found)
    console.err.print(f"Wrote {len(found):,} puzzles to {out}")


@app.command("puzzle-rating")
def puzzle_rating(
    files: Annotated[list[Path], typer.Argument(help="Rated puzzles, in Lichess's columns.")],
    out: Annotated[Path, typer.Option(help="The weights.")],
    force: Force = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Fit the rating of puzzles to the human model, and test it on a fifth that is left out."""
    check_output(out, force, files)
    with compile_progress(), progress_bar("Fitting") as show:
        read = {file.name: list(read_puzzles(file, console.warn, decoding=decoding(encoding))) for file in files}
        fitted, tests = calibration.calibrate(read, show)
    calibration.save(out, fitted, tests)
    if as_json:
        for name, each in tests.items():
            console.print_json({"file": name, **asdict(each)})
    else:
        rows = (
            [name, each.puzzles, f"{each.correlation:.3f} ({each.low:.3f} to {each.high:.3f})", round(each.error)]
            for name, each in tests.items()
        )
        console.print_table(["Left out of", "Puzzles", "Correlation", "Error"], rows)


@app.command("puzzle-labels")
def puzzle_labels(
    file: Annotated[Path, typer.Argument(help="From `kibitz train puzzles`.")],
    out: Annotated[Path, typer.Option(help="The same puzzles; a .gz is compressed.")],
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Rate mined puzzles and name their motifs again, with no search."""
    check_output(out, force, [file])
    with compile_progress(), progress_bar("Labelling") as show:
        recipe.save(out, recipe.relabelled(list(read_puzzles(file, console.warn, decoding=decoding(encoding))), show))
