"""`kibitz train human`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.cli.parameters import Encoding, Force, GameFiles
from kibitz.apps.cli.progress import compile_progress
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.training import Threads, claim, follow, require_torch, resumed
from kibitz.formats.weights import SHIPPED
from kibitz.models.human.cases import gather

app = typer.Typer()


@app.command()
def human(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the weights go.")],
    positions: Annotated[int, typer.Option(min=1, help="To train on, over which the rate falls to zero.")] = 12_000_000,
    net: Annotated[Path | None, typer.Option(help="The NNUE for its features; by default the engine's.")] = None,
    start: Annotated[Path | None, typer.Option(help="Go on from these weights, in place of random ones.")] = None,
    rate: Annotated[float, typer.Option(min=0)] = 0.003,
    seed: int = 0,
    threads: Threads = 1,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Train the human model on rated games. The same command resumes."""
    checkpoint = claim(file, force, [*files, net, start])
    require_torch(threads)
    with compile_progress():
        from kibitz.training.human.trainer import Recipe, Trainer

        recipe, corpus = Recipe(positions, rate, seed=seed, start=start), gather(games_in(files, encoding))

        def trainer() -> Trainer:
            # A run keeps the NNUE that it began with, though the engine's may have changed since.
            usual = file if checkpoint.exists() and file.exists() else SHIPPED / "nnue.safetensors"
            return Trainer(corpus, recipe, net or usual, checkpoint)

        follow(resumed(trainer, force, checkpoint.unlink), positions, file)
    out.print(f"Wrote {file}. It plays as human,Weights={file}")
