import threading

import chess
import pytest

from kibitz.errors import KibitzError
from kibitz.players.protocol import Limits
from kibitz.services.jobs import MOST_WAITING, MOST_WARNINGS, Outcome
from kibitz.services.workshop import MOST_IDLE, Workshop

FOR_EVER = 600
"""Seconds. Work that long ends only if it is stopped."""


@pytest.fixture
def shop():
    with Workshop() as made:
        yield made


def pausing(progress):
    progress.show(0.25, "a site asks us to wait")
    progress.pause(FOR_EVER)


def test_a_job_tells_its_progress_warnings_and_outcome(shop, wait_until):
    go_on = threading.Event()

    def work(progress):
        for number in range(100):
            progress.warn(number)
        progress.show(0.5, "half way")
        go_on.wait()
        return Outcome("All done", "/games")

    name = shop.jobs.start("Work", work).id
    wait_until(lambda: shop.jobs.find(name).status == "half way")
    assert (shop.jobs.find(name).state, shop.jobs.find(name).done) == ("running", 0.5)
    go_on.set()
    job = shop.jobs.wait(name)
    assert (job.state, job.outcome.link, len(job.warnings)) == ("done", "/games", MOST_WARNINGS)


def test_a_review_never_queues_behind_a_batch_or_a_pause(shop):
    others = [shop.jobs.start("Slow", pausing, lane=lane) for lane in ("batch", "batch", "sites", "files")]
    assert shop.jobs.wait(shop.jobs.start("Review", lambda _: None).id).state == "done"
    assert not any(shop.jobs.find(job.id).is_over for job in others)


def test_stopping_ends_a_pause_and_a_waiting_job_never_runs(shop, wait_until):
    ran = []
    first, second = shop.jobs.start("A", pausing, lane="sites"), shop.jobs.start("B", ran.append, lane="sites")
    wait_until(lambda: shop.jobs.find(first.id).status)
    assert shop.jobs.stop(second.id).state == "stopped"
    shop.jobs.stop(first.id)
    assert shop.jobs.wait(first.id).state == "stopped"
    shop.jobs.wait(shop.jobs.start("C", lambda _: None, lane="sites").id)
    assert ran == []


def test_stopping_ends_a_search(shop):
    searching = threading.Event()

    def work(progress):
        with shop.engine() as engine:
            engine.play(chess.Board(), Limits(), control=progress.control, report=lambda _: searching.set())
        progress.check()

    job = shop.jobs.start("Search", work)
    searching.wait()
    shop.jobs.stop(job.id)
    assert shop.jobs.wait(job.id).state == "stopped"


def test_the_same_work_is_not_started_twice_unless_it_was_stopped(shop):
    first = shop.jobs.start("A", pausing, key="review 1")
    assert shop.jobs.start("A", pausing, key="review 1").id == first.id
    assert shop.jobs.start("A", pausing, key="review 2").id != first.id
    shop.jobs.stop(first.id)
    assert shop.jobs.start("A", pausing, key="review 1").id != first.id


@pytest.mark.parametrize(
    ("error", "told"), [(KibitzError("no such game"), "no such game"), (KeyError(1), "internal error: KeyError(1)")]
)
def test_a_failure_is_told_and_the_lane_goes_on(shop, error, told):
    def fail(_):
        raise error

    failed, later = shop.jobs.start("A", fail, lane="batch"), shop.jobs.start("B", lambda _: None, lane="batch")
    assert (shop.jobs.wait(later.id).state, shop.jobs.find(failed.id).error) == ("done", told)


def test_a_full_lane_refuses_and_closing_stops_all():
    with Workshop() as shop:
        for _ in range(MOST_WAITING):
            shop.jobs.start("A", pausing, lane="batch")
        with pytest.raises(KibitzError, match="waiting already"):
            shop.jobs.start("A", pausing, lane="batch")
    assert {job.state for job in shop.jobs.all()} == {"stopped"}


def test_tools_are_lent_to_one_borrower_each_and_closed_in_the_end():
    class Tool:
        closed = 0

        def close(self):
            Tool.closed += 1

    with Workshop() as shop:
        with shop.borrow(Tool) as first, shop.borrow(Tool) as second, shop.borrow(Tool) as third:
            assert len({first, second, third}) == 3
        assert Tool.closed == 3 - MOST_IDLE
        with shop.borrow(Tool) as again:
            assert again in (first, second, third)
    assert Tool.closed == 3


def test_a_search_does_not_depend_on_the_last_borrower(shop):
    def search(lines):
        with shop.engine(lines) as engine:
            return engine.play(chess.Board(), Limits(nodes=5000)).lines

    first = search(1)
    assert len(search(3)) == 3
    assert search(1) == first
