"""Showing how long work is getting on."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from kibitz.apps.cli.console import err, printable

INTERVAL, LOG_INTERVAL = 5.0, 30.0
"""Seconds between two lines of progress: of compiling, and of other work."""


@contextmanager
def compile_progress(say: Callable[[str], None] | None = None) -> Iterator[None]:
    """Within the block, show on standard error that kernels are being compiled. Cached ones show nothing.

    Whole lines suit a log as well as a terminal, and a command can print or draw its own progress between them.
    """
    from kibitz.native import on_compile

    say = say or (lambda text: err.print(text, style="dim"))
    count, shown = 0, 0.0

    def compiling(_: str) -> None:
        nonlocal count, shown
        now = time.monotonic()
        if count == 0:
            shown = now
            say("Compiling for this computer. This happens once, and may take a minute.")
        elif now - shown >= INTERVAL:
            shown = now
            say(f"Still compiling: {count} functions so far")
        count += 1

    with on_compile(compiling):
        yield


class Show(Protocol):
    def __call__(self, done: float | None, status: str = "") -> None:
        """`done` is a share of the work, where that is known."""


@contextmanager
def progress_bar(title: str) -> Iterator[Show]:
    """A live bar on a terminal; in a log, a line now and then."""
    from rich import progress

    columns = (
        progress.BarColumn(20),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    bar = progress.Progress(
        title,
        *columns,
        console=err,
        transient=True,
        disable=not err.is_terminal,
        redirect_stdout=False,
        refresh_per_second=2,
    )
    task, logged = bar.add_task("", total=None), time.monotonic()

    def show(done: float | None, status: str = "") -> None:
        nonlocal logged
        bar.update(task, total=None if done is None else 1, completed=done, description=printable(status))
        if not err.is_terminal and time.monotonic() - logged > LOG_INTERVAL:
            logged = time.monotonic()
            err.print(f"{title}: {status}" if done is None else f"{title}: {done:.0%} {status}")

    with bar:
        yield show
