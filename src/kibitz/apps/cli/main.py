"""The `kibitz` command: loads the one command that is asked for, and turns errors into one line."""

import importlib
import sys
from collections.abc import Sequence

import typer

from kibitz.apps.cli.console import err
from kibitz.apps.cli.index import commands_in
from kibitz.apps.loading import loading
from kibitz.errors import KibitzError

COMMANDS = "kibitz.apps.cli.commands"
SUMMARY = "A chess sparring partner, coach and engine that works offline. With no command, it starts the app."
GROUPS = {"train": "Train a model.", "experiment": "Repeat an experiment of the papers."}


def _unloaded() -> None:
    """Stands in for a command that is only listed."""


def _gather(package: str, summary: str, words: Sequence[str] | None) -> typer.Typer:
    group = typer.Typer(help=summary, add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
    listed = commands_in(package)
    wanted = {each.module for each in listed if words is None or each.name in words[:1]}
    for module in sorted(wanted):
        group.add_typer(importlib.import_module(module).app)
    for each in listed:
        if each.module not in wanted:
            group.command(each.name, help=each.summary)(_unloaded)
    return group


def build(words: Sequence[str] | None = None) -> typer.Typer:
    """The commands that can run `words`, with the others only listed. With no words, all are loaded."""
    if words is not None:
        words = [word for word in words if word != "--"]
    app = _gather(COMMANDS, SUMMARY, words)
    for name, summary in GROUPS.items():
        if words is None or name in words[:1]:
            app.add_typer(_gather(f"{COMMANDS}.{name}", summary, words and words[1:]), name=name)
        else:
            app.command(name, help=summary)(_unloaded)
    return app


def main() -> None:
    words = sys.argv[1:] or ["serve"]
    try:
        with loading():
            app = build(words)
        app(words, prog_name="kibitz")
    except KibitzError as error:
        err.print(f"error: {error}", style="red")
        sys.exit(1)
    except OSError as error:
        err.print(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}", style="red")
        sys.exit(1)
