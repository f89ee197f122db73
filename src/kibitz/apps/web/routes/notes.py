"""Annotated games on their way to and from the pages."""

from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import Field

from kibitz.apps.web.common import Model, Number, Shop, Text
from kibitz.library.games import GameRow
from kibitz.services import notes, trees
from kibitz.services.notes import Draft, DraftRow, StoredTree
from kibitz.services.trees import Pasted, Tree

router = APIRouter()
Name = Annotated[str, Path(max_length=50)]


class PastedText(Model):
    text: str
    index: int = Field(default=0, ge=0)
    chess960: bool = False


class Pgn(Model):
    pgn: str


class Revision(Model):
    revision: int


class EditedTree(Model):
    tree: Tree
    revision: int


class EditedDraft(Model):
    tree: Tree
    name: Text | None = None
    revision: int = 0


@router.post("/parse")
def parse(pasted: PastedText) -> Pasted:
    return trees.read_pasted(pasted.text, pasted.index, chess960=pasted.chess960)


@router.post("/export")
def export(tree: Tree) -> Pgn:
    return Pgn(pgn=trees.pgn_of(tree))


@router.get("/games/{number}/tree")
def stored_tree(shop: Shop, number: Number) -> StoredTree:
    with shop.library() as library:
        return notes.stored_tree(library, number)


@router.put("/games/{number}/tree")
def save_tree(shop: Shop, number: Number, edited: EditedTree) -> Revision:
    with shop.library() as library:
        return Revision(revision=notes.save_tree(library, number, edited.tree, edited.revision))


@router.get("/drafts")
def drafts(shop: Shop) -> list[DraftRow]:
    with shop.library() as library:
        return notes.drafts(library)


@router.post("/drafts")
def save_draft(shop: Shop, edited: EditedDraft) -> DraftRow:
    with shop.library() as library:
        return notes.save_draft(library, edited.tree, edited.name, edited.revision)


@router.post("/drafts/keep")
def keep(shop: Shop, edited: EditedDraft) -> GameRow:
    with shop.library() as library:
        return notes.keep(library, edited.tree, edited.name, edited.revision)


@router.get("/drafts/{name}")
def draft(shop: Shop, name: Name) -> Draft:
    with shop.library() as library:
        return notes.draft(library, name)


@router.delete("/drafts/{name}", status_code=204)
def delete_draft(shop: Shop, name: Name) -> None:
    with shop.library() as library:
        notes.delete_draft(library, name)
