"""Executors on this machine."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import ParamSpec, TypeVar

from kibitz.parallel.store import release

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class InlineExecutor(Executor):
    """Does each task at once, in the caller's thread."""

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


@contextmanager
def processes(count: int, run: str) -> Iterator[Executor]:
    """Worker processes that end, even in the middle of a task, when the block ends or this process dies."""
    context = multiprocessing.get_context("spawn")  # A fork would copy the locks of other threads.
    lifeline, held_end = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(count, context, initializer=_start_worker, initargs=(lifeline, run))
    try:
        yield executor
    finally:
        held_end.close()
        # Wait first, or `shutdown` would dismiss idle workers before they have closed what they keep.
        for worker in list(executor._processes.values()):
            worker.join()
        executor.shutdown()
        lifeline.close()


def _start_worker(lifeline: Connection, run: str) -> None:
    leaving = threading.Lock()

    def leave() -> None:
        if not leaving.acquire(blocking=False):
            return
        try:
            release(run)
            atexit._run_exitfuncs()  # Ends the programs that an unfinished task has started.
        finally:
            os._exit(0)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        leave()

    # Ctrl-C reaches every process of the terminal, and is the parent's to handle. SIG_IGN would be inherited.
    signal.signal(signal.SIGINT, lambda *_: None)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: leave())
    threading.Thread(target=watch, daemon=True).start()
