"""Runs that have no file of their own, and resume all the same."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from kibitz.files import cache_home
from kibitz.parallel.journal import Journal


@contextmanager
def scratch_journal(settings: Mapping[str, object]) -> Iterator[Journal]:
    """A journal in the cache folder, found again by its settings, and deleted once the block ends without an error."""
    digest = hashlib.sha256(json.dumps(dict(settings), sort_keys=True).encode()).hexdigest()[:24]
    with Journal(cache_home() / "runs" / f"{digest}.journal", settings) as journal:
        yield journal
    journal.path.unlink()
