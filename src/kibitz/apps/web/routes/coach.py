"""The Report and Drills pages."""

from contextlib import closing
from typing import Annotated, Any

import chess
from fastapi import APIRouter, Body
from fastapi.responses import StreamingResponse

from kibitz.apps.web.jobs import Job
from kibitz.apps.web.routes.library import Number, Words, download
from kibitz.apps.web.views import legal, view_of
from kibitz.apps.web.workshop import Shop
from kibitz.coach import drills
from kibitz.coach.report import Report, make_report, review_missing
from kibitz.coach.review import Reviewer
from kibitz.models.human.fitting import MOST_GAMES, fit_profile
from kibitz.models.human.model import HumanModel
from kibitz.models.human.person import person_in

router = APIRouter()
REVIEWED_AT_ONCE, EXPORTED_DRILLS = 20, 100
Name = Annotated[str, Body(embed=True, max_length=500)]


@router.get("/players")
def players(shop: Shop) -> Any:
    with shop.library() as library:
        return [{"name": name, "games": games} for name, games in library.players().items()]


@router.get("/report")
def report(shop: Shop, name: Words) -> Report:
    with shop.library() as library:
        return make_report(library, library.player(name))


@router.post("/report/review")
def review_more(shop: Shop, name: Name) -> Job:
    def work(job: Job) -> None:
        with shop.library() as library, closing(Reviewer()) as reviewer:
            rows = [row for row in library.games_of(name) if not row["reviewed"]][:REVIEWED_AT_ONCE]
            review_missing(
                library,
                rows,
                reviewer,
                lambda done: job.show(done, f"game {min(int(done * len(rows)) + 1, len(rows))} of {len(rows)}"),
            )

    return shop.jobs.start(f"Reviewing the games of {name}", work)


@router.post("/profiles")
def make_profile(shop: Shop, name: Name) -> Job:
    def work(job: Job) -> Any:
        with shop.library() as library:
            games = (library.game(row["id"]) for row in reversed(library.games_of(library.player(name), MOST_GAMES)))
            profile, gains = fit_profile(HumanModel(), person_in(games, name, MOST_GAMES), job.show)
        profile.save(path := shop.opponents.profile_path(name))
        gain = gains.get("all moves")
        return {"opponent": f"profile {path.name}", "gain": gain and gain.is_clear and gain.after - gain.before}

    return shop.jobs.start(f"Making a profile of {name}", work)


@router.get("/drills")
def next_drill(shop: Shop, name: Words) -> Any:
    with shop.library() as library:
        drill, counts = drills.next_drill(library, name), drills.drill_counts(library, name)
    if drill is None:
        return {"counts": counts, "drill": None}
    played, players = (
        {"san": drill.mistake.san, "uci": drill.mistake.uci},
        f"{drill.tags.get('White', '?')} - {drill.tags.get('Black', '?')}",
    )
    return {
        "counts": counts,
        "drill": view_of(drill.board) | {"id": drill.number, "game": drill.game, "played": played, "players": players},
    }


@router.get("/drills.pgn")
def export(shop: Shop, name: Words) -> StreamingResponse:
    return download(shop, "drills", lambda library: drills.export_drills(library, name, EXPORTED_DRILLS))


@router.post("/drills/{number}")
def answer(shop: Shop, number: Number, uci: Annotated[str | None, Body(embed=True)] = None) -> Any:
    with shop.library() as library, shop.adviser() as adviser:
        drill = drills.load_drill(library, number)
        move: chess.Move | None = legal(drill.board, uci) if uci else None
        result, board = drills.answer(library, adviser, drill, move), drill.board
    if move and result.solved:
        board.push(move)
    return {**vars(result), "solution": drill.solution, "best": drill.mistake.best_uci, "view": view_of(board)}
