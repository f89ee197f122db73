"""Sets of positions."""

from typing import Annotated

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from kibitz.apps.web.common import Model, Number, Position, Shop, Text, Words, download
from kibitz.formats.text import Decoding
from kibitz.library import sets as stored
from kibitz.services import sets
from kibitz.services.jobs import Job, Outcome
from kibitz.services.positions import MOST_PLIES
from kibitz.services.progress import Progress

router = APIRouter(prefix="/sets")

Note = Annotated[str, Field(max_length=2000)]


class Addition(Position):
    name: Text
    line: list[Text] = Field(default=[], max_length=MOST_PLIES)
    note: Note = ""


class SetName(Model):
    name: Text


class ItemNote(Model):
    note: Note


@router.get("")
def list_sets(shop: Shop) -> list[stored.PositionSet]:
    with shop.library() as library:
        return stored.all_sets(library)


@router.post("")
def add_to_set(shop: Shop, body: Addition) -> stored.PositionSet:
    return sets.add_position(shop, body.name, body.board(), body.line, body.note)


@router.post("/import")
async def import_set(shop: Shop, request: Request, name: Words) -> Job:
    data = await request.body()

    def work(progress: Progress) -> Outcome:
        made = sets.import_set(shop, data, name, progress, decoding=Decoding(None, progress.warn))
        return Outcome(f"Imported {made.name}.", f"/practice/sets/{made.id}")

    return shop.jobs.start(f"Importing {name}", work, lane="files")


@router.post("/results/import")
async def open_results(shop: Shop, request: Request, name: Words, pupil: Words = "") -> sets.OpenedResults:
    data = await request.body()

    def keep() -> sets.OpenedResults:
        with shop.library() as library:
            return sets.open_results(library, data, name, pupil.strip() or None)

    return await run_in_threadpool(keep)


@router.put("/items/{item}", status_code=204)
def set_note(shop: Shop, item: Number, body: ItemNote) -> None:
    with shop.library() as library:
        sets.set_note(library, item, body.note)


@router.delete("/items/{item}", status_code=204)
def remove_item(shop: Shop, item: Number) -> None:
    with shop.library() as library:
        stored.remove(library, item)


@router.get("/{id}")
def view_set(shop: Shop, id: Number) -> sets.SetView:
    with shop.library() as library:
        return sets.view(library, id)


@router.put("/{id}", status_code=204)
def rename_set(shop: Shop, id: Number, body: SetName) -> None:
    with shop.library() as library:
        sets.rename(library, id, body.name)


@router.delete("/{id}", status_code=204)
def delete_set(shop: Shop, id: Number) -> None:
    with shop.library() as library:
        stored.delete(library, id)


@router.post("/{id}/next")
def next_in_set(shop: Shop, id: Number) -> sets.NextInSet:
    with shop.library() as library:
        return sets.next_in_set(library, id)


@router.get("/{id}/pgn", response_class=StreamingResponse)
def set_as_pgn(shop: Shop, id: Number) -> StreamingResponse:
    with shop.library() as library:
        return download(f"{stored.get(library, id).name}.pgn", sets.as_pgn(library, id))


@router.get("/{id}/sheet", response_class=StreamingResponse)
def set_as_sheet(shop: Shop, id: Number) -> StreamingResponse:
    with shop.library() as library:
        return download(f"{stored.get(library, id).name}.html", [sets.as_sheet(library, id)], "text/html")


@router.get("/{id}/results", response_class=StreamingResponse)
def set_results(shop: Shop, id: Number, pupil: Words = "") -> StreamingResponse:
    with shop.library() as library:
        text = sets.results_text(library, id, pupil.strip() or None)
        return download(f"{stored.get(library, id).name} results.json", [text], "application/json")
