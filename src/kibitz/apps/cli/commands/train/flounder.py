"""`kibitz train flounder`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.cli.parameters import Encoding, Force, GameFiles, Plot
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import games_in
from kibitz.apps.cli.training import check_weights_output
from kibitz.arena.entrants import Pace, enter
from kibitz.files import check_output
from kibitz.training.flounder.learning import new_net, pretrain
from kibitz.training.flounder.playing import PRESETS
from kibitz.training.flounder.runs import Run, recipe_in

app = typer.Typer()


@app.command()
def flounder(
    files: GameFiles,
    file: Annotated[Path, typer.Option("--out", dir_okay=False, help="Where the weights go, after every batch.")],
    preset: Annotated[Literal["tuned", "poster"] | None, typer.Option(help="By default tuned, or the run's.")] = None,
    opponent: Annotated[str | None, typer.Option(help="A player with its limit, in place of the preset's.")] = None,
    batches: Annotated[int | None, typer.Option(min=0, help="Of ten games each; 0 only pretrains.")] = None,
    nodes: Annotated[int | None, typer.Option(min=100, help="Flounder's, for a move.")] = None,
    plot: Plot = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Pretrain Flounder on the outcomes of games, then let it learn by playing. The same command resumes."""
    with compile_progress():
        begun = recipe_in(file) if file.is_file() else {}
        name = preset or begun.get("preset", "tuned")
        method = PRESETS[name]
        method = replace(method, opponent=opponent or method.opponent, nodes=nodes or method.nodes)
        method = method if batches is None else replace(method, batches=batches)
        recipe = {"preset": name, "games": [each.name for each in files], "nodes": method.nodes, "seed": seed}
        check_weights_output(file, force or begun == recipe, files)
        check_output(plot, force or begun == recipe, [*files, file])
        enter([method.opponent], Pace(nodes=method.nodes))  # a wrong spec is refused at once
        if begun == recipe:
            run = Run.load(file)
        else:
            net = new_net(seed)
            out.print(f"Pretrained on {pretrain(net, games_in(files, encoding), seed):,} positions")
            run = Run(recipe, net, net.copy())
            run.save(file)
        with progress_bar("Playing") as show:
            for length, score in run.play(method):
                run.save(file)
                show(
                    run.batches / method.batches, f"batch {run.batches}, {length:.1f} moves a game, scoring {score:.0%}"
                )
    if plot:
        run.plot(method, plot)
    out.print(f"Wrote {file}. It plays as flounder,EvalFile={file}")
