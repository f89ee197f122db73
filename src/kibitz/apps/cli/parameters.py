"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.errors import SpecError

Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
Concurrency = Annotated[int, typer.Option(min=1, max=1024, help="Processes to work in.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's workers instead.")]
Spec = Annotated[str, typer.Argument(help="A player: NAME[:ARGUMENT][,key=value...]. See `kibitz players`.")]
Fen = Annotated[list[str] | None, typer.Argument(help="A FEN, in quotes or not. By default the start.", metavar="FEN")]
GameFiles = Annotated[list[Path], typer.Argument(help="PGN, plain or compressed; - is standard input.")]
Depth = Annotated[int | None, typer.Option(min=1, help="Plies to search.")]
Nodes = Annotated[int | None, typer.Option(min=1, help="Nodes a move.")]
Movetime = Annotated[int | None, typer.Option(min=1, metavar="MS", help="Milliseconds a move.")]
Openings = Annotated[
    Path | None, typer.Option(help="PGN or EPD, shuffled by the seed; or startpos. By default, varied ones.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


def _encoding(name: str | None) -> str | None:
    if name is None:
        return None
    from kibitz.formats.text import known_encoding

    try:
        return known_encoding(name)
    except SpecError as error:
        raise typer.BadParameter(str(error)) from None


Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", callback=_encoding, help="Of the files read, such as windows-1250. Else it is guessed."
    ),
]


def _picture(path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise typer.BadParameter("must end in .png, .svg or .pdf")
    return path


Plot = Annotated[
    Path | None,
    typer.Option(dir_okay=False, callback=_picture, help="Draw the results in this .png, .svg or .pdf file."),
]
