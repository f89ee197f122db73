"""`kibitz puzzles`."""

from contextlib import suppress
from dataclasses import asdict
from itertools import count, islice
from pathlib import Path
from typing import Annotated, get_args

import typer

from kibitz.apps.cli.console import err, out, print_json, warn
from kibitz.apps.cli.parameters import Encoding, Force, Json
from kibitz.apps.cli.reading import decoding
from kibitz.apps.cli.solving import WholeLines, solve
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.files import check_output, write_text
from kibitz.formats.counts import counted
from kibitz.formats.pgn.reading import read_games
from kibitz.practice.puzzles import Origin
from kibitz.services import puzzle_files, puzzles
from kibitz.services.progress import Progress

app, group = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(group, name="puzzles", help="Solve, import, mine, export and rate puzzles.")

File = Annotated[Path, typer.Argument(help="Lichess's columns, or a .pgn or .epd; plain or compressed.")]


@group.command("solve")
def solve_puzzles(
    most: Annotated[int, typer.Option("--count", min=1, max=10**9)] = 10,
    motif: Annotated[str | None, typer.Option(help="Such as fork, mate or defence.")] = None,
    source: Annotated[
        Origin | None, typer.Option(case_sensitive=False, help="By default shipped and imported.")
    ] = None,
    whole_lines: WholeLines = None,
) -> None:
    """Solve puzzles near your rating."""
    with workshop() as shop, shop.library() as library, suppress(EOFError):
        for _ in range(most):
            if not (task := puzzles.next_puzzle(library, motif and motif.lower(), source).task):
                out.print("There are no more such puzzles.")
                break
            solve(shop, task, whole_lines)


@group.command("import")
def import_puzzles(file: File, encoding: Encoding = None, as_json: Json = False) -> None:
    """Add a collection, up to Lichess's whole file. If it is stopped, the same command goes on."""
    with workshop() as shop, shown_progress("Importing") as progress:
        tally = puzzle_files.import_puzzles(shop, file, str(file), progress, decoding(encoding))
    print_json(asdict(tally)) if as_json else out.print(str(tally))


@group.command()
def mine(
    files: Annotated[list[Path] | None, typer.Argument(help="PGN. By default, games of the library.")] = None,
    name: Annotated[str | None, typer.Option(help="Whose games of the library; by default yours.")] = None,
    most: Annotated[
        int | None,
        typer.Option("--games", min=1, max=10**9, help=f"By default all of a file, or {puzzles.MINED_GAMES} new ones."),
    ] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Make puzzles of the chances that either side had in some games."""
    with workshop() as shop, shown_progress("Mining") as progress:
        if files:
            games = (game for file in files for game in read_games(file, warn, decoding=decoding(encoding)))
            mined = puzzles.mine_games(shop, islice(games, most), progress)
        else:
            mined = puzzles.mine_library(shop, name, most or puzzles.MINED_GAMES, progress)
    print_json(asdict(mined)) if as_json else out.print(str(mined))


@group.command()
def export(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="A .csv has Lichess's columns; a .pgn is PGN.")],
    source: Annotated[Origin | None, typer.Option(case_sensitive=False, help="By default all three.")] = None,
    force: Force = False,
) -> None:
    """Write puzzles to a file."""
    check_output(file, force)
    with workshop() as shop:
        rows = (
            row
            for origin in ([source] if source else get_args(Origin))
            for row in puzzle_files.stored_rows(shop, origin)
        )
        written = count()
        write_text(file, puzzle_files.exported((row for row, _ in zip(rows, written, strict=False)), file.name))
    err.print(f"Wrote {counted(next(written), 'puzzle')} to {file}")


@group.command()
def rate(file: File, encoding: Encoding = None, as_json: Json = False) -> None:
    """Rate puzzles and name their motifs, from their positions and moves alone. It always prints JSON."""
    with workshop() as shop:
        for rated in puzzle_files.rate_puzzles(shop, file, Progress(warn=warn), decoding(encoding)):
            print_json(asdict(rated))
