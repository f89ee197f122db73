"""The Analyse page."""

import asyncio
import re
from contextlib import suppress
from typing import Annotated, Any

import chess
import chess.pgn
from fastapi import APIRouter, Body, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from kibitz.apps.web.views import Path, Tree, game_of, tree_of, view_of
from kibitz.apps.web.workshop import MOST_ANALYSES, Shop
from kibitz.coach.judging import chance
from kibitz.errors import KibitzError
from kibitz.formats.fen import parse_fen
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.pgn.writing import pgn_text
from kibitz.formats.time_control import TimeControl
from kibitz.models.human.model import STRONGEST, WEAKEST, Setting
from kibitz.players.control import Control
from kibitz.players.protocol import Decision, Limits, Player

router = APIRouter()
SECONDS, INTERVAL, SHOWN_PLIES, SHOWN_MOVES = 30, 0.12, 14, 5
MEGABYTES, LINES = 64, 3
RATINGS = range(WEAKEST, STRONGEST + 1, 200)


@router.post("/position")
def position(path: Path) -> Any:
    return view_of(path.board())


@router.post("/parse")
def parse(text: Annotated[str, Body(embed=True)]) -> Tree:
    """A FEN, or the first game of some PGN."""
    if "/" in text and not re.search(r'\[\s*\w+\s*"|1/2-|\d\.\s*\w|\b[a-h][1-8]\s+\w*[a-h][1-8]\b', text):
        return tree_of(chess.pgn.Game.from_board(parse_fen(text)))
    return tree_of(next(read_games(text.encode(errors="replace"))).to_game())


@router.post("/export")
def export(tree: Tree) -> Any:
    return {"pgn": pgn_text(game_of(tree))}


@router.post("/people")
def people(shop: Shop, path: Path) -> Any:
    """The moves that are likeliest at some rating, with their shares at each."""
    board = path.board()
    if not any(board.legal_moves):
        return {"ratings": [], "moves": []}
    with shop.model() as model:
        predictions = model.predict(
            board, [Setting(rating=rating, time_control=TimeControl(600)) for rating in RATINGS]
        )
    shares = {move: [each.moves[move] for each in predictions] for move in board.legal_moves}
    shown = sorted(shares, key=lambda move: -max(shares[move]))[:SHOWN_MOVES]
    moves = [
        {"uci": move.uci(), "san": board.san(move), "shares": shares[move]}
        for move in shown
        if max(shares[move]) > 0.02
    ]
    return {"ratings": list(RATINGS), "moves": moves}


@router.get("/analysts")
def analysts(shop: Shop) -> Any:
    return [{"key": each.key, "name": each.name} for each in shop.opponents.analysts]


def _lines(board: chess.Board, decision: Decision, *, done: bool) -> dict[str, Any]:
    lines = []
    for line in decision.lines:
        assert line.score is not None
        score, san = line.score if board.turn else -line.score, board.variation_san(line.moves[:SHOWN_PLIES])
        lines.append(
            {
                "cp": score.score(),
                "mate": score.mate(),
                "chance": chance(score),
                "depth": line.depth,
                "uci": line.moves[0].uci(),
                "san": san,
                "visits": line.visits,
                "prior": line.prior,
                "value": line.wdl and (line.wdl.wins - line.wdl.losses) / line.wdl.total(),
            }
        )
    return {"fen": board.fen(), "lines": lines, "nodes": decision.nodes, "done": done}


async def _search(socket: WebSocket, engine: Player, board: chess.Board, control: Control) -> None:
    """Only the latest report is sent, at a pace that a page can show."""
    reports: list[Decision] = []
    thinking = asyncio.create_task(
        asyncio.to_thread(engine.play, board, Limits(movetime=SECONDS), control=control, report=reports.append)
    )
    try:
        while not (await asyncio.wait([thinking], timeout=INTERVAL))[0]:
            if reports and not control.stopped:
                latest, reports[:] = reports[-1], []
                await socket.send_json(_lines(board, latest, done=False))
        if not control.stopped:
            await socket.send_json(_lines(board, thinking.result(), done=True))
    except KibitzError as error:
        await socket.send_json({"error": str(error)})
    except (WebSocketDisconnect, RuntimeError):  # the tab was closed during a send
        control.stop()
        await thinking


@router.websocket("/analysis")
async def analysis(shop: Shop, socket: WebSocket, analyst: str = "engine") -> None:
    """Each message is a position to search in place of the last. Closing the socket stops the search."""
    await socket.accept()
    chosen = next((each for each in shop.opponents.analysts if each.key == analyst), None)
    if chosen is None:
        await socket.send_json({"error": f"there is no analyst called {analyst[:60]!r}"})
        return await socket.close()
    if not shop.analyses.acquire(blocking=False):
        await socket.send_json({"error": f"at most {MOST_ANALYSES} tabs can analyse at once"})
        return await socket.close()
    engine, control, searching = chosen.player(), Control(), asyncio.create_task(asyncio.sleep(0))
    engine.set_option("Hash", max(MEGABYTES, int(engine.settings["Hash"])))
    engine.set_option("MultiPV", max(LINES, int(engine.settings["MultiPV"])))
    try:
        with suppress(WebSocketDisconnect):
            while True:
                text = await socket.receive_text()
                control.stop()
                await searching
                try:
                    board, control = Path.model_validate_json(text).board(), Control()
                except (KibitzError, ValidationError) as error:
                    await socket.send_json({"error": str(error)})
                    continue
                if any(board.legal_moves):
                    searching = asyncio.create_task(_search(socket, engine, board, control))
    finally:
        control.stop()
        await asyncio.wait([searching])
        engine.close()
        shop.analyses.release()
