"""What a worker keeps from one task to the next, such as a running engine or a loaded net."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

MOST_IDLE = 32
IDLE_SECONDS = 120.0
"""A cluster's workers outlive a run that is killed, so they drop what nobody has used for this long."""


class Closable(Protocol):
    def close(self) -> object: ...


Thing = TypeVar("Thing", bound=Closable)
Task = TypeVar("Task")
Result = TypeVar("Result")

_run: ContextVar[str] = ContextVar("run", default="")
_lock = threading.Lock()
_idle: list[tuple[str, Hashable, Any]] = []
_expiry: dict[str, threading.Timer] = {}


@contextmanager
def borrowed(key: Hashable, make: Callable[[], Thing]) -> Iterator[Thing]:
    """Within a task, lend the thing that an earlier task of this run left under `key`, or else `make` one.

    No two borrowers hold the same thing. It is closed when the run ends, or if the block raises.
    """
    run = _run.get()
    with _lock:
        found = next((i for i, entry in enumerate(_idle) if entry[:2] == (run, key)), None)
        thing = None if found is None else _idle.pop(found)[2]
    thing = make() if thing is None else thing
    try:
        yield thing
    except BaseException:
        thing.close()
        raise
    with _lock:
        _idle.append((run, key, thing))
        surplus = _idle.pop(0) if len(_idle) > MOST_IDLE else None
    if surplus:
        surplus[2].close()


def perform(run: str, function: Callable[[Task], Result], task: Task, *, expires: bool = False) -> Result:
    """Do one task of `run`. Runs share nothing, since an engine may have been rebuilt between them."""
    token = _run.set(run)
    try:
        return function(task)
    finally:
        _run.reset(token)
        if expires:
            _postpone_release(run)


def release(run: str) -> None:
    """Close all that `run` has left in this process."""
    with _lock:
        if timer := _expiry.pop(run, None):
            timer.cancel()
        leaving = [thing for owner, _, thing in _idle if owner == run]
        _idle[:] = [entry for entry in _idle if entry[0] != run]
    for thing in leaving:
        with suppress(Exception):
            thing.close()


def _postpone_release(run: str) -> None:
    with _lock:
        if earlier := _expiry.get(run):
            earlier.cancel()
        _expiry[run] = timer = threading.Timer(IDLE_SECONDS, release, [run])
        timer.daemon = True
        timer.start()
