"""Work spread over processes or a Dask cluster, and runs that resume."""

from kibitz.parallel.journal import Journal, JournalError, OtherRunError
from kibitz.parallel.resuming import scratch_journal
from kibitz.parallel.store import borrowed
from kibitz.parallel.workers import WorkerError, Workers, cores

__all__ = ["Journal", "JournalError", "OtherRunError", "WorkerError", "Workers", "borrowed", "cores", "scratch_journal"]
