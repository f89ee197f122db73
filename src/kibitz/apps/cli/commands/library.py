"""`kibitz import` and `kibitz library`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, print_table, warn
from kibitz.apps.cli.parameters import Json
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.apps.cli.reading import games_in
from kibitz.errors import FormatError, SpecError
from kibitz.files import write_text

app = typer.Typer()


@app.command("import")
def import_games(
    files: Annotated[list[Path] | None, typer.Argument(help="PGN, plain or compressed; - is standard input.")] = None,
    lichess: Annotated[str | None, typer.Option(metavar="USER", help="A token may be set in LICHESS_TOKEN.")] = None,
    chesscom: Annotated[str | None, typer.Option(metavar="USER")] = None,
    contact: Annotated[str, typer.Option(help="Your email address, which Chess.com asks of every program.")] = "",
    as_json: Json = False,
) -> None:
    """Add games to the library, from files or from a site. Games that are there already are passed over."""
    if not (files or lichess or chesscom):
        raise SpecError("give PGN files, --lichess USER or --chesscom USER")
    with compile_progress():
        from kibitz.coach.library import Imported, Library
        from kibitz.coach.sites import Fetcher

        tally = Imported()
        with Library() as library:
            library.add_all(games_in(files or []), tally)
            if files and not tally.added + tally.known:
                raise FormatError("there is no good game to import")
            with progress_bar("Fetching") as show:
                if lichess:
                    Fetcher(library, lichess, lambda text: show(None, text), warn, contact, tally=tally).from_lichess(
                        os.environ.get("LICHESS_TOKEN", "")
                    )
                if chesscom:
                    Fetcher(
                        library, chesscom, lambda text: show(None, text), warn, contact, tally=tally
                    ).from_chess_com()
            total = library.count()
    if as_json:
        print_json({**vars(tally), "total": total})
    else:
        out.print(f"Added {tally.added:,} games; {tally.known:,} were there already. The library has {total:,}.")


@app.command()
def library(
    words: Annotated[list[str] | None, typer.Argument(help="To find in names, events, dates and openings.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="Games to list.")] = 30,
    export: Annotated[Path | None, typer.Option(dir_okay=False, help="Write all that are found here, as PGN.")] = None,
    delete: Annotated[list[int] | None, typer.Option(min=1, metavar="ID", help="With its review and drills.")] = None,
    as_json: Json = False,
) -> None:
    """List, search, export or delete the library's games."""
    with compile_progress():
        from kibitz.coach.library import Library

    search = " ".join(words or [])
    with Library() as games:
        if export:
            write_text(export, games.export(search))
            out.print(f"Wrote {games.count(search):,} games to {export}")
        for number in delete or []:
            games.delete(number)
            out.print(f"Deleted game {number}")
        if export or delete:
            return
        rows, total = games.search(search, limit), games.count(search)
    if as_json:
        for row in rows:
            print_json(row)
    else:
        columns = "id", "moment", "white", "black", "result", "opening"
        print_table(
            ["Id", "Date", "White", "Black", "Result", "Opening"],
            ([row[name] for name in columns] for row in rows),
            left=6,
        )
        out.print(f"{len(rows):,} of {total:,} games")
