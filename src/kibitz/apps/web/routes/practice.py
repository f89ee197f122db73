"""Solving cards, puzzles, endings and the day's sitting."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import Field

from kibitz.apps.web.common import Model, Number, Shop, Text, Words, download
from kibitz.formats.text import Decoding
from kibitz.library import cards, people
from kibitz.library.errors import NotFoundError
from kibitz.practice.puzzles import Origin
from kibitz.practice.solving import SolvingHint
from kibitz.services import endings, puzzle_files, puzzles, solving, today
from kibitz.services.jobs import Job, Outcome
from kibitz.services.positions import MOST_PLIES
from kibitz.services.progress import Progress

router = APIRouter(prefix="/practice")

Whose = Annotated[int | None, Query(ge=1, lt=2**62)]
_MOST_EXPORTED = 1000


class SoFar(Model):
    attempts: int = Field(ge=0)
    played: list[Text] = Field(default=[], max_length=MOST_PLIES)
    hints: int = Field(default=0, ge=0, le=solving.GIVEN_AWAY)

    def tried(self) -> solving.Try:
        return solving.Try(self.attempts, self.played, self.hints)


class NextMove(SoFar):
    move: Text


class HintedMove(Model):
    move: str


class TableFolders(Model):
    folders: Text


class Going(Model):
    skip: bool = False
    afresh: bool = False


@router.post("/cards/{card}/answer")
def answer_card(shop: Shop, card: Number, body: NextMove) -> solving.Answer:
    return solving.answer(shop, card, body.tried(), body.move)


@router.post("/cards/{card}/solution")
def give_up_card(shop: Shop, card: Number, body: SoFar) -> solving.Answer:
    return solving.give_up(shop, card, body.tried())


@router.post("/cards/{card}/hints")
def card_hints(shop: Shop, card: Number, body: SoFar) -> list[SolvingHint]:
    return solving.hints(shop, card, body.played)


@router.delete("/cards/{card}", status_code=204)
def drop_card(shop: Shop, card: Number) -> None:
    with shop.library() as library:
        solving.drop(library, card)


@router.get("/mistakes")
def next_mistake(shop: Shop, person: Whose = None, motif: Words = "") -> solving.Mistakes | None:
    """Null where the library has no games."""
    with shop.library() as library:
        try:
            person = person or people.choose(library, None).id
        except NotFoundError:
            return None
        return solving.next_mistake(library, person, motif or None)


@router.get("/mistakes/pgn", response_class=StreamingResponse)
def export_mistakes(shop: Shop, person: Annotated[int, Query(ge=1, lt=2**62)], motif: Words = "") -> StreamingResponse:
    with shop.library() as library:
        return download("mistakes.pgn", solving.export_mistakes(library, person, _MOST_EXPORTED, motif or None))


@router.post("/puzzles/next")
def next_puzzle(shop: Shop, motif: Words = "", source: Origin | None = None) -> puzzles.NextPuzzle:
    with shop.library() as library:
        return puzzles.next_puzzle(library, motif or None, source)


@router.get("/puzzles/standing")
def puzzle_standing(shop: Shop) -> puzzles.Standing:
    with shop.library() as library:
        return puzzles.standing(library, people.ensure_user(library).id)


@router.post("/puzzles/mine")
def mine_puzzles(shop: Shop) -> Job:
    def work(progress: Progress) -> Outcome:
        return Outcome(
            str(puzzles.mine_library(shop, None, puzzles.MINED_GAMES, progress)), "/practice/puzzles?source=own"
        )

    return shop.jobs.start("Mining your games", work, lane="batch", key="mine puzzles")


@router.post("/puzzles/import")
async def import_puzzles(shop: Shop, request: Request, name: Words) -> Job:
    data = await request.body()

    def work(progress: Progress) -> Outcome:
        tally = puzzle_files.import_puzzles(shop, data, name, progress, Decoding(None, progress.warn))
        return Outcome(str(tally), "/practice/puzzles?source=imported")

    return shop.jobs.start(f"Importing {name}", work, lane="files")


@router.get("/endings")
def course(shop: Shop) -> endings.Course:
    with shop.library() as library:
        return endings.course(library)


@router.put("/tables", status_code=204)
def use_tables(shop: Shop, body: TableFolders) -> None:
    with shop.library() as library:
        endings.use_tables(library, body.folders)


@router.post("/endings/{key}")
def open_lesson(shop: Shop, key: str) -> endings.Playout:
    with shop.library() as library:
        return endings.open_lesson(library, key)


@router.get("/playouts/{card}")
def open_playout(shop: Shop, card: Number) -> endings.Playout:
    with shop.library() as library:
        return endings.playout_of(library, cards.get(library, card))


@router.post("/playouts/{card}/move")
def play_out(shop: Shop, card: Number, body: NextMove) -> endings.Exchange:
    return endings.play(shop, card, body.tried(), body.move)


@router.post("/playouts/{card}/hint")
def playout_hint(shop: Shop, card: Number, body: SoFar) -> HintedMove:
    return HintedMove(move=endings.best_move(shop, card, body.tried()))


@router.get("/today")
def plan_for_today(shop: Shop) -> today.Today:
    with shop.library() as library:
        return today.today(library)


@router.post("/today/step")
def step_of_today(shop: Shop, body: Going) -> today.SittingStep:
    with shop.library() as library:
        return today.step(library, skip=body.skip, afresh=body.afresh)
