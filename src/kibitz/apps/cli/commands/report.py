"""`kibitz report`."""

from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.apps.cli.console import out, print_json, print_table
from kibitz.apps.cli.parameters import Json, Plot
from kibitz.apps.cli.progress import compile_progress, progress_bar

if TYPE_CHECKING:
    from kibitz.coach.library import Library
    from kibitz.coach.report import Report

app = typer.Typer()

Name = Annotated[str | None, typer.Option(help="The player; by default the one with most games.")]
Latest = Annotated[
    int, typer.Option("--games", min=0, max=10**9, help="First review this many latest games, if need be.")
]


def _catch_up(library: "Library", name: str | None, latest: int) -> str:
    from kibitz.coach.report import review_missing
    from kibitz.coach.review import Reviewer

    player = library.player(name)
    with closing(Reviewer()) as reviewer, progress_bar("Reviewing") as show:
        review_missing(library, library.games_of(player, latest), reviewer, show)
    return player


def _print_report(found: "Report") -> None:
    accuracy = "" if found.accuracy is None else f", {found.accuracy:.0f}% accurate"
    out.print(
        f"{found.player}: {found.games} games reviewed ({found.unreviewed} not){accuracy}. Mistakes include blunders.\n"
    )
    for title, groups in (
        ("Phase", [found.overall, *found.phases]),
        ("Time left", found.clocks),
        ("Opening", found.openings),
    ):
        if groups:
            rows = (
                [
                    each.name,
                    each.games,
                    each.moves,
                    each.mistakes,
                    f"{each.expected:.1f}",
                    f"{each.points:.1f}",
                    each.verdict,
                ]
                for each in groups
            )
            print_table([title, "Games", "Moves", "Mistakes", "Expected", "Points lost", "Verdict"], rows)
            out.print()
    print_table(
        ["Motif", "Mistakes", "Points lost", "Peers avoid"],
        ([each.name, each.mistakes, f"{each.points:.1f}", f"{each.avoided:.0%}"] for each in found.motifs),
    )


@app.command()
def report(name: Name = None, latest: Latest = 20, plot: Plot = None, as_json: Json = False) -> None:
    """Show where a player of the library loses points, beside what is expected of their rating."""
    with compile_progress():
        from kibitz.coach.library import Library
        from kibitz.coach.report import make_report

        with Library() as library:
            found = make_report(library, _catch_up(library, name, latest))
    if as_json:
        print_json(asdict(found))
    else:
        _print_report(found)
    if plot:
        from kibitz.coach.plots import plot_report

        plot_report(found, plot)
