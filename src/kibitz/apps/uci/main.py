"""UCI on standard input and output."""

import contextlib
import os
import sys
import threading

from kibitz.apps.uci.session import Session
from kibitz.errors import KibitzError
from kibitz.players.registry import make_player

LONGEST_LINE = 1 << 20


def serve(spec: str) -> None:
    """Raises SpecError."""
    lock = threading.Lock()

    def write(text: str) -> None:
        with lock, contextlib.suppress(OSError):  # the GUI has gone, and the end of input will follow
            sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
            sys.stdout.buffer.flush()

    session, was_told = Session(make_player(spec), write), False
    try:
        while line := sys.stdin.buffer.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                write(f"info string a line is at most {LONGEST_LINE >> 20} MB long")
                while line and not line.endswith(b"\n"):
                    line = sys.stdin.buffer.readline(LONGEST_LINE)
            elif not session.handle(line.decode("utf-8-sig", "surrogateescape")):
                was_told = True
                break
    except KeyboardInterrupt:
        session.handle("quit")
        was_told = True
    if not session.close(was_told=was_told):
        os._exit(0)


def main() -> None:
    """`kibitz-uci`, for GUIs that pass no arguments. KIBITZ_PLAYER may name another player than the engine."""
    spec = os.environ.get("KIBITZ_PLAYER", "engine")
    try:
        if sys.argv[1:2] == ["bench"]:  # how OpenBench and Fishtest ask for the signature
            from kibitz.apps.cli.commands.bench import app

            app([spec, *sys.argv[2:]], prog_name="kibitz-uci bench")
        else:
            serve(sys.argv[1] if len(sys.argv) > 1 else spec)
    except KibitzError as error:
        sys.exit(f"error: {error}")
