"""`kibitz train maia`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.cli.parameters import Encoding, Force, GameFiles
from kibitz.apps.cli.progress import compile_progress
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.training import Threads, claim, follow, require_torch, resumed
from kibitz.models.human.cases import gather

app = typer.Typer()


@app.command()
def maia(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the net goes, such as maia.pb.gz.")],
    rating: Annotated[int, typer.Option(min=0, help="Where the band begins.")] = 1500,
    span: Annotated[int, typer.Option(min=1, help="How wide the band is. Few games need a wide one.")] = 100,
    positions: Annotated[int, typer.Option(min=1, help="To train on, over which the rate falls to zero.")] = 2_000_000,
    blocks: Annotated[int, typer.Option(min=1, max=60)] = 6,
    width: Annotated[int, typer.Option(min=8, max=512)] = 64,
    seed: int = 0,
    threads: Threads = 1,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Train the Maia paper's net on one rating band, into a file that Lc0 loads. The same command resumes."""
    checkpoint = claim(file, force, [*files])
    require_torch(threads)
    with compile_progress():
        from kibitz.training.maia.trainer import Recipe, Trainer

        recipe = Recipe(rating, rating + span, positions, blocks, width, seed=seed)
        corpus = gather(games_in(files, encoding))
        follow(resumed(lambda: Trainer(corpus, recipe, checkpoint), force, checkpoint.unlink), positions, file)
    out.print(f"Wrote {file}. It plays as lc0:{file}")
