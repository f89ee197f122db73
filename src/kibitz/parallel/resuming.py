"""Runs that have no file of their own, and resume all the same."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from kibitz.files import cache_home
from kibitz.parallel.journal import Journal, OtherRunError, contents_of


@contextmanager
def scratch_journal(settings: Mapping[str, object], files: Sequence[Path] = ()) -> Iterator[Journal]:
    """A journal in the cache folder, found again by its settings and files, and deleted once the run has ended well."""
    digest = hashlib.sha256(json.dumps([dict(settings), contents_of(files)], sort_keys=True).encode()).hexdigest()[:24]
    path = cache_home() / "runs" / f"{digest}.journal"
    try:
        with Journal(path, settings, files, force=True) as journal:
            yield journal
    except OtherRunError:  # damaged: the next run begins anew
        path.unlink(missing_ok=True)
        raise
    path.unlink(missing_ok=True)
