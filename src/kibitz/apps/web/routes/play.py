"""The Play page. Each action names the game that the page shows, so that a stale tab changes nothing."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from kibitz.apps.web.common import Colour, Model, Number, Shop, Text
from kibitz.coach.hints import Hint
from kibitz.errors import KibitzError
from kibitz.formats.ratings import STRONGEST, USUAL_RATING, WEAKEST
from kibitz.services.live.coaching import hints_for
from kibitz.services.live.game import LiveGame
from kibitz.services.live.host import Host
from kibitz.services.live.record import Terms
from kibitz.services.live.view import GameInPlay, view_of
from kibitz.services.opponents import Group, Opponents
from kibitz.services.workshop import Workshop

router = APIRouter(prefix="/play")
INTERVAL = 0.02


class OnTheBoard(Model):
    game: GameInPlay | None
    error: str | None = None
    """Why the library cannot say."""


class OpponentView(Model):
    key: str
    group: Group
    name: str
    summary: str
    strength: str


class Offered(Model):
    opponents: list[OpponentView]
    weakest: int = WEAKEST
    strongest: int = STRONGEST
    usual: int = USUAL_RATING
    """These three are the sparring partner's ratings."""


class InPosition(Model):
    fen: Text
    """The position that the page shows."""


class MoveMade(InPosition):
    uci: Text


class TakeBack(Model):
    to: int
    """The game's `back_to`. Asking twice takes back only once."""


class Resignation(Model):
    colour: Colour


class DrawAction(Model):
    action: Literal["offer", "agree", "decline", "claim"]


class CoachSwitch(Model):
    on: bool


SOCKET_MESSAGES = [OnTheBoard]
_DRAWS = {
    "offer": LiveGame.offer_draw,
    "agree": LiveGame.agree_draw,
    "decline": LiveGame.decline_draw,
    "claim": LiveGame.claim_draw,
}


def _change(shop: Workshop, number: int, act: Callable[[LiveGame], object], fen: str | None = None) -> GameInPlay:
    return view_of(shop.shared(Host).table.change(number, act, fen))


@router.get("/opponents")
def opponents(shop: Shop) -> Offered:
    return Offered(opponents=[OpponentView.model_validate(each) for each in shop.shared(Opponents).all()])


@router.get("")
def on_the_board(shop: Shop) -> OnTheBoard:
    host = shop.shared(Host)
    try:
        game = host.table.game()
    except KibitzError as error:
        return OnTheBoard(game=None, error=str(error))
    return OnTheBoard(game=view_of(game, host.trouble) if game else None)


@router.websocket("/live")
async def follow(shop: Shop, socket: WebSocket) -> None:
    """Sends what is on the board, at once and after each change."""
    await socket.accept()
    host, sent = await asyncio.to_thread(shop.shared, Host), None
    leaving = asyncio.create_task(socket.receive())
    with host.watched(), suppress(WebSocketDisconnect, RuntimeError):  # the tab was closed during a send
        while not leaving.done():
            if sent != (sent := host.changes):
                await socket.send_text((await asyncio.to_thread(on_the_board, shop)).model_dump_json())
            await asyncio.wait([leaving], timeout=INTERVAL)
    leaving.cancel()


@router.post("")
def begin(shop: Shop, terms: Terms) -> GameInPlay:
    return view_of(shop.shared(Host).table.begin(terms))


@router.get("/unfinished")
def unfinished(shop: Shop) -> list[GameInPlay]:
    return [view_of(game) for game in shop.shared(Host).table.set_aside()]


@router.post("/{id}/resume")
def resume(shop: Shop, id: Number) -> GameInPlay:
    return view_of(shop.shared(Host).table.resume(id))


@router.post("/{id}/put-away", status_code=204)
def put_away(shop: Shop, id: Number) -> None:
    shop.shared(Host).table.put_away(id)


@router.post("/{id}/move")
def move(shop: Shop, id: Number, made: MoveMade) -> GameInPlay:
    return _change(shop, id, lambda game: game.move(made.uci), made.fen)


@router.post("/{id}/takeback")
def take_back(shop: Shop, id: Number, asked: TakeBack) -> GameInPlay:
    return _change(shop, id, lambda game: game.take_back(asked.to))


@router.post("/{id}/play-on")
def play_on(shop: Shop, id: Number) -> GameInPlay:
    """In spite of the coach, or after the opponent has failed."""
    return _change(shop, id, LiveGame.play_on)


@router.post("/{id}/resign")
def resign(shop: Shop, id: Number, who: Resignation) -> GameInPlay:
    return _change(shop, id, lambda game: game.resign(who.colour == "white"))


@router.post("/{id}/draw")
def draw(shop: Shop, id: Number, asked: DrawAction) -> GameInPlay:
    return _change(shop, id, _DRAWS[asked.action])


@router.post("/{id}/coach")
def switch_coach(shop: Shop, id: Number, switch: CoachSwitch) -> GameInPlay:
    return _change(shop, id, lambda game: game.set_coach(switch.on))


@router.post("/{id}/hints")
def hints(shop: Shop, id: Number, shown: InPosition) -> list[Hint]:
    return hints_for(shop, shop.shared(Host).table.change(id, lambda _: None, shown.fen))
