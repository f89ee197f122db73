"""Calling a service from a command."""

from collections.abc import Iterator
from contextlib import contextmanager

from kibitz.apps.cli.console import warn
from kibitz.apps.cli.progress import compile_progress, progress_bar
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop


@contextmanager
def workshop() -> Iterator[Workshop]:
    """On the user's data folder. It says so when kernels are being compiled."""
    with compile_progress(), Workshop() as shop:
        yield shop


@contextmanager
def shown_progress(title: str) -> Iterator[Progress]:
    """A bar and warnings, on standard error."""
    with progress_bar(title) as show:
        yield Progress(show, warn)
