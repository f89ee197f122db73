"""The Play page."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from kibitz.apps.web.live_game import Terms
from kibitz.apps.web.workshop import Shop

router = APIRouter(prefix="/play")
HINT_NODES = 400_000


@router.get("/opponents")
def opponents(shop: Shop) -> Any:
    return [{"key": each.key, "name": each.name, "summary": each.summary} for each in shop.opponents.all()]


@router.get("")
def state(shop: Shop) -> Any:
    return shop.table.state()


@router.post("")
def begin(shop: Shop, terms: Terms) -> Any:
    shop.table.begin(terms)
    return shop.table.state()


@router.post("/move")
def move(shop: Shop, uci: Annotated[str, Body(embed=True)]) -> Any:
    shop.table.move(uci)
    return shop.table.state()


@router.post("/reply")
def reply(shop: Shop) -> Any:
    shop.table.reply()
    return shop.table.state()


@router.post("/takeback")
def take_back(shop: Shop) -> Any:
    shop.table.take_back()
    return shop.table.state()


@router.post("/resign")
def resign(shop: Shop) -> Any:
    shop.table.resign()
    return shop.table.state()


@router.post("/draw")
def draw(shop: Shop) -> Any:
    declined = not shop.table.draw()
    return (shop.table.state() or {}) | {"declined": declined}


@router.post("/hint")
def hint(shop: Shop) -> Any:
    board = shop.table.board()
    with shop.adviser() as adviser:
        return {"fen": board.fen(), "uci": adviser.line(board, HINT_NODES).moves[0].uci()}
