"""`kibitz train cnn`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kibitz.apps.cli.console import err, out
from kibitz.apps.cli.parameters import Encoding, Force, GameFiles, Plot
from kibitz.apps.cli.progress import compile_progress
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.training import Threads, Width, claim, follow, require_torch, resumed
from kibitz.files import check_output
from kibitz.models.human.cases import gather

app = typer.Typer()


@app.command()
def cnn(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the weights go.")],
    moves: Annotated[int, typer.Option(min=1, help="To learn from: those of the highest-rated players.")] = 500_000,
    mates: Annotated[int, typer.Option(min=0, help="Games that end in mate, to learn their last moves too.")] = 0,
    epochs: Annotated[int, typer.Option(min=1)] = 4,
    loss: Literal["cross-entropy", "essay"] = "cross-entropy",
    width: Width = 32,
    plot: Plot = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    threads: Threads = 1,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Teach a convolutional net the strongest players' moves, and plot its loss by epoch. The same command resumes."""
    checkpoint, beside = claim(file, force, [*files]), Path(f"{file}.png")
    plot = plot or beside
    check_output(plot, force or (plot == beside and checkpoint.exists()), [*files, file])
    require_torch(threads)
    with compile_progress():
        from kibitz.training.cnn.trainer import Recipe, Trainer

        recipe = Recipe(moves, mates, epochs, loss, width or Recipe.width, seed=seed)
        corpus = gather(games_in(files, encoding))
        trainer = resumed(lambda: Trainer(corpus, recipe, checkpoint), force, checkpoint.unlink)
        err.print(f"Learning from players rated {trainer.least_rating} or more")
        follow(trainer, trainer.positions, file)
    trainer.plot(plot)
    out.print(f"Wrote {file} and {plot}. It plays as cnn:{file}")
