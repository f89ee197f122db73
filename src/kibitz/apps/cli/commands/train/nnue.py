"""`kibitz train nnue` and `kibitz train classical`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kibitz.apps.cli.console import err, out
from kibitz.apps.cli.parameters import Cluster, Concurrency
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import games_in
from kibitz.errors import FormatError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from kibitz.evaluation.evaluator import Evaluation

app = typer.Typer()

Folder = Annotated[Path, typer.Argument(help="Keeps the self-play data, all of which is trained on.", file_okay=False)]
Positions = Annotated[int, typer.Option(min=0, help="Self-play positions to have from this teacher; 0 plays none.")]
Teacher = Annotated[str, typer.Option(help="Who plays and scores: engine, classical, or the file of a net.")]
Nodes = Annotated[int, typer.Option(min=1, help="Nodes a move, after which no new depth is begun.")]
Games = Annotated[list[Path] | None, typer.Option(help="Also learn from the games in this PGN file. May be repeated.")]
Out = Annotated[Path | None, typer.Option("--out", help="By default, a file in the folder.", dir_okay=False)]


def _net(name: str) -> "Evaluation":
    from kibitz.evaluation.nnue import load_net

    return load_net(None if name == "engine" else Path(name))


def _evaluation(teacher: str) -> "Evaluation":
    from kibitz.evaluation.classical import load_terms

    return load_terms() if teacher == "classical" else _net(teacher)


def _self_play(
    folder: Path, teacher: str, nodes: int, positions: int, seed: int, concurrency: int, cluster: str | None
) -> None:
    from kibitz.parallel import Workers
    from kibitz.training.nnue.selfplay import generate

    if positions:
        with Workers(concurrency, cluster) as workers, progress_bar("Self-play") as show:
            for done in generate(folder, _evaluation(teacher), nodes, positions, seed, workers):
                show(done / positions, f"{done:,} positions")


def _samples(folder: Path, games: list[Path] | None, teacher: str) -> "NDArray[Any]":
    from kibitz.training.nnue.replay import replay
    from kibitz.training.nnue.samples import SUFFIX, read_samples

    replayed = replay(games_in(games), _evaluation(teacher)) if games else bytearray()
    samples = read_samples(sorted(folder.glob(f"*{SUFFIX}")), replayed)
    if not len(samples):
        raise FormatError(f"{folder} holds no self-play data: give --positions or --games")
    return samples


@app.command()
def nnue(
    folder: Folder,
    positions: Positions = 2_000_000,
    teacher: Teacher = "engine",
    nodes: Nodes = 1000,
    games: Games = None,
    width: Annotated[int, typer.Option(min=32, max=2048, help="A multiple of 32.")] = 256,
    start: Annotated[str | None, typer.Option(help="Go on from `engine` or a net's file, and keep its width.")] = None,
    epochs: Annotated[int, typer.Option(min=0, help="0 only plays.")] = 10,
    result_share: Annotated[float, typer.Option(min=0, max=1, help="The weight of results beside scores.")] = 0.2,
    file: Out = None,
    seed: int = 0,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Play self-play games, train the engine's net on them, and export it. The same command resumes."""
    with compile_progress():
        from kibitz.native.floats import LANES
        from kibitz.training.nnue.trainer import Recipe, Trainer

        if width % LANES:
            raise typer.BadParameter(f"must be a multiple of {LANES}", param_hint="--width")
        first = _net(start) if start else None
        _self_play(folder, teacher, nodes, positions, seed, concurrency, cluster)
        if not epochs:
            return
        trainer = Trainer(
            _samples(folder, games, teacher),
            Recipe(width, epochs, result_share, seed),
            folder / "checkpoint.safetensors",
            first,
        )
        with progress_bar("Training") as show:
            while trainer.epoch < epochs:
                for done in trainer.train_epoch():
                    show(done, f"epoch {trainer.epoch + 1}")
                err.print(f"Epoch {trainer.epoch}: validation loss {trainer.validation_loss():.6f}")
    file = file or folder / "nnue.safetensors"
    trainer.export(file)
    out.print(f"Wrote {file}. It plays as engine,EvalFile={file}")


@app.command()
def classical(
    folder: Folder,
    positions: Positions = 2_000_000,
    teacher: Teacher = "engine",
    nodes: Nodes = 1000,
    games: Games = None,
    file: Out = None,
    seed: int = 0,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Tune the handcrafted evaluation on the results of games."""
    with compile_progress():
        from kibitz.training.nnue.tuning import tune

        _self_play(folder, teacher, nodes, positions, seed, concurrency, cluster)
        file = file or folder / "classical.safetensors"
        with progress_bar("Tuning") as show:
            loss = tune(_samples(folder, games, teacher), file, show, seed)
    out.print(f"Wrote {file}, with a mean squared error of {loss:.5f}. It plays as classical,EvalFile={file}")
