"""The `kibitz` command: gathers the modules under `commands`, and turns errors into one line."""

import importlib
import pkgutil
import sys
from types import ModuleType

import typer

from kibitz.apps.cli import commands
from kibitz.apps.cli.commands import experiment, train
from kibitz.apps.cli.console import err
from kibitz.errors import KibitzError


def _gather(package: ModuleType, summary: str) -> typer.Typer:
    group = typer.Typer(help=summary, add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
    for module in pkgutil.iter_modules(package.__path__):
        if not module.ispkg:
            group.add_typer(importlib.import_module(f"{package.__name__}.{module.name}").app)
    return group


def build() -> typer.Typer:
    app = _gather(
        commands, "A chess sparring partner, coach and engine that works offline. With no command, it starts the app."
    )
    app.add_typer(_gather(train, "Train a model."), name="train")
    app.add_typer(_gather(experiment, "Repeat an experiment of the papers."), name="experiment")
    return app


def main() -> None:
    try:
        build()(sys.argv[1:] or ["serve"], prog_name="kibitz")
    except KibitzError as error:
        err.print(f"error: {error}", style="red")
        sys.exit(1)
    except OSError as error:
        err.print(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}", style="red")
        sys.exit(1)
