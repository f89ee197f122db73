"""A repertoire: looking at it, changing it, practising it and checking games against it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from kibitz.apps.web.common import Colour, Model, Number, Position, Rating, Shop, Text, Words, download
from kibitz.coach.openings.suggestions import Suggestion
from kibitz.formats.text import Decoding
from kibitz.library.filters import Filter
from kibitz.services.jobs import Job, Outcome
from kibitz.services.openings import checking, editing, practising, studying
from kibitz.services.openings.editing import RepertoireChange
from kibitz.services.progress import Progress

router = APIRouter(prefix="/repertoire")
_GAPS = 10


class CommentedLine(Position):
    text: str = Field(max_length=20_000)


class RepertoireTry(Model):
    move: Text | None


@router.get("/{colour}")
def summary(
    shop: Shop, colour: Colour, rating: Rating | None = None, depth: Annotated[int | None, Query(ge=1, le=100)] = None
) -> studying.RepertoireSummary:
    return studying.summary_of(shop, colour, _GAPS, rating, depth)


@router.post("/{colour}/position")
def position(shop: Shop, colour: Colour, line: Position, rating: Rating | None = None) -> studying.RepertoirePosition:
    return studying.position_in(shop, colour, line.board(), rating)


@router.post("/{colour}/suggestions")
def suggestions(shop: Shop, colour: Colour, line: Position, rating: Rating | None = None) -> list[Suggestion]:
    return studying.suggestions_for(shop, colour, line.board(), rating)


@router.get("/{colour}/traps")
def traps(shop: Shop, colour: Colour, rating: Rating | None = None) -> list[studying.SetTrap]:
    return studying.find_traps(shop, colour, Progress(), rating)


@router.post("/{colour}/add")
def add_line(shop: Shop, colour: Colour, line: Position) -> RepertoireChange:
    return editing.add_line(shop, colour, line.board())


@router.post("/{colour}/choose")
def choose_move(shop: Shop, colour: Colour, line: Position) -> RepertoireChange:
    return editing.choose_move(shop, colour, line.board())


@router.post("/{colour}/comment")
def comment(shop: Shop, colour: Colour, line: CommentedLine) -> RepertoireChange:
    return editing.comment_on(shop, colour, line.board(), line.text)


@router.post("/{colour}/remove")
def remove_move(shop: Shop, colour: Colour, line: Position) -> RepertoireChange:
    return editing.remove_move(shop, colour, line.board())


@router.delete("/{colour}/chapters")
def remove_chapter(
    shop: Shop, colour: Colour, index: Annotated[int, Query(ge=0, le=10**6)], title: str
) -> RepertoireChange:
    return editing.remove_chapter(shop, colour, index, title)


@router.post("/{colour}/import")
async def import_file(shop: Shop, colour: Colour, request: Request, name: Words = "the file") -> RepertoireChange:
    guesses: list[object] = []
    sources, decoding = [(name, await request.body())], Decoding(None, guesses.append)
    change = await run_in_threadpool(editing.add_files, shop, colour, sources, decoding)
    change.warnings += map(str, guesses)
    return change


@router.post("/{colour}/build")
def build(shop: Shop, colour: Colour) -> Job:
    def work(progress: Progress) -> Outcome:
        change = editing.build(shop, colour, Filter(), progress)
        return Outcome(f"Added {change.added:,} moves.", f"/openings/repertoire?colour={colour}", change)

    return shop.jobs.start(f"Building your {colour.title()} repertoire", work, key=f"build {colour}")


@router.get("/{colour}/export", response_class=StreamingResponse)
def export(shop: Shop, colour: Colour) -> StreamingResponse:
    return download(f"repertoire-{colour}.pgn", editing.export(shop, colour))


@router.post("/{colour}/check")
def check(shop: Shop, colour: Colour, games: Annotated[int, Query(ge=1, le=1000)] = 30) -> list[checking.CheckedGame]:
    return checking.check_games(shop, colour, Filter(), games)


@router.post("/{colour}/line")
def next_line(shop: Shop, colour: Colour) -> practising.Rehearsal:
    return practising.next_line(shop, colour)


@router.post("/cards/{card}/tries")
def answer(shop: Shop, card: Number, attempt: RepertoireTry) -> bool:
    return practising.answer(shop, card, attempt.move)
