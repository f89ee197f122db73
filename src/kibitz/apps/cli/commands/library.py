"""`kibitz library` and `kibitz people`."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import err, out, print_json, print_table
from kibitz.apps.cli.parameters import Force, Json
from kibitz.apps.cli.progress import compile_progress
from kibitz.errors import SpecError
from kibitz.files import check_output, is_stream, streaming, write_text
from kibitz.formats.counts import counted
from kibitz.library import people
from kibitz.library.database import Library
from kibitz.library.games import Found
from kibitz.services.games import Query, delete_games, export_games, find_games
from kibitz.services.people import introduce, merge_names, rate

app = typer.Typer()

Date = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2024-03-09, 2024-03 or 2024, which counts.")]
Limit = Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")]


def _write(path: Path, texts: Iterable[str]) -> None:
    if is_stream(path):  # with no draft, for which a full disk would have no room
        with streaming(path) as file:
            file.writelines(texts)
    else:
        write_text(path, texts)


def _list_games(found: Found, as_json: bool) -> None:
    if as_json:
        for row in found.games:
            print_json(asdict(row) | {"reviewed": int(row.reviewed)})
        return
    rows = ([row.id, row.moment, row.white, row.black, row.result, row.opening] for row in found.games)
    print_table(["Id", "Date", "White", "Black", "Result", "Opening"], rows, left=6)
    out.print(f"{len(found.games):,} of {counted(found.total, 'game')}")


@app.command("library")
def list_games(
    words: Annotated[list[str] | None, typer.Argument(help="To find in names, events, dates and openings.")] = None,
    fen: Annotated[str | None, typer.Option(help="A position that was reached, by any order of moves.")] = None,
    name: Annotated[str | None, typer.Option(metavar="PLAYER", help="Their games, under any of their names.")] = None,
    colour: Annotated[str | None, typer.Option("--colour", "--color", help="The player's: white or black.")] = None,
    result: Annotated[str | None, typer.Option(help="1-0, 0-1, 1/2-1/2, or the player's win, draw or loss.")] = None,
    speed: Annotated[str | None, typer.Option(help="bullet, blitz, rapid, classical or correspondence.")] = None,
    since: Date = None,
    until: Date = None,
    limit: Limit = 30,
    export: Annotated[Path | None, typer.Option(dir_okay=False, help="Write all that are found here, as PGN.")] = None,
    force: Force = False,
    delete: Annotated[list[int] | None, typer.Option(min=1, metavar="ID", help="With its review and cards.")] = None,
    as_json: Json = False,
) -> None:
    """List, search, export or delete the library's games."""
    check_output(export, force)
    query = Query(
        words=" ".join(words or []),
        fen=fen,
        name=name,
        colour=colour,
        result=result,
        speed=speed,
        since=since,
        until=until,
    )
    say = err.print if as_json or (export and is_stream(export)) else out.print
    with compile_progress(), Library() as library:
        if export:
            _write(export, export_games(library, query))
            say(f"Wrote {counted(find_games(library, query, 0).total, 'game')} to {export}")
        if delete:
            delete_games(library, delete)
            say(f"Deleted game{'s' if len(delete) > 1 else ''} {', '.join(map(str, delete))}")
        if not (export or delete):
            _list_games(find_games(library, query, limit), as_json)


@app.command("people")
def list_people(
    words: Annotated[list[str] | None, typer.Argument(help="To find in their names.")] = None,
    me: Annotated[str | None, typer.Option(metavar="NAME", help="Say who you are, or add a name of yours.")] = None,
    rating: Annotated[int | None, typer.Option(help="Yours, or that of the player named; 0 follows the games.")] = None,
    pool: Annotated[str | None, typer.Option(help="Whose rating: lichess.org, chess.com or fide.")] = None,
    merge: Annotated[tuple[str, str] | None, typer.Option(metavar="NAME OTHER", help="They are one person.")] = None,
    split: Annotated[str | None, typer.Option(metavar="NAME", help="Make this name a person of its own.")] = None,
    limit: Limit = 30,
    as_json: Json = False,
) -> None:
    """List the library's players, say which of them you are, or merge two names."""
    search = " ".join(words or [])
    if sum(map(bool, (me, merge, split))) > 1:
        raise SpecError("give only one of --me, --merge and --split")
    with Library() as library:
        if me:
            listed = [introduce(library, me, rating, pool)]
        elif merge or split:
            changed = merge_names(library, *merge) if merge else people.split(library, split or "")
            listed = [rate(library, changed.id, rating, pool)]
        elif rating is not None or pool:
            person = people.choose(library, search) if search else people.ensure_user(library)
            listed = [rate(library, person.id, rating, pool)]
        else:
            listed = people.search(library, search, limit)
    if as_json:
        for each in listed:
            print_json(asdict(each))
        return
    rows = (
        [
            f"{each.name} (you)" if each.is_user else each.name,
            "; ".join(name for name in each.names if name not in (each.name, people.ANONYMOUS)),
            each.rating or "",
            f"{each.games:,}",
        ]
        for each in listed
    )
    print_table(["Name", "Also", "Rating", "Games"], rows, left=2)
