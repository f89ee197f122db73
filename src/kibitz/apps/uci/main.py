"""UCI on standard input and output."""

import contextlib
import os
import sys
import threading

from kibitz.apps.uci.session import Session
from kibitz.errors import KibitzError
from kibitz.players.registry import make_player

LONGEST_LINE = 1 << 20
FAREWELL = 0.5
"""Seconds that `quit` waits for a compile or a perft, which cannot be stopped."""


def serve(spec: str) -> None:
    """Raises SpecError."""
    lock = threading.Lock()

    def write(text: str) -> None:
        with lock, contextlib.suppress(OSError):  # the GUI has gone, and the end of input will follow
            sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
            sys.stdout.buffer.flush()

    session, patience = Session(make_player(spec), write), None
    try:
        while line := sys.stdin.buffer.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                write(f"info string a line is at most {LONGEST_LINE >> 20} MB long")
                while line and not line.endswith(b"\n"):
                    line = sys.stdin.buffer.readline(LONGEST_LINE)
            elif not session.handle(line.decode("utf-8-sig", "surrogateescape")):
                patience = FAREWELL
                break
    except KeyboardInterrupt:
        session.handle("quit")
        patience = FAREWELL
    if not session.close(patience):
        os._exit(0)


def main() -> None:
    """`kibitz-uci`, for GUIs that pass no arguments. KIBITZ_PLAYER may name another player than the engine."""
    try:
        serve(sys.argv[1] if len(sys.argv) > 1 else os.environ.get("KIBITZ_PLAYER", "engine"))
    except KibitzError as error:
        sys.exit(f"error: {error}")
