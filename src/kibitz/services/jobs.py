"""Slow work in the background, while the pages ask how far it is."""

import logging
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Literal

from kibitz.errors import KibitzError
from kibitz.services.progress import Progress, StoppedError

Lane = Literal["waited", "batch", "files", "sites"]
"""Jobs queue only behind those of their own lane: what the user is waiting for, many games at once, files that are
being read, or a site's requests and pauses."""
State = Literal["waiting", "running", "done", "stopped", "failed"]

WORKERS: dict[Lane, int] = {"waited": 2, "batch": 1, "files": 1, "sites": 1}
MOST_WAITING, MOST_KEPT, MOST_WARNINGS = 50, 100, 20


@dataclass(frozen=True)
class Outcome:
    """What a job tells the user when it is done."""

    text: str = ""
    link: str | None = None
    """The address in the app where the result is to be seen."""
    data: object = None
    """For the page that started it: a dataclass, or anything else that JSON can hold."""


@dataclass(frozen=True)
class Job:
    """As it stood when it was asked for."""

    id: str
    key: str
    title: str
    lane: Lane
    state: State = "waiting"
    done: float | None = None
    status: str = ""
    warnings: tuple[str, ...] = ()
    outcome: Outcome | None = None
    error: str | None = None

    @property
    def is_over(self) -> bool:
        return self.state not in ("waiting", "running")


Work = Callable[[Progress], Outcome | None]


@dataclass
class _Entry:
    job: Job
    progress: Progress = field(init=False)
    ended: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.progress = Progress(self._show, self._warn)

    def _show(self, done: float | None, status: str) -> None:
        self.job = replace(self.job, done=done, status=status)

    def _warn(self, message: str) -> None:
        if len(self.job.warnings) < MOST_WARNINGS:
            self.job = replace(self.job, warnings=(*self.job.warnings, message))


class Jobs:
    """Its methods may be called from any thread."""

    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}
        self._lock = threading.Lock()
        self._lanes = {lane: ThreadPoolExecutor(count, f"jobs-{lane}") for lane, count in WORKERS.items()}

    def start(self, title: str, work: Work, *, lane: Lane = "waited", key: str = "") -> Job:
        """An unfinished job with the same `key`, such as `review 7`, stands in for this one. Raises KibitzError."""
        with self._lock:
            busy = [each for each in self._entries.values() if not each.job.is_over]
            for each in busy:
                if key and each.job.key == key and not each.progress.control.stopped:
                    return each.job
            if sum(each.job.lane == lane for each in busy) >= MOST_WAITING:
                raise KibitzError(f"{MOST_WAITING} tasks are waiting already")
            # Not a counter: after a restart, a page must not take another job for the one that it follows.
            entry = _Entry(Job(secrets.token_hex(8), key, title, lane))
            self._entries[entry.job.id] = entry
            for name in [name for name, each in self._entries.items() if each.job.is_over][:-MOST_KEPT]:
                del self._entries[name]
        self._lanes[lane].submit(self._run, entry, work)
        return entry.job

    def all(self) -> list[Job]:
        """Oldest first."""
        with self._lock:
            return [each.job for each in self._entries.values()]

    def find(self, name: str) -> Job:
        return self._entry(name).job

    def wait(self, name: str, seconds: float | None = None) -> Job:
        """Until it is over, or for `seconds`."""
        entry = self._entry(name)
        entry.ended.wait(seconds)
        return entry.job

    def stop(self, name: str) -> Job:
        entry = self._entry(name)
        with self._lock:
            entry.progress.control.stop()
            if entry.job.state == "waiting":
                entry.job = replace(entry.job, state="stopped")
                entry.ended.set()
        return entry.job

    def close(self) -> None:
        """Stop them all, and wait until they have."""
        for job in self.all():
            self.stop(job.id)
        for lane in self._lanes.values():
            lane.shutdown()

    def _entry(self, name: str) -> _Entry:
        if (entry := self._entries.get(name)) is None:
            raise KibitzError("that task is forgotten: Kibitz may have been restarted")
        return entry

    def _run(self, entry: _Entry, work: Work) -> None:
        with self._lock:
            if entry.job.is_over:
                return
            entry.job = replace(entry.job, state="running")
        try:
            outcome = work(entry.progress)
            entry.job = replace(entry.job, state="done", done=1.0, outcome=outcome)
        except StoppedError:
            entry.job = replace(entry.job, state="stopped")
        except (KibitzError, OSError) as error:
            entry.job = replace(entry.job, state="failed", error=str(error))
        except Exception as error:  # nobody else would hear of it
            logging.getLogger(__name__).exception(entry.job.title)
            entry.job = replace(entry.job, state="failed", error=f"internal error: {error!r}")
        entry.ended.set()
