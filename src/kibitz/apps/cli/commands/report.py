"""`kibitz report`."""

from dataclasses import asdict
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, print_table
from kibitz.apps.cli.parameters import Force, Json, Plot
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.coach.reports.groups import Group
from kibitz.coach.reports.report import Report
from kibitz.files import check_output
from kibitz.formats.counts import counted
from kibitz.services.games import Query
from kibitz.services.reports import report_of, scope_of
from kibitz.services.reviews import BATCH, review_latest

app = typer.Typer()

Date = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2024-03-09, 2024-03 or 2024, which counts.")]


def _print_priorities(found: Report) -> None:
    if found.priorities:
        out.print("\nWhat to work on", style="bold")
    for rank, each in enumerate(found.priorities, 1):
        example = each.example
        out.print(f"{rank}. {each.title}: {each.text}\n   {each.tip}")
        out.print(f"   Game {example.game}, against {example.opponent}, {example.label}: {example.text}")


def _print_groups(title: str, groups: list[Group]) -> None:
    if groups:
        out.print()
        print_table(
            [title, "Games", "Moves", "Mistakes", "Expected", "Points lost", "Verdict"],
            (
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
            ),
        )


def _print_results(found: Report) -> None:
    scores = [each for each in (found.score, found.winning, found.losing, *found.results) if each.games]
    if scores:
        out.print()
        rows = ([each.name, each.games, each.wins, each.draws, each.losses] for each in scores)
        print_table(["Results", "Games", "Won", "Drawn", "Lost"], rows)
    if (clock := found.clock_use).games:
        out.print(
            f"\nIn time trouble in {clock.in_trouble} of {counted(clock.games, 'game')} with clocks. "
            f"Lost {clock.lost_on_time} on time, and won {clock.won_on_time}."
        )


def _print_report(found: Report) -> None:
    accuracy = "" if found.accuracy is None else f", {found.accuracy:.0f}% accurate"
    out.print(f"{found.player}: {counted(found.games, 'game')} reviewed ({found.unreviewed} not){accuracy}.")
    out.print("Mistakes include blunders. A point is a whole game's worth of win chance.", style="dim")
    _print_priorities(found)
    if found.themes:
        out.print()
        print_table(
            ["Reason", "Mistakes", "Games", "Points lost", "Peers avoid"],
            (
                [each.title, each.mistakes, each.games, f"{each.points:.1f}", f"{each.avoided:.0%}"]
                for each in found.themes
            ),
        )
    _print_groups("Phase", [found.overall, *found.phases] if found.games else [])
    _print_groups("Clock", [*found.paces, *found.clocks])
    _print_groups("Opening", found.openings)
    _print_results(found)


@app.command()
def report(
    name: Annotated[str | None, typer.Option(help="The player; by default you, or the one with most games.")] = None,
    latest: Annotated[
        int, typer.Option("--games", min=0, max=10**9, help="First review this many latest games, if need be.")
    ] = BATCH,
    colour: Annotated[str | None, typer.Option("--colour", "--color", help="The player's: white or black.")] = None,
    speed: Annotated[str | None, typer.Option(help="bullet, blitz, rapid, classical or correspondence.")] = None,
    since: Date = None,
    until: Date = None,
    plot: Plot = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Say what a player of the library should work on, and where they lose points beside their peers."""
    check_output(plot, force)
    with workshop() as shop:
        wanted = scope_of(shop, Query(name=name, colour=colour, speed=speed, since=since, until=until))
        with shown_progress("Reviewing") as progress:
            for _ in review_latest(shop, wanted, latest, progress):
                pass
        found = report_of(shop, wanted)
    if as_json:
        print_json(asdict(found))
    else:
        _print_report(found)
    if plot:
        from kibitz.coach.reports.plots import plot_report  # Matplotlib is slow to load

        plot_report(found, plot)
