"""An outside program as lines of text, which can neither block its caller nor fill memory nor outlive it."""

import os
import shutil
import subprocess
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Literal

from kibitz.errors import PlayerError, SpecError
from kibitz.players.outside_group import Group

CHUNK = 1 << 16
LONGEST_LINE = 1 << 20
UNREAD_CHUNKS = 64
# One answer may take this many bytes and this many more each second; a short line counts as LINE_COST.
BURST, BYTES_A_SECOND, LINE_COST = 32 << 20, 1 << 20, 100
PATIENCE = 0.05
"""Seconds between looks at the deadline while the program is silent."""

Fault = Literal["crash", "hang", "flood", "illegal move"]


class EngineError(PlayerError):
    """An outside engine failed. `fault` says how."""

    def __init__(self, message: str, fault: Fault = "crash") -> None:
        super().__init__(message)
        self.fault = fault


class Process:
    """A running program. Threads serve its pipes, since on Windows a pipe cannot be given a timeout."""

    def __init__(self, name: str, program: str, arguments: str = "", directory: str = "") -> None:
        self._name = name
        group = _start(program, arguments, directory)
        self._child = group.child
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._complaints: deque[bytes] = deque(maxlen=4)
        self._partial = b""
        ended = threading.Event()
        # Also runs when this object is dropped, or Python exits, without `kill`.
        self._end = weakref.finalize(self, _end, group, self._outbox, ended, os.getpid())
        _background(_write, self._child.stdin, self._outbox)
        _background(_read, self._child.stdout, self._inbox, ended)
        self._listener = _background(_keep_last, self._child.stderr, self._complaints)

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def send(self, *lines: str) -> None:
        """Any thread may call this. If the program is gone, `answers` says so."""
        self._outbox.put("\n".join((*lines, "")).encode(errors="replace"))

    def discard_unread(self) -> None:
        for _ in range(self._inbox.qsize()):
            self._inbox.get()
        self._partial = b""

    def answers(self, overdue: Callable[[], str | None]) -> Iterator[list[str]]:
        """Yield lines as they come. Raises EngineError on a crash, on a flood, or once `overdue` gives a reason."""
        started, spent, alive = time.monotonic(), 0, True
        while True:
            try:
                chunk = self._inbox.get(timeout=PATIENCE)
            except Empty:
                if not alive:  # A child of the program may hold the pipe open.
                    raise self._crash() from None
                alive = self.alive
            else:
                if not chunk:
                    raise self._crash()
                whole, _, self._partial = (self._partial + chunk).rpartition(b"\n")
                lines = whole.decode(errors="replace").split("\n")
                spent += max(len(chunk), LINE_COST * len(lines))
                if len(self._partial) > LONGEST_LINE:
                    raise self.error("flood", f"flooded its output with a line of over {LONGEST_LINE >> 20} MB")
                if spent > BURST + BYTES_A_SECOND * (time.monotonic() - started):
                    raise self.error("flood", "flooded its output")
                yield lines
            if reason := overdue():
                raise self.error("hang", f"hung: {reason}")

    def error(self, fault: Fault, what: str) -> EngineError:
        return EngineError(f"{self._name} {what}", fault)

    def wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)

    def kill(self) -> None:
        """End the program and its children."""
        self._end()

    def _crash(self) -> EngineError:
        self.wait(1)
        code = self._child.returncode
        self.kill()
        self._listener.join(0.5)
        how = "it closed its output" if code is None else f"signal {-code}" if code < 0 else f"exit code {code}"
        said = b"".join(self._complaints).decode(errors="replace").strip().splitlines()
        return self.error("crash", f"crashed ({how})" + (f": {said[-1][:200]!r}" if said else ""))


def _expanded(program: str) -> str:
    return os.path.expanduser(program.strip('"'))  # noqa: PTH111 (Path would drop the ./ of ./engine)


def find_program(program: str) -> str | None:
    # Debian keeps chess engines in /usr/games, which is often not on the PATH.
    return shutil.which(_expanded(program)) or shutil.which(_expanded(program), path="/usr/games")


def _start(program: str, arguments: str, directory: str) -> Group:
    found = find_program(program)
    if found is None:
        cause = "not a program" if Path(_expanded(program)).exists() else "no such program"
        raise SpecError(f"cannot run {program}: {cause}")
    try:
        return Group(str(Path(found).absolute()), arguments, directory or None)
    except (OSError, ValueError) as error:
        raise SpecError(f"cannot run {program}: {error}") from error


def _end(group: Group, outbox: SimpleQueue[bytes], ended: threading.Event, owner: int) -> None:
    if os.getpid() != owner:  # A forked copy of Python must leave its parent's engine alone.
        return
    group.kill()
    ended.set()
    outbox.put(b"")


def _background(job: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=job, args=arguments, daemon=True)
    thread.start()
    return thread


def _write(pipe: IO[bytes], outbox: SimpleQueue[bytes]) -> None:
    with suppress(OSError), pipe:
        while data := outbox.get():
            while data:
                data = data[pipe.write(data) :]


def _read(pipe: IO[bytes], inbox: SimpleQueue[bytes], ended: threading.Event) -> None:
    with suppress(OSError), pipe:
        while not ended.is_set() and (chunk := pipe.read(CHUNK)):
            inbox.put(chunk)
            while inbox.qsize() > UNREAD_CHUNKS and not ended.wait(0.005):
                pass
    inbox.put(b"")


def _keep_last(pipe: IO[bytes], chunks: deque[bytes]) -> None:
    with suppress(OSError), pipe:
        while chunk := pipe.read(CHUNK):
            chunks.append(chunk)
