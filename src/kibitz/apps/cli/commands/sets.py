"""`kibitz sets`."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kibitz.apps.cli.console import err, out, print_json, print_table
from kibitz.apps.cli.parameters import Encoding, Force, Json
from kibitz.apps.cli.reading import decoding
from kibitz.apps.cli.solving import WholeLines, solve
from kibitz.apps.cli.working import shown_progress, workshop
from kibitz.files import check_output, write_text
from kibitz.formats.counts import counted
from kibitz.formats.epd import parse_move
from kibitz.formats.fen import parse_fen
from kibitz.library.sets import all_sets
from kibitz.services import sets

app, group = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(group, name="sets", help="Make, exchange and solve sets of positions, such as homework.")

Name = Annotated[str, typer.Argument(help="The set's name.")]
Output = Annotated[Path, typer.Argument(dir_okay=False)]
Pupil = Annotated[str | None, typer.Option(help="The pupil's name, in place of the one that is known.")]


@group.command("list")
def list_sets(as_json: Json = False) -> None:
    """List the sets."""
    with workshop() as shop, shop.library() as library:
        found = all_sets(library)
    for each in found if as_json else ():
        print_json(asdict(each))
    if not as_json:
        print_table(["Set", "Positions"], ([each.name, each.size] for each in found))


@group.command()
def show(name: Name, as_json: Json = False) -> None:
    """Show a set's answers, and how each person first did."""
    with workshop() as shop, shop.library() as library:
        found = sets.view(library, sets.named(library, name).id)
    if as_json:
        return print_json(asdict(found))
    columns = [
        ["-" if not mark else "right" if mark.solved else mark.move or "wrong" for mark in each.marks]
        for each in found.results
    ]
    rows = ([item.answer, item.note, *marks] for item, *marks in zip(found.items, *columns, strict=True))
    return print_table(["Answer", "Note", *(each.name for each in found.results)], rows, left=2)


@group.command()
def add(
    name: Name,
    fen: Annotated[str, typer.Argument(help="The position, in quotes.")],
    answer: Annotated[str, typer.Option(help='Such as "Re8+ Rxe8 Rxe8#". By default the engine\'s.')] = "",
    note: Annotated[str, typer.Option(help="It is shown with the position.")] = "",
) -> None:
    """Add a position to a set, which is made if need be."""
    board = parse_fen(fen)
    for word in filter(None, (each.rpartition(".")[2] for each in answer.split())):
        board.push(parse_move(board, word))
    with workshop() as shop:
        made = sets.add_position(shop, name, board.root(), [move.uci() for move in board.move_stack], note)
    out.print(f"{made.name} has {counted(made.size, 'position')}.")


@group.command()
def export(name: Name, file: Output, force: Force = False) -> None:
    """Write a set as PGN or, to a .html file, as a sheet to print."""
    check_output(file, force)
    with workshop() as shop, shop.library() as library:
        number, is_sheet = sets.named(library, name).id, file.suffix.lower() in (".html", ".htm")
        write_text(file, [sets.as_sheet(library, number)] if is_sheet else sets.as_pgn(library, number))
    err.print(f"Wrote {file}")


@group.command("import")
def import_set(
    file: Annotated[Path, typer.Argument(help="PGN, EPD or Lichess's columns.")],
    name: Annotated[str | None, typer.Option(help="By default the one in the file.")] = None,
    encoding: Encoding = None,
) -> None:
    """Take a set as your homework."""
    with workshop() as shop, shown_progress("Importing") as progress:
        made = sets.import_set(shop, file, str(file), progress, name, decoding(encoding))
    out.print(f"{made.name} has {counted(made.size, 'position')}.")


@group.command("solve")
def solve_set(name: Name, whole_lines: WholeLines = None) -> None:
    """Solve the positions that are untried or due."""
    with workshop() as shop, shop.library() as library, suppress(EOFError):
        number = sets.named(library, name).id
        while task := sets.next_in_set(library, number).task:
            solve(shop, task, whole_lines)
        out.print("\nThat is all for now.")


@group.command()
def results(name: Name, file: Output, pupil: Pupil = None, force: Force = False) -> None:
    """Write your results to a file for your coach."""
    check_output(file, force)
    with workshop() as shop, shop.library() as library:
        write_text(file, [sets.results_text(library, sets.named(library, name).id, pupil)])
    err.print(f"Wrote {file}")


@group.command("open")
def open_results(
    file: Annotated[Path, typer.Argument(help="From `kibitz sets results`.")],
    pupil: Pupil = None,
    encoding: Encoding = None,
) -> None:
    """Keep a pupil's results under their name."""
    with workshop() as shop, shop.library() as library:
        out.print(str(sets.open_results(library, file, str(file), pupil, decoding(encoding))))
