"""Where commands write: results to standard output, progress and warnings to standard error."""

import json
import sys
from collections.abc import Iterable, Sequence

from rich.console import Console

# Names and paths come from users, so nothing printed is read as markup.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def warn(message: object) -> None:
    err.print(f"warning: {message}", style="yellow")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """The first `left` columns are flush left. Nothing is cut to fit the terminal."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = (
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        out.print("  ".join(cells).rstrip(), style=None if number else "bold")


def print_json(record: object) -> None:
    """One object a line."""
    sys.stdout.write(json.dumps(record, allow_nan=False) + "\n")
