"""`kibitz train nnue` and `kibitz train classical`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from numpy.typing import NDArray

from kibitz.apps.cli.console import err, out
from kibitz.apps.cli.parameters import Cluster, Concurrency, Encoding, Force
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.training import resumed
from kibitz.errors import FormatError
from kibitz.evaluation.classical import load_terms
from kibitz.evaluation.evaluator import Evaluation
from kibitz.evaluation.nnue import MAX_WIDTH, load_net
from kibitz.evaluation.stockfish import evaluate_stockfish
from kibitz.files import check_output
from kibitz.parallel import Workers
from kibitz.training.nnue.distilling import Course, Distiller
from kibitz.training.nnue.lessons import Games
from kibitz.training.nnue.replay import replay
from kibitz.training.nnue.runs import RATE, is_own_output
from kibitz.training.nnue.samples import SUFFIX, read_samples
from kibitz.training.nnue.selfplay import generate
from kibitz.training.nnue.trainer import Recipe, Trainer
from kibitz.training.nnue.tuning import tune

app = typer.Typer()

Folder = Annotated[
    Path,
    typer.Argument(help="Keeps the checkpoint, and self-play data that is all trained on.", file_okay=False),
]
Positions = Annotated[int, typer.Option(min=0, help="Positions to have from this teacher; 0 plays none.")]
Teacher = Annotated[str, typer.Option(help="Who scores: engine, classical, our net's file, or Stockfish's .nnue.")]
Nodes = Annotated[int, typer.Option(min=1, help="Nodes a move, after which no new depth is begun.")]
Files = Annotated[list[Path] | None, typer.Option(help="Also learn from the games in this PGN file. May be repeated.")]
Out = Annotated[Path | None, typer.Option("--out", help="By default, a file in the folder.", dir_okay=False)]


def _file_of(name: str | None) -> Path | None:
    return None if name in (None, "engine", "classical") else Path(str(name))


def _evaluation(name: str) -> Evaluation:
    return load_terms() if name == "classical" else load_net(_file_of(name))


def _self_play(
    folder: Path, teacher: Evaluation, nodes: int, positions: int, seed: int, concurrency: int, cluster: str | None
) -> None:
    if positions:
        with Workers(concurrency, cluster) as workers, progress_bar("Self-play") as show:
            for done in generate(folder, teacher, nodes, positions, seed, workers):
                show(done / positions, f"{done:,} positions")


def _samples(folder: Path, games: list[Path] | None, encoding: str | None, teacher: Evaluation) -> NDArray[Any]:
    replayed = replay(games_in(games, encoding), teacher) if games else bytearray()
    samples = read_samples(sorted(folder.glob(f"*{SUFFIX}")), replayed)
    if not len(samples):
        raise FormatError(f"{folder} holds no self-play data: give --positions or --games")
    return samples


def _train(trainer: Trainer, epochs: int) -> Trainer:
    with progress_bar("Training") as show:
        while trainer.epoch < epochs:
            for done in trainer.train_epoch():
                show(done, f"epoch {trainer.epoch + 1}")
            err.print(f"Epoch {trainer.epoch}: validation loss {trainer.validation_loss():.6f}")
    return trainer


def _distil(distiller: Distiller, positions: int) -> Distiller:
    with progress_bar("Training") as show:
        while distiller.seen < positions:
            for seen in distiller.train_round():
                show(seen / positions, f"{seen:,} positions, {distiller.waiting:,} in the pool")
            err.print(f"{distiller.seen:,} positions: loss {distiller.loss:.6f}")
    return distiller


@app.command()
def nnue(
    folder: Folder,
    positions: Positions = 2_000_000,
    teacher: Teacher = "engine",
    nodes: Nodes = 1000,
    games: Files = None,
    width: Annotated[
        int | None, typer.Option(min=32, max=MAX_WIDTH, help="Rounded up to 64s. By default --start's, or 256.")
    ] = None,
    start: Annotated[str | None, typer.Option(help="Go on from `engine` or a net's file, perhaps widened.")] = None,
    epochs: Annotated[int, typer.Option(min=0, help="Over self-play and games; 0 only plays.")] = 10,
    result_share: Annotated[float, typer.Option(min=0, max=1, help="The weight of results beside scores.")] = 0.2,
    rate: Annotated[float, typer.Option(min=0, max=0.1, help="The learning rate, which falls to 0.")] = RATE,
    pool: Annotated[
        int, typer.Option(min=1_000_000, help="Streamed positions to shuffle, at 32 bytes each.")
    ] = Course.pool,
    file: Out = None,
    seed: int = 0,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Train the engine's net on self-play, or on a stream that a .nnue scores. The same command resumes."""
    file, checkpoint = file or folder / "nnue.safetensors", folder / "checkpoint.safetensors"
    if epochs:
        inputs = [*(games or ()), _file_of(teacher), _file_of(start), checkpoint]
        check_output(file, force or (file.is_file() and is_own_output(file, checkpoint)), inputs)
    with compile_progress():
        first, scorer = load_net(_file_of(start)) if start else None, _evaluation(teacher)
        width = max(width or 0, first.width) if first else width or Recipe.width
        if is_streamed := scorer.function is evaluate_stockfish:
            if cluster or not (positions and epochs):
                raise typer.BadParameter("a .nnue teacher needs --positions, and streams them on this computer alone")
            people = Games(games_in(games or (), encoding))
        else:
            _self_play(folder, scorer, nodes, positions, seed, concurrency, cluster)
            if not epochs:
                return
            samples = _samples(folder, games, encoding, scorer)
        if is_streamed:
            course = Course(positions, width, seed, rate, pool)
            distiller = partial(Distiller, scorer, people, course, checkpoint, first, concurrency)
            _distil(resumed(distiller, force, checkpoint.unlink), positions).export(file)
        else:
            recipe = Recipe(width, epochs, result_share, seed, rate)
            trainer = partial(Trainer, samples, recipe, checkpoint, first, concurrency)
            _train(resumed(trainer, force, checkpoint.unlink), epochs).export(file)
    out.print(f"Wrote {file}. It plays as engine,EvalFile={file}")


@app.command()
def classical(
    folder: Folder,
    positions: Positions = 2_000_000,
    teacher: Teacher = "engine",
    nodes: Nodes = 1000,
    games: Files = None,
    file: Out = None,
    seed: int = 0,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Tune the handcrafted evaluation on the results of games."""
    file = file or folder / "classical.safetensors"
    check_output(file, force, [*(games or ()), _file_of(teacher)])
    with compile_progress():
        scorer = _evaluation(teacher)
        _self_play(folder, scorer, nodes, positions, seed, concurrency, cluster)
        with progress_bar("Tuning") as show:
            loss = tune(_samples(folder, games, encoding, scorer), file, show, seed)
    out.print(f"Wrote {file}, with a mean squared error of {loss:.5f}. It plays as classical,EvalFile={file}")
