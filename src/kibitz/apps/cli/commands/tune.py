"""`kibitz tune`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, print_table, warn
from kibitz.apps.cli.parameters import Cluster, Concurrency, Encoding, Force, Json, Nodes, Openings
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import decoding
from kibitz.arena.entrants import Pace, enter
from kibitz.arena.series import random_starts
from kibitz.arena.starts import read_starts
from kibitz.errors import OutputError, SpecError
from kibitz.files import check_output, is_stream
from kibitz.formats.time_control import parse_time_control
from kibitz.parallel import Journal, Workers
from kibitz.players.registry import make_player
from kibitz.search.parameters import Parameters, named, parameters_text
from kibitz.training.spsa import Tuner

app = typer.Typer()
RANDOM_PLIES = 4


@app.command()
def tune(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The run's journal.")],
    names: Annotated[
        list[str] | None, typer.Argument(help="Parameters, or patterns such as 'null_*'; by default all.")
    ] = None,
    player: Annotated[str, typer.Option(help="`engine` or `classical`, with any options.")] = "engine",
    pairs: Annotated[int, typer.Option(min=1, help="Of games.")] = 10_000,
    tc: Annotated[str, typer.Option(help="[MOVES/]SECONDS[+INCREMENT]")] = "2+0.02",
    nodes: Nodes = None,
    openings: Openings = None,
    rate: Annotated[float, typer.Option(min=0, max=1, help="Of a nudge, for each win, at the end.")] = 0.002,
    seed: int = 1,
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Tune the search's parameters by SPSA, in games against itself. The same command resumes."""
    check_output(file, True, [openings])  # the journal itself tells whether the file is this run's
    if is_stream(file):
        raise OutputError(f"{file} cannot keep a journal: it is not a file")
    with compile_progress():
        if make_player(player).settings.get("Parameters") != "":
            raise SpecError("tuning begins from the default parameters of `engine` or `classical`")
        sides = enter([player, player], Pace(nodes=nodes) if nodes else Pace(parse_time_control(tc)))
        tuner = Tuner(named(names or ["*"]), pairs, rate, seed)
        if openings:
            starts = read_starts(openings, seed, chess960=False, plies=None, on_fault=warn, decoding=decoding(encoding))
        else:
            starts = random_starts(min(pairs, 10_000), RANDOM_PLIES, seed)
        settings = {"kind": "tuning", "player": repr(sides[0]), "list of parameters": list(tuner.values), "seed": seed}
        files = sides[0].files() + ([openings] if openings and openings.is_file() else [])
        check_output(file, True, files)
        with (
            Journal(file, settings | {"number of pairs": pairs, "rate": rate}, files, force=force) as journal,
            Workers(concurrency, cluster) as workers,
            progress_bar("Tuning") as show,
        ):
            for forfeits in tuner.run(sides, starts, journal, workers):
                for reason in forfeits:  # a loaded machine would tune the search for its stalls
                    warn(f"pair {tuner.played}: {reason}")
                show(tuner.played / pairs, f"{tuner.played:,} pairs")
    if as_json:
        print_json({"pairs": tuner.played, "values": tuner.values})
        return
    rows = ([name, Parameters.defaults[name], f"{value:.1f}"] for name, value in tuner.values.items())
    print_table(["Parameter", "Default", "Tuned"], rows)
    tuned = parameters_text({name: round(value) for name, value in tuner.values.items()})
    out.print(f"Test them with: kibitz match '{player},Parameters={tuned}' '{player}' --sprt 0,5", soft_wrap=True)
