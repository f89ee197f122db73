"""`kibitz experiment mates`, `timeline` and `hardware`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import print_table, warn
from kibitz.apps.cli.parameters import Cluster, Concurrency, Encoding, Force, Plot
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import decoding
from kibitz.apps.cli.standings import print_standings
from kibitz.arena.entrants import Pace
from kibitz.arena.event import check_record
from kibitz.arena.experiments import museum
from kibitz.arena.starts import Start, read_starts
from kibitz.files import check_output
from kibitz.parallel import Workers
from kibitz.players.museum.cards import CARDS

app = typer.Typer()

Players = Annotated[list[str] | None, typer.Argument(help="By default the museum and the modern players.")]
Games = Annotated[int, typer.Option(min=1, help="For each two that meet, rounded up to pairs.")]
Movetime = Annotated[int, typer.Option(min=1, metavar="MS", help="Milliseconds a move.")]
Openings = Annotated[Path | None, typer.Option(help="PGN or EPD. By default a random move by each side.")]


def _starts(openings: Path | None, encoding: str | None) -> list[Start]:
    if openings is None:
        return []
    return read_starts(openings, 1, chess960=False, plies=None, on_fault=warn, decoding=decoding(encoding))


@app.command()
def mates(
    specs: Players = None,
    games: Annotated[int, typer.Option(min=1)] = 30,
    movetime: Movetime = 50,
    openings: Openings = None,
    plot: Plot = None,
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Let each program play itself, and report the seconds and moves to mate."""
    check_output(plot, force, [openings])
    with compile_progress():
        starts = _starts(openings, encoding)
        with Workers(concurrency, cluster) as workers, progress_bar("Playing") as show:
            table, lengths = museum.mates(specs or [], games, Pace(movetime=movetime), starts, workers, show)
    print_table(table.header, table.rows)
    if plot:
        from kibitz.arena.plots import plot_lengths

        plot_lengths(lengths, "Moves to mate", plot)


@app.command()
def timeline(
    specs: Players = None,
    games: Games = 20,
    nearest: Annotated[
        int | None, typer.Option(min=1, help="Each meets only so many before and after it in the list.")
    ] = None,
    movetime: Movetime = 50,
    openings: Openings = None,
    pgn: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the games here.")] = None,
    plot: Plot = None,
    force: Force = False,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Rate the programs by a round robin, with Chess 4.5 at its rating of old, and draw them beside theirs."""
    check_output(plot, force, [openings, pgn])
    with compile_progress():
        check_record(pgn, force, [openings])
        starts, pace = _starts(openings, encoding), Pace(movetime=movetime)
        with Workers(concurrency, cluster) as workers, progress_bar("Playing") as show:
            standings, results = museum.timeline(
                specs or [], games, pace, starts, workers, show, nearest=nearest, pgn=pgn, force=force
            )
    print_standings(standings, results)
    if plot:
        from kibitz.arena.plots import plot_timeline

        plot_timeline(standings, CARDS, plot)


@app.command()
def hardware(
    seconds: Annotated[float, typer.Option(min=0.001, max=3600, help="For a move, on each one's own machine.")] = 0.2,
    games: Games = 20,
    openings: Openings = None,
    encoding: Encoding = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Rate the machines at the speeds of their days, with Belle at its rating of old."""
    with compile_progress():
        starts = _starts(openings, encoding)
        with Workers(concurrency, cluster) as workers, progress_bar("Playing") as show:
            table = museum.hardware(seconds, games, starts, workers, show)
    print_table(table.header, table.rows)
