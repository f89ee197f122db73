"""Where commands write: results to standard output, progress and warnings to standard error."""

import json
import sys

from rich.console import Console

# Names and paths come from users, so nothing printed is read as markup.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def warn(message: object) -> None:
    err.print(f"warning: {message}", style="yellow")


def print_json(record: object) -> None:
    """One object a line."""
    sys.stdout.write(json.dumps(record, allow_nan=False) + "\n")
