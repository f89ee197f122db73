"""The executor of a Dask cluster."""

import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from typing import Any

from kibitz.errors import KibitzError
from kibitz.parallel.store import release

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
RECOUNT_SECONDS = 2


class WorkerError(KibitzError):
    """A worker died, or a cluster cannot be used."""


class Cluster:
    """A connection to a scheduler, which gives the tasks of a lost worker to another."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads, self._counted = 1, -float("inf")
        # Dask would otherwise take equal tasks for one task.
        self.executor: Executor = client.get_executor(pure=False)

    def threads(self) -> int:
        """How many tasks the cluster can run at once. Workers may join and leave at any time."""
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            with suppress(OSError):
                self._threads = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return self._threads


@contextmanager
def connected(address: str, run: str) -> Iterator[Cluster]:
    """Raises WorkerError."""
    try:
        import distributed
    except ImportError:
        raise WorkerError("a cluster needs Dask: in the clone, run pip install '.[cluster]'") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise WorkerError(f"the cluster at {address} has no workers: start `dask worker {address}`") from None
        yield Cluster(client)
    except dask.KilledWorker:
        raise WorkerError("one task has ended several of the cluster's workers: see their logs") from None
    finally:
        if client.status == "running":
            with suppress(OSError):
                client.run(release, run, on_error="ignore")
        client.close()
