"""Telling the user why a first run is slow."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kibitz.apps.cli.console import err

INTERVAL = 5.0
"""Seconds between two lines of progress."""


@contextmanager
def compile_progress(say: Callable[[str], None] | None = None) -> Iterator[None]:
    """Within the block, show on standard error that kernels are being compiled. Cached ones show nothing.

    Whole lines suit a log as well as a terminal, and a command can print or draw its own progress between them.
    """
    from kibitz.native import on_compile

    say = say or (lambda text: err.print(text, style="dim"))
    count, started, shown = 0, 0.0, 0.0

    def compiling(_: str) -> None:
        nonlocal count, started, shown
        now = time.monotonic()
        if count == 0:
            started = shown = now
            say("Compiling for this computer. This happens once, and may take a minute.")
        elif now - shown >= INTERVAL:
            shown = now
            say(f"Still compiling: {count} functions in {now - started:.0f} s")
        count += 1

    with on_compile(compiling):
        yield
