"""`kibitz train human`, `kibitz train outlook` and `kibitz train dial`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import err, out
from kibitz.apps.cli.parameters import Concurrency, Encoding, Force, GameFiles
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.training import Threads, claim, follow, require_torch, resumed
from kibitz.arena.entrants import Pace, enter
from kibitz.files import check_output
from kibitz.formats.weights import SHIPPED
from kibitz.models.human.cases import gather
from kibitz.models.human.model import HumanModel
from kibitz.parallel import Workers
from kibitz.training.human.blundering import survey
from kibitz.training.human.dial import RUNGS, Anchor, Calibration

app = typer.Typer()
MostGames = Annotated[int | None, typer.Option(min=1, help="Leave out the moves of accounts with more.")]
Weights = Annotated[Path | None, typer.Option(help="From `train human`; by default the shipped ones.")]


@app.command()
def human(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the weights go.")],
    positions: Annotated[int, typer.Option(min=1, help="To train on, over which the rate falls to zero.")] = 12_000_000,
    net: Annotated[
        Path | None, typer.Option(help="The NNUE for its features; by default --start's, or the engine's.")
    ] = None,
    start: Annotated[Path | None, typer.Option(help="Go on from these weights, in place of random ones.")] = None,
    teacher: Annotated[Path | None, typer.Option(file_okay=False, help="Also learn from the Maia nets here.")] = None,
    most_games: MostGames = None,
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

        recipe = Recipe(positions, rate, seed=seed, start=start, teacher=teacher, most_games=most_games)
        corpus = gather(games_in(files, encoding))

        def trainer() -> Trainer:
            # A run keeps the NNUE that it began with, though the engine's may have changed since.
            usual = file if checkpoint.exists() and file.exists() else start or SHIPPED / "nnue.safetensors"
            return Trainer(corpus, recipe, net or usual, checkpoint)

        follow(resumed(trainer, force, checkpoint.unlink), positions, file)
    out.print(f"Wrote {file}. It plays as human,Weights={file}")


@app.command()
def outlook(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the finished weights go.")],
    weights: Weights = None,
    positions: Annotated[int, typer.Option(min=4, max=10**7, help="Each takes 700 bytes of memory.")] = 1_000_000,
    most_games: MostGames = None,
    seed: Annotated[int, typer.Option(min=0, max=10**9)] = 0,
    threads: Threads = 1,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Finish the human model's forecasts of blunders and thinking time, on games with evaluations and clocks."""
    weights = weights or SHIPPED / "human.safetensors"
    check_output(file, force, [*files, weights])
    require_torch(threads)
    with compile_progress():
        from kibitz.training.human.outlook import Finisher

        finisher = Finisher(weights, gather(games_in(files, encoding)), positions, most_games, seed)
        for stage, work in (("Running the model", finisher.observe), ("Training", finisher.learn)):
            with progress_bar(stage) as show:
                for done in work():
                    show(done, "")
        finisher.write(file)
    out.print(f"Wrote {file}. It plays as human,Weights={file}")


@app.command()
def dial(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the weights go, with their new dial.")],
    anchor: Annotated[str, typer.Option(help="A player whose ratings are known, such as lc0:maia-1500.pb.gz.")],
    blitz: Annotated[int, typer.Option(min=RUNGS[0], max=RUNGS[-1], help="The anchor's rating.")] = 1498,
    rapid: Annotated[int, typer.Option(min=RUNGS[0], max=RUNGS[-1], help="The anchor's rating.")] = 1649,
    weights: Weights = None,
    games: Annotated[int, typer.Option(min=0, help="At blitz, for each step of 400 points.")] = 1000,
    rapid_games: Annotated[int, typer.Option(min=0, help="The same at rapid.")] = 300,
    positions: Annotated[int, typer.Option(min=10, max=10**6, help="In which people's blunders are counted.")] = 8000,
    seed: Annotated[int, typer.Option(min=0, max=10**9)] = 0,
    concurrency: Concurrency = 1,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Calibrate the human model's ratings, by its games and by how often people blunder in these."""
    weights = weights or SHIPPED / "human.safetensors"
    check_output(file, force, [*files, weights])
    with compile_progress():
        known = Anchor(enter([anchor], Pace(nodes=1))[0], {"blitz": blitz, "rapid": rapid})
        people = survey(HumanModel(weights), gather(games_in(files, encoding)), positions, seed)
        with Workers(concurrency) as workers:
            calibration = Calibration(weights, people, known, workers, seed)
            for speed, found in calibration.run({"blitz": games, "rapid": rapid_games}):
                err.print(f"At {speed}, {', '.join(map(str, RUNGS))} played as {', '.join(map(str, found))}")
        calibration.write(file)
    out.print(f"Wrote {file}. It plays as human,Weights={file}")
