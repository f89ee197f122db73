"""Long work, done one piece at a time while the pages ask how far it is."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from queue import SimpleQueue
from typing import Any

from kibitz.errors import KibitzError

MOST_WAITING, MOST_KEPT, MOST_WARNINGS = 10, 100, 20


class CancelledError(KibitzError):
    pass


@dataclass
class Job:
    id: int
    title: str
    done: float | None = None
    status: str = "waiting"
    warnings: list[str] = field(default_factory=list)
    finished: bool = False
    cancelled: bool = False
    result: Any = None
    error: str | None = None

    def show(self, done: float | None, status: str = "") -> None:
        """This is also where cancelled work ends."""
        if self.cancelled:
            raise CancelledError("stopped; what was done is kept")
        self.done, self.status = done, status

    def warn(self, message: object) -> None:
        self.warnings = [*self.warnings, str(message)][:MOST_WARNINGS]


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._numbers, self._lock = count(1), threading.Lock()
        self._queue: SimpleQueue[tuple[Job, Callable[[Job], Any]]] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def start(self, title: str, work: Callable[[Job], Any]) -> Job:
        """Work with the same title that is not yet finished stands in for it. Raises KibitzError."""
        with self._lock:
            waiting = [job for job in self._jobs.values() if not job.finished]
            if same := [job for job in waiting if job.title == title and not job.cancelled]:
                return same[0]
            if len(waiting) >= MOST_WAITING:
                raise KibitzError(f"{MOST_WAITING} tasks are waiting already")
            job = Job(next(self._numbers), title)
            self._jobs[job.id] = job
            self._jobs.pop(job.id - MOST_KEPT, None)
        self._queue.put((job, work))
        return job

    def find(self, number: int) -> Job:
        if number not in self._jobs:
            raise KibitzError("that task is forgotten: the server may have been restarted")
        return self._jobs[number]

    def _work(self) -> None:
        while True:
            job, work = self._queue.get()
            try:
                job.show(None)
                job.result = work(job)
            except (KibitzError, OSError) as error:
                job.error = str(error)
            except Exception as error:  # the other jobs must still be done
                logging.getLogger(__name__).exception(job.title)
                job.error = f"internal error: {error!r}"
            job.finished = True
