"""One way to run many tasks, wherever they run."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack
from itertools import islice
from typing import Self, TypeVar

from kibitz.parallel.cluster import Cluster, WorkerError, connected
from kibitz.parallel.local import InlineExecutor, processes
from kibitz.parallel.store import perform, release

__all__ = ["WorkerError", "Workers", "cores"]

Task = TypeVar("Task")
Result = TypeVar("Result")

TASKS_A_WORKER = 2
"""One to work on and one waiting, so that no worker idles while its result travels."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """`concurrency` local processes, or every worker of the Dask scheduler at the address `cluster`.

    With a `concurrency` of 0, tasks run in the calling thread. Processes import the main module afresh, so a script
    that uses them needs the usual `if __name__ == "__main__":`. Leaving the `with` block abandons unfinished tasks.
    """

    executor: Executor

    def __init__(self, concurrency: int = 1, cluster: str | None = None) -> None:
        self._concurrency, self._address = concurrency, cluster
        self._cluster: Cluster | None = None
        self._run = secrets.token_hex(8)
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        if self._address:
            self._cluster = self._exits.enter_context(connected(self._address, self._run))
            self.executor = self._cluster.executor
        elif self._concurrency:
            self.executor = self._exits.enter_context(processes(self._concurrency, self._run))
        else:
            self.executor = InlineExecutor()
            self._exits.callback(release, self._run)
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: object) -> None:
        self._exits.__exit__(kind, error, None)

    def run(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        """Yield each task with its result, once, in the order in which they finish.

        `tasks` is read only as workers come free, so it may be endless or depend on the results so far. `function`
        must be importable. What it raises is raised here; a dead local worker or a lost scheduler is a WorkerError.
        """
        waiting = iter(tasks)
        flying: dict[Future[Result], Task] = {}
        try:
            while True:
                for task in islice(waiting, max(0, self._room() - len(flying))):
                    flying[self.executor.submit(perform, self._run, function, task, expires=bool(self._cluster))] = task
                if not flying:
                    return
                # The timeout lets new workers be noticed, and Ctrl-C on Windows.
                done = wait(flying, timeout=1, return_when=FIRST_COMPLETED).done
                for future in [future for future in flying if future in done]:
                    yield flying.pop(future), future.result()
        except BrokenExecutor:
            raise WorkerError("a worker process died, perhaps for lack of memory") from None
        except CancelledError:
            raise WorkerError(f"the cluster at {self._address} was lost") from None

    def _room(self) -> int:
        return max(1, TASKS_A_WORKER * (self._cluster.threads() if self._cluster else self._concurrency))
