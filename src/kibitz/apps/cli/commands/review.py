"""`kibitz review`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.apps.cli.console import out, print_json, warn
from kibitz.apps.cli.parameters import GameFiles, Json
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.errors import FormatError
from kibitz.files import replacing

if TYPE_CHECKING:
    from kibitz.coach.review import Review

app = typer.Typer()


def _print(tags: dict[str, str], result: str, review: "Review") -> None:
    from kibitz.coach.annotating import advice

    players = [
        f"{tags.get(side.title(), '?')}" + (f" ({value:.0f}% accurate)" if value is not None else "")
        for side, value in review.accuracy.items()
    ]
    out.print(f"{' - '.join(players)}  {result}", style="bold")
    for index, move in enumerate(review.moves):
        if move.judgement:
            label = f"{move.number}{'.' if move.colour == 'white' else '...'}{move.san}"
            mark, motif = "*" if index in review.key_moments else " ", f" ({move.motif})" if move.motif else ""
            out.print(f"{mark} {label:<12}{move.judgement.title()}{motif}. {advice(move, review.ratings[move.colour])}")
    out.print("  * a key moment\n" if review.key_moments else "  No inaccuracies.\n")


@app.command()
def review(
    files: GameFiles,
    pgn: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the annotated games here.")] = None,
    nodes: Annotated[int, typer.Option(min=1, help="To search in a whole game.")] = 5_000_000,
    as_json: Json = False,
) -> None:
    """Review games: accuracy, and each mistake with its reason."""
    if pgn and any(pgn.resolve() == file.resolve() for file in files):
        raise typer.BadParameter("would overwrite the games", param_hint="--pgn")
    with compile_progress(), ExitStack() as held:
        from kibitz.coach.annotating import annotated
        from kibitz.coach.review import Reviewer
        from kibitz.formats.pgn.reading import read_games

        written = held.enter_context(held.enter_context(replacing(pgn)).open("w", encoding="utf-8")) if pgn else None
        reviewer, count = held.enter_context(closing(Reviewer(nodes))), 0
        for count, game in enumerate((game for file in files for game in read_games(file, warn)), 1):
            with progress_bar(f"Game {count}") as show:
                found = reviewer.review(game, show)
            if as_json:
                print_json({"tags": game.tags, **found.to_json()})
            else:
                _print(game.tags, game.result, found)
            if written:
                written.write(annotated(game, found))
        if not count:
            raise FormatError("there is no good game to review")
