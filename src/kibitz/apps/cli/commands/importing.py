"""`kibitz import`."""

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import err, out, print_json
from kibitz.apps.cli.parameters import Encoding, Json
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.errors import SpecError
from kibitz.library import games
from kibitz.library.adding import Imported
from kibitz.services.games import import_files, import_summary
from kibitz.services.openings.checking import check_new_games
from kibitz.services.sites import Site, fetch_games

app = typer.Typer()


@app.command("import")
def import_games(
    files: Annotated[list[Path] | None, typer.Argument(help="PGN, plain or compressed; - is standard input.")] = None,
    lichess: Annotated[str | None, typer.Option(metavar="USER", help="A token may be set in LICHESS_TOKEN.")] = None,
    chesscom: Annotated[str | None, typer.Option(metavar="USER")] = None,
    contact: Annotated[str, typer.Option(help="Your email address, which Chess.com asks of every program.")] = "",
    since: Annotated[str | None, typer.Option(metavar="DATE", help="From a site, no games before this.")] = None,
    most: Annotated[int | None, typer.Option("--max", min=1, help="From a site, add no more games than this.")] = None,
    again: Annotated[bool, typer.Option("--again", help="From a site, fetch all anew, deleted games too.")] = False,
    mine: Annotated[bool, typer.Option("--mine", help="The account is your own.")] = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Add games to the library, from files or from a site. A game that is there already only gains new notes."""
    accounts: dict[Site, str | None] = {"lichess": lichess, "chess.com": chesscom}
    if not (files or lichess or chesscom):
        raise SpecError("give PGN files, --lichess USER or --chesscom USER")
    if (since or most or again or mine) and not (lichess or chesscom):
        raise SpecError("--since, --max, --again and --mine go with --lichess USER or --chesscom USER")
    with workshop() as shop, shop.library() as library:
        with shown_progress("Importing") as progress:
            from_files = import_files(library, files, progress, encoding=encoding) if files else Imported()
            fetched = [
                fetch_games(
                    library, site, user, progress, since=since, most=most, again=again, mine=mine, contact=contact
                )
                for site, user in accounts.items()
                if user
            ]
        tally, total = (
            Imported(*map(sum, zip(*map(astuple, [from_files, *fetched]), strict=True))),
            games.count(library),
        )
        checks = check_new_games(shop) if tally.added else []
    if as_json:
        print_json({**asdict(tally), "total": total})
    else:
        out.print(f"{import_summary(tally)} The library has {total:,}.")
    for line in checks:
        (err if as_json else out).print(line)
    if from_files.unread:
        raise typer.Exit(1)
