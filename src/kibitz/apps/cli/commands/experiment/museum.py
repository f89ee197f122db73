"""`kibitz experiment mates` and `kibitz experiment timeline`."""

from itertools import combinations, cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.apps.cli.console import print_table, warn
from kibitz.apps.cli.parameters import Cluster, Concurrency, Plot
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.standings import print_standings
from kibitz.players.museum.cards import CARDS
from kibitz.players.registry import PLAYERS, entry_of

if TYPE_CHECKING:
    from kibitz.arena.game import Outcome
    from kibitz.arena.starts import Start

app = typer.Typer()

Players = Annotated[list[str] | None, typer.Argument(help="By default the museum and the modern players.")]
Movetime = Annotated[int, typer.Option(min=1, metavar="MS", help="Milliseconds a move.")]
Openings = Annotated[Path | None, typer.Option(help="PGN or EPD. By default a random move by each side.")]
ANCHOR = "chess45"
EVERYONE = [*CARDS, "human", "classical", "engine"]


def _starts(openings: Path | None, count: int) -> "list[Start]":
    from kibitz.arena.series import random_starts
    from kibitz.arena.starts import read_starts

    if openings is None:
        return random_starts(count, 2, 1)
    return list(islice(cycle(read_starts(openings, 1, chess960=False, plies=None, on_fault=warn)), count))


@app.command()
def mates(
    specs: Players = None,
    games: Annotated[int, typer.Option(min=1)] = 30,
    movetime: Movetime = 50,
    openings: Openings = None,
    plot: Plot = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Let each program play itself, and report the seconds and moves to mate."""
    with compile_progress():
        from kibitz.arena.entrants import Pace, enter
        from kibitz.arena.series import mean_text, play_series, scattered
        from kibitz.parallel import Workers

        usual, rows, lengths = _starts(openings, games), [], {}
        with Workers(concurrency, cluster) as workers, progress_bar("Playing") as show:
            for spec in specs or EVERYONE:
                one, other = enter([spec, spec], Pace(movetime=movetime))
                own, mated = entry_of(spec.replace(",", ":").partition(":")[0].strip()).start, []
                for number, game in enumerate(
                    play_series(one, other, scattered(own, games, 1) if own else usual, workers)
                ):
                    mated += [game] * (game.cause == "checkmate")
                    show(number / games, one.name)
                lengths[one.name] = [game.moves for game in mated]
                seconds = mean_text([game.seconds for game in mated], 2)
                rows.append([one.name, len(mated), games - len(mated), mean_text(lengths[one.name]), seconds])
    print_table(["Player", "Mates", "None", "Moves to mate", "Seconds to mate"], rows)
    if plot:
        from kibitz.arena.plots import plot_lengths

        plot_lengths(lengths, "Moves to mate", plot)


@app.command()
def timeline(
    specs: Players = None,
    games: Annotated[int, typer.Option(min=1, help="For each two that meet, rounded up to pairs.")] = 20,
    movetime: Movetime = 50,
    openings: Openings = None,
    pgn: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the games here.")] = None,
    plot: Plot = None,
    concurrency: Concurrency = 1,
    cluster: Cluster = None,
) -> None:
    """Rate the programs by a round robin, with Chess 4.5 at its rating of old, and draw them beside theirs."""
    with compile_progress():
        from kibitz.arena.adjudication import Adjudication
        from kibitz.arena.entrants import Pace, enter
        from kibitz.arena.event import Event, play_event
        from kibitz.arena.game import Rules
        from kibitz.arena.ratings import Results
        from kibitz.parallel import Workers

        names = specs or [name for name in EVERYONE if not PLAYERS[name].start]
        entrants = enter(dict.fromkeys(["random", *names]), Pace(movetime=movetime))
        meetings, pairs, results = list(combinations(entrants, 2)), (games + 1) // 2, Results()
        event, total = Event(meetings, _starts(openings, pairs), Rules(Adjudication(1000))), 2 * pairs * len(meetings)

        def note(number: int, outcome: "Outcome") -> bool:
            results.add(outcome.white, outcome.black, outcome.points)
            show(number / total, f"{number}/{total} games")
            return False

        with Workers(concurrency, cluster) as workers, progress_bar("Playing") as show:
            play_event(event, total, workers, pgn, note)
    # Random play scores next to nothing, which would make every interval from it wide.
    anchor = (ANCHOR, CARDS[ANCHOR].rating or 0) if ANCHOR in names else ("random", 0)
    print_standings(standings := results.standings(anchor), results)
    if plot:
        from kibitz.arena.plots import plot_timeline

        plot_timeline(standings, CARDS, plot)
