"""`kibitz train flounder`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.cli.parameters import Encoding, Force, GameFiles
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.training import check_weights_output
from kibitz.arena.entrants import Pace, enter
from kibitz.errors import FormatError
from kibitz.evaluation import slots
from kibitz.formats.weights import load_weights
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player
from kibitz.training.flounder.learning import Pupil, new_net, pretrain, save

app = typer.Typer()


@app.command()
def flounder(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the weights go, after every batch.")],
    opponent: Annotated[str, typer.Option(help="A player, with its limit.")] = "uci:stockfish,nodes=2000",
    batches: Annotated[int, typer.Option(min=0, help="Of ten games each; 0 only pretrains.")] = 108,
    nodes: Annotated[int, typer.Option(min=100, help="Flounder's, for a move.")] = 10_000,
    seed: int = 0,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Pretrain Flounder on the outcomes of games, then let it learn by playing. The same command resumes."""
    with compile_progress():
        recipe = json.dumps({"games": [each.name for each in files], "nodes": nodes, "seed": seed})
        notes: dict[str, str] = {}
        with suppress(FormatError):
            notes = load_weights(file, slots.KIND, slots.VERSION)[1] if file.is_file() else {}
        resumes = notes.get("recipe") == recipe
        check_weights_output(file, force or resumes, files)
        (entrant,) = enter([opponent], Pace(nodes=nodes))
        if resumes:
            net, done = slots.load_slots(file), int(notes["batches"])
        else:
            net, done = new_net(seed), 0
            out.print(f"Pretrained on {pretrain(net, games_in(files, encoding), seed):,} positions")
            save(net, file, recipe, done)
        with make_player(entrant.spec) as teacher, progress_bar("Playing") as show:
            pupil = Pupil(net, Limits(nodes=nodes), teacher, entrant.pace.limits())
            for batch, length in enumerate(pupil.learn(range(done, batches), seed), done + 1):
                save(net, file, recipe, batch)
                show(batch / batches, f"batch {batch}, {length:.1f} moves a game")
    out.print(f"Wrote {file}. It plays as flounder,EvalFile={file}")
