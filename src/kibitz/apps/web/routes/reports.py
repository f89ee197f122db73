"""The Report page."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from kibitz.apps.web.common import Model, Shop, Text
from kibitz.coach.reports.report import By, Report
from kibitz.formats.counts import counted
from kibitz.library import people
from kibitz.library.filters import Filter
from kibitz.services import games, reports, reviews
from kibitz.services.jobs import Job, Outcome
from kibitz.services.openings.basis import owner_of
from kibitz.services.progress import Progress
from kibitz.services.reports import Spots
from kibitz.services.solving import Task

router = APIRouter(prefix="/reports")


class Scope(Model):
    """Whose games, and which. By default the user's, or those of whoever has most."""

    person: Annotated[int, Field(ge=1, lt=2**62)] | None = None
    colour: Text | None = None
    speed: Text | None = None
    since: Text | None = None
    until: Text | None = None

    def wanted(self, shop: Shop) -> Filter:
        query = games.Query(colour=self.colour, speed=self.speed, since=self.since, until=self.until)
        return reports.scope_of(shop, query, self.person)


class Selection(Scope):
    by: By = "all"
    name: Text = ""
    limit: Annotated[int, Field(ge=1, le=100)] = 12
    offset: Annotated[int, Field(ge=0)] = 0


class ReportView(Model):
    person: int
    report: Report
    batch: int
    """How many games the next batch would review."""


@router.get("")
def report(shop: Shop, scope: Annotated[Scope, Query()]) -> ReportView | None:
    """None while the library has nobody to report on."""
    with shop.library() as library:
        if not (scope.person or owner_of(library)):
            return None
        wanted = scope.wanted(shop)
        batch = len(reviews.waiting(library, wanted))
    return ReportView(person=wanted.person or 0, report=reports.report_of(shop, wanted), batch=batch)


@router.get("/positions")
def positions(shop: Shop, selection: Annotated[Selection, Query()]) -> Spots:
    wanted = selection.wanted(shop)
    return reports.spots_of(shop, wanted, selection.by, selection.name, selection.limit, selection.offset)


@router.get("/drill")
def drill(shop: Shop, selection: Annotated[Selection, Query()]) -> Task | None:
    return reports.drill_of(shop, selection.wanted(shop), selection.by, selection.name)


@router.post("/review")
def review_more(shop: Shop, scope: Scope) -> Job:
    wanted = scope.wanted(shop)
    with shop.library() as library:
        name, numbers = people.get(library, wanted.person or 0).name, reviews.waiting(library, wanted)

    def work(progress: Progress) -> Outcome:
        count = reviews.review_games(shop, numbers, progress)
        return Outcome(f"Reviewed {counted(count, 'game')}.", f"/report?person={wanted.person}")

    return shop.jobs.start(f"Reviewing the games of {name}", work, lane="batch", key=f"review games of {wanted.person}")
