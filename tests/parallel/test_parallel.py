import math
import os

import pytest

from kibitz.parallel import Journal, JournalError, WorkerError, Workers


@pytest.mark.parametrize("concurrency", [0, 2])
def test_every_task_is_done_once_and_errors_come_back(concurrency):
    with Workers(concurrency) as workers:
        assert sorted(workers.run(math.isqrt, range(50))) == [(number, math.isqrt(number)) for number in range(50)]
        with pytest.raises(ValueError, match="nonnegative"):
            list(workers.run(math.isqrt, [-1]))


def test_a_dead_worker_is_reported():
    with pytest.raises(WorkerError, match="died"), Workers(1) as workers:
        list(workers.run(os._exit, [1]))


def test_a_journal_keeps_first_results_for_its_own_run_only(tmp_path):
    path = tmp_path / "run"
    with Journal(path, {"seed": 1}) as journal:
        for number, result in ((2, b"bytes"), (1, {"a": 1}), (1, "again")):
            journal.add(number, result)
        with pytest.raises(JournalError, match="in use"):
            Journal(path, {"seed": 1})
    with pytest.raises(JournalError, match="seed was 1, not 2"):
        Journal(path, {"seed": 2})
    with Journal(path, {"seed": 1}) as journal:
        assert list(journal.items()) == [(1, {"a": 1}), (2, b"bytes")]
