"""`kibitz drill`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import err, out
from kibitz.apps.cli.parameters import Force
from kibitz.apps.cli.solving import WholeLines, solve
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.coach.motifs import POSITIONAL, TACTICS
from kibitz.files import check_output, write_text
from kibitz.library import people
from kibitz.library.filters import Filter
from kibitz.services.reviews import review_latest
from kibitz.services.solving import export_mistakes, next_mistake

app = typer.Typer()


def _motif(name: str | None) -> str | None:
    if name is not None and name.lower() not in (*TACTICS, *POSITIONAL):
        raise typer.BadParameter(f"must be one of: {', '.join((*TACTICS, *POSITIONAL))}")
    return name and name.lower()


@app.command()
def drill(
    name: Annotated[str | None, typer.Option(help="The player; by default you, or the one with most games.")] = None,
    latest: Annotated[
        int, typer.Option("--games", min=0, max=10**9, help="First review this many latest games, if need be.")
    ] = 5,
    count: Annotated[int, typer.Option(min=1, max=10**9, help="Positions to set, or to export.")] = 20,
    motif: Annotated[
        str | None, typer.Option(callback=_motif, help="Only mistakes of this motif, such as fork.")
    ] = None,
    whole_lines: WholeLines = None,
    export: Annotated[Path | None, typer.Option(dir_okay=False, help="Write a set as PGN instead.")] = None,
    force: Force = False,
) -> None:
    """Practise a player's own mistakes: those that are due, and then those with most to teach."""
    check_output(export, force)
    with workshop() as shop, shop.library() as library:
        person = people.choose(library, name).id
        with shown_progress("Reviewing") as progress:
            for _ in review_latest(shop, Filter(person=person), latest, progress):
                pass
        if export:
            write_text(export, drills := export_mistakes(library, person, count, motif))
            return err.print(f"Wrote {len(drills)} drills to {export}")
        with suppress(EOFError):
            for _ in range(count):
                if not (task := next_mistake(library, person, motif).task):
                    break
                solve(shop, task, whole_lines)
        counts = next_mistake(library, person).counts
    return out.print(f"\n{counts.solved} of {counts.attempts} solved so far; {counts.due} due, {counts.new} new.")
