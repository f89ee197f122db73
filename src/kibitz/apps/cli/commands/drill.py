"""`kibitz drill`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.apps.cli.console import out
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.errors import FormatError
from kibitz.files import write_text

if TYPE_CHECKING:
    import chess

    from kibitz.coach.library import Library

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


def _ask(board: "chess.Board") -> "chess.Move | None":
    """Raises EOFError when the user has had enough."""
    from kibitz.formats.epd import parse_move

    while (text := out.input("Your move (? shows it, q stops): ").strip()) != "?":
        if text.lower() in ("q", "quit"):
            raise EOFError
        try:
            return parse_move(board, text)
        except FormatError:
            out.print(f"{text!r} is not a legal move here.")
    return None


@app.command()
def drill(
    name: Name = None,
    latest: Latest = 5,
    count: Annotated[int, typer.Option(min=1, max=10**9, help="Positions to set, or to export.")] = 20,
    export: Annotated[Path | None, typer.Option(dir_okay=False, help="Write a set as PGN instead.")] = None,
) -> None:
    """Practise a player's own mistakes, first those that their peers would have avoided."""
    with compile_progress():
        from kibitz.apps.cli.boards import diagram
        from kibitz.coach.drills import answer, drill_counts, export_drills, next_drill
        from kibitz.coach.library import Library
        from kibitz.coach.review import Reviewer

        with Library() as library, closing(Reviewer()) as reviewer:
            player = _catch_up(library, name, latest)
            if export:
                write_text(export, export_drills(library, player, count))
                return out.print(f"Wrote {min(count, drill_counts(library, player)['total'])} drills to {export}")
            for _ in range(count):
                if not (task := next_drill(library, player)):
                    break
                out.print(f"\n{diagram(task.board)}Find a better move than {task.mistake.san}.")
                try:
                    result = answer(library, reviewer, task, _ask(task.board))
                except EOFError:
                    break
                out.print(" ".join(filter(None, ["Right." if result.solved else "No.", result.reason, task.solution])))
            counts = drill_counts(library, player)
    return out.print("\n{solved} of {attempts} solved so far; {due} due, {new} new.".format(**counts))
