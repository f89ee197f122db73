"""The explorer, leaks and preparation."""

from dataclasses import replace
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from pydantic import Field

from kibitz.apps.web.common import Colour, Model, Position, Rating, Shop, Text, Words
from kibitz.library.filters import Filter
from kibitz.services.games import Query, filter_of
from kibitz.services.jobs import Job, Outcome
from kibitz.services.openings import explorer, preparing
from kibitz.services.openings.basis import owner_of
from kibitz.services.positions import legal
from kibitz.services.progress import Progress
from kibitz.services.sites import Site
from kibitz.services.workshop import Workshop

router = APIRouter(prefix="/openings")


class WhoseGames(Model):
    person: int | None = Field(default=None, ge=1, lt=2**62)
    """By default the user."""
    everyone: bool = False
    colour: Colour | None = None
    speed: Text | None = None
    since: Text | None = None
    until: Text | None = None

    def filter(self, shop: Workshop) -> Filter:
        with shop.library() as library:
            narrowed = filter_of(library, Query(speed=self.speed, since=self.since, until=self.until))
            owner = None if self.everyone else owner_of(library)
        return replace(narrowed, person=self.person or (owner.id if owner else None), colour=self.colour)


class ExplorerQuestion(Position, WhoseGames):
    pass


class ScoresQuestion(Position):
    candidates: list[Text] = Field(max_length=explorer.MOST_SCORED)


class BriefingQuestion(WhoseGames):
    rating: Rating | None = None


class OpponentAccount(Model):
    site: Site
    user: Text
    contact: Text = ""


@router.post("/explore")
def explore(shop: Shop, question: ExplorerQuestion) -> explorer.Explored:
    return explorer.explore(shop, question.board(), question.filter(shop))


@router.post("/scores")
def scores(shop: Shop, question: ScoresQuestion) -> dict[str, str]:
    board = question.board()
    return explorer.scores_of(shop, board, [legal(board, uci) for uci in question.candidates])


@router.post("/leaks")
def leaks(shop: Shop, question: WhoseGames) -> explorer.Leaks:
    return explorer.find_leaks(shop, question.filter(shop), Progress())


@router.post("/briefing")
def briefing(shop: Shop, question: BriefingQuestion) -> preparing.Preparation:
    return preparing.prepare(shop, question.filter(shop), Progress(), question.rating)


def _ready(person: int) -> Outcome:
    return Outcome("Their games are here.", f"/openings/prepare?{urlencode({'person': person})}", person)


@router.post("/opponents")
def fetch_opponent(shop: Shop, account: OpponentAccount) -> Job:
    def work(progress: Progress) -> Outcome:
        return _ready(preparing.fetch_opponent(shop, account.site, account.user, progress, account.contact).id)

    return shop.jobs.start(f"Fetching {account.user}'s games", work, lane="sites", key=f"opponent {account}")


@router.post("/opponents/import")
async def import_opponent(shop: Shop, request: Request, file: Words, name: Words = "") -> Job:
    data = await request.body()

    def work(progress: Progress) -> Outcome:
        player = name.strip() or preparing.busiest_in(file, data)
        return _ready(preparing.import_opponent(shop, player, [(file, data)], progress).id)

    return shop.jobs.start(f"Importing {file}", work, lane="files")
