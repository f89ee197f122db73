"""`kibitz train zero`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kibitz.apps.cli.console import err, out
from kibitz.apps.cli.parameters import Cluster, Concurrency, Force
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.training import Threads, Width, require_torch, resumed
from kibitz.errors import SpecError
from kibitz.files import check_output
from kibitz.parallel import Workers

app = typer.Typer()


@app.command()
def zero(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Keeps the net, its games, snapshots and plots.")],
    preset: Annotated[
        Literal["laptop", "paper"], typer.Option(help="Gives every setting that is not given.")
    ] = "laptop",
    steps: Annotated[
        int | None, typer.Option(min=1, help="Batches to learn from. A later sitting may raise it.")
    ] = None,
    blocks: Annotated[int | None, typer.Option(min=0, max=40)] = None,
    width: Width = None,
    selection: Annotated[Literal["PUCT", "Gumbel"] | None, typer.Option(case_sensitive=False)] = None,
    simulations: Annotated[int | None, typer.Option(min=2, max=100_000, help="For a move.")] = None,
    resignation: Annotated[
        float | None, typer.Option(min=0, max=1, help="A game may end once both sides are so sure; 0 is never.")
    ] = None,
    wandering: Annotated[
        int | None, typer.Option(min=0, max=240, help="Up to so many first plies are drawn loosely, for variety.")
    ] = None,
    batch: Annotated[int | None, typer.Option(min=2, max=65_536)] = None,
    games_at_once: Annotated[int | None, typer.Option(min=1, max=4096, help="On a worker: the net's batch.")] = None,
    rating_games: Annotated[int | None, typer.Option(min=2, max=4096, help="Between two snapshots.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    start: Annotated[
        Path | None, typer.Option(help="Go on from this net, whose size is taken over. --blocks adds to it.")
    ] = None,
    threads: Threads = 1,
    force: Force = False,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Learn chess from its rules alone, by self-play. The same command resumes."""
    require_torch(threads)
    given: dict[str, Any] = {"steps": steps, "blocks": blocks, "width": width, "selection": selection, "seed": seed}
    given |= {"simulations": simulations, "batch": batch, "games_at_once": games_at_once, "rating_games": rating_games}
    given |= {"resignation": resignation, "wandering": wandering}
    with compile_progress():
        from kibitz.training.zero.recipe import PRESETS
        from kibitz.training.zero.trainer import CHECKPOINT, NET, Trainer, files_of_run, shape_of

        shape = shape_of(start) if start else {}
        recipe = replace(PRESETS[preset], **shape | {key: value for key, value in given.items() if value is not None})
        if shape and (recipe.width != shape["width"] or recipe.blocks < shape["blocks"]):
            raise SpecError(f"{start} has {shape['blocks']} blocks of width {shape['width']}: only blocks can be added")

        def forget() -> None:
            for path in files_of_run(folder):
                path.unlink()

        resumes = (folder / CHECKPOINT).exists()
        for path in (folder / NET, *files_of_run(folder)):
            check_output(path, force or resumes, [start])
        if not resumes:
            forget()
        trainer = resumed(lambda: Trainer(recipe, folder, start), force, forget)
        history = trainer.history
        err.print(
            f"Learning on the {trainer.device.type.upper()}, from step {history.step:,} and {history.games:,} games"
        )
        with Workers(concurrency, cluster) as workers, progress_bar("Learning") as show:
            for rated in trainer.train(workers):
                losses = (
                    ", policy loss {1:.3f}, value loss {2:.3f}".format(*history.losses[-1]) if history.losses else ""
                )
                show(history.step / recipe.steps, f"step {history.step:,}, {history.games:,} games{losses}")
                if rated:
                    snapshot, elo, error = history.ratings()[-1]
                    err.print(f"Step {snapshot.step:,}: {elo:+.0f} +-{error:.0f} Elo over the run's first net")
    file = folder / NET
    out.print(f"Wrote {file}, with its plots beside it. It plays as zero:{file}")
