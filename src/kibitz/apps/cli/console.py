"""Where commands write: results to standard output, progress and warnings to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

# Control characters but the line feed and tab, those that reorder a line, and bytes that were no text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """With whatever a terminal would obey spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


class _TextConsole(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        """Every string that is printed comes through here, also those in tables. The output may not be Unicode."""
        text = printable(text).encode(self.encoding, "backslashreplace").decode(self.encoding)
        return super().render_str(text, **options)


# Names and paths come from users, so nothing printed is read as markup.
out = _TextConsole(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = _TextConsole(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def warn(message: object) -> None:
    err.print(f"warning: {message}", style="yellow")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """The first `left` columns are flush left. Nothing is cut to fit the terminal."""
    lines = [list(header), *([printable(cell).replace("\n", " ") for cell in row] for row in rows)]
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
