"""`kibitz games`."""

from typing import Annotated

import typer

from kibitz.apps.cli.console import out, print_json, warn
from kibitz.apps.cli.parameters import Encoding, GameFiles, Json
from kibitz.apps.cli.progress import compile_progress
from kibitz.apps.cli.reading import decoding
from kibitz.errors import FormatError
from kibitz.formats.pgn.reading import count_games, read_games

app = typer.Typer()


@app.command()
def games(
    files: GameFiles,
    as_json: Json = False,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of good games.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if any game is bad, not only if all are.")] = False,
    encoding: Encoding = None,
) -> None:
    """Check every move of PGN files and list their games. Bad ones are reported and passed over."""
    faults, good = 0, 0

    def report(fault: FormatError) -> None:
        nonlocal faults
        faults += 1
        warn(fault)

    with compile_progress():
        for file in files:
            if count:
                good += count_games(file, report, decoding=decoding(encoding))
                continue
            for game in read_games(file, report, decoding=decoding(encoding)):
                good += 1
                if as_json:
                    moves = [move.uci() for move in game.moves]
                    print_json(
                        {"tags": game.tags, "moves": moves, "clocks": game.clocks, "final_fen": game.end().fen()}
                    )
                else:
                    white, black, date = (game.tags.get(name, "?") for name in ("White", "Black", "Date"))
                    out.print(f"{game.number:>6}  {white} - {black}  {game.result}  {date}  {len(game.codes)} plies")
    if count:
        out.print(good)
    if faults and (strict or not good):
        raise typer.Exit(1)
