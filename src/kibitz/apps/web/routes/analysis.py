"""The engine, the human model and the coach beside an analysis board."""

import asyncio
from contextlib import ExitStack, suppress
from typing import Annotated

import chess
from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic import Field, ValidationError

from kibitz.apps.web.common import Model, Position, Shop
from kibitz.coach.showing import ShownMove, ShownReason
from kibitz.errors import KibitzError
from kibitz.players.control import Control
from kibitz.players.protocol import Decision, Player
from kibitz.services import analysis
from kibitz.services.analysis import MOST_LINES, EngineLine, Peers
from kibitz.services.opponents import Opponents

router = APIRouter()
INTERVAL = 0.15
"""Seconds between reports, so that a page can keep up."""
REFUSED = 4000
"""The code for closing a socket that the page must not open again by itself."""


class Analyst(Model):
    key: str
    name: str


class SearchRequest(Position):
    id: int = 0


class SearchReport(Model):
    id: int = 0
    """That of the request."""
    lines: list[EngineLine] = Field(default=[])
    nodes: int = 0
    done: bool = True
    error: str | None = None


class Threat(Model):
    reason: ShownReason | None


SOCKET_MESSAGES = [SearchReport]


@router.get("/analysts")
def analysts(shop: Shop) -> list[Analyst]:
    return [Analyst(key=each.key, name=each.name) for each in shop.shared(Opponents).analysts]


@router.post("/peers")
def peers(shop: Shop, position: Position) -> Peers:
    return analysis.peers(shop, position.board())


@router.post("/explain")
def explain(shop: Shop, position: Position) -> ShownMove:
    """The last of the moves."""
    return analysis.explain(shop, position.board())


@router.post("/threat")
def threat(shop: Shop, position: Position) -> Threat:
    return Threat(reason=analysis.threat(shop, position.board()))


async def _send(socket: WebSocket, report: SearchReport) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # the tab was closed, which the reader hears too
        await socket.send_text(report.model_dump_json())


async def _search(socket: WebSocket, player: Player, number: int, board: chess.Board, control: Control) -> None:
    def report(decision: Decision, *, done: bool) -> SearchReport:
        return SearchReport(id=number, lines=analysis.lines_of(board, decision), nodes=decision.nodes or 0, done=done)

    unsent: list[Decision] = []
    thinking = asyncio.create_task(
        asyncio.to_thread(player.play, board.copy(), analysis.LIMITS, control=control, report=unsent.append)
    )
    try:
        while not (await asyncio.wait([thinking], timeout=INTERVAL))[0]:
            if unsent and not control.stopped:
                latest, unsent[:] = unsent[-1], []
                await _send(socket, report(latest, done=False))
        decision = thinking.result()
        if not control.stopped:
            await _send(socket, report(decision, done=True))
    except KibitzError as error:
        await _send(socket, SearchReport(id=number, error=str(error)))


async def _answer(socket: WebSocket, player: Player) -> None:
    control, searching = Control(), asyncio.create_task(asyncio.sleep(0))
    try:
        while True:
            text = await socket.receive_text()
            control.stop()
            await searching
            try:
                request = SearchRequest.model_validate_json(text)
                board, control = request.board(), Control()
            except (KibitzError, ValidationError) as error:
                await _send(socket, SearchReport(error=str(error)))
                continue
            if any(board.legal_moves):
                searching = asyncio.create_task(_search(socket, player, request.id, board, control))
    finally:
        control.stop()
        await asyncio.wait([searching])


@router.websocket("/analysis")
async def search(
    shop: Shop, socket: WebSocket, analyst: str = "engine", lines: Annotated[int, Query(ge=1, le=MOST_LINES)] = 3
) -> None:
    """Each message is a position to search in place of the last. Closing the socket stops the search."""
    await socket.accept()
    with ExitStack() as stack, suppress(WebSocketDisconnect):
        try:
            player = await asyncio.to_thread(stack.enter_context, analysis.analyst(shop, analyst, lines))
        except KibitzError as error:
            await _send(socket, SearchReport(error=str(error)))
            await socket.close(REFUSED)
        else:
            await _answer(socket, player)
