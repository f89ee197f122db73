"""A player's own mistakes as exercises, scheduled by spaced repetition."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

import chess
import chess.pgn
import fsrs

from kibitz.coach.annotating import add_line, advice
from kibitz.coach.library import Library
from kibitz.coach.review import MoveReview, Reviewer
from kibitz.coach.schema import LibraryError
from kibitz.errors import PositionError
from kibitz.formats.pgn.writing import pgn_text, tag_text
from kibitz.models.human.person import name_key

# A solved position comes back in days, not minutes: within minutes the move is remembered, not found.
_SCHEDULER = fsrs.Scheduler(learning_steps=(datetime.timedelta(minutes=10),), enable_fuzzing=False)


@dataclass(frozen=True)
class Drill:
    number: int
    game: int
    tags: dict[str, str]
    board: chess.Board
    mistake: MoveReview
    rating: int

    @property
    def solution(self) -> str:
        return f"In the game you played {self.mistake.san}. {advice(self.mistake, self.rating)}"


@dataclass(frozen=True)
class Answer:
    solved: bool
    reason: str
    """Why the move tried is not good enough."""
    due: datetime.datetime


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def load_drill(library: Library, number: int) -> Drill:
    """Raises LibraryError."""
    row = library.database.execute("SELECT game, ply FROM drills WHERE id = ?", [min(number, 2**62)]).fetchone()
    if not (row and (review := library.review(row["game"]))):
        raise LibraryError(f"the library has no drill {number}")
    game, mistake = library.game(row["game"]), review.moves[row["ply"]]
    board = game.start()
    for move in game.moves[: row["ply"]]:
        board.push(move)
    return Drill(number, row["game"], game.tags, board, mistake, review.ratings[mistake.colour])


def next_drill(library: Library, player: str, now: datetime.datetime | None = None) -> Drill | None:
    """One that is due, or else the new one that most of the player's peers would have got right."""
    query = """SELECT id FROM drills WHERE player_key = ? AND (due IS NULL OR due <= ?)
        ORDER BY due IS NULL, due, avoided DESC LIMIT 1"""
    row = library.database.execute(query, [name_key(player), (now or _now()).timestamp()]).fetchone()
    return load_drill(library, row["id"]) if row else None


def drill_counts(library: Library, player: str) -> dict[str, int]:
    run, key = library.database.execute, name_key(player)
    cards = run(
        "SELECT count(*) - count(due) AS new, total(due <= ?) AS due, count(*) AS total "
        "FROM drills WHERE player_key = ?",
        [_now().timestamp(), key],
    )
    tries = run(
        "SELECT count(*) AS attempts, total(solved) AS solved "
        "FROM attempts JOIN drills ON drill = id WHERE player_key = ?",
        [key],
    )
    return {name: int(count) for name, count in (dict(cards.fetchone()) | dict(tries.fetchone())).items()}


def answer(
    library: Library, reviewer: Reviewer, drill: Drill, move: chess.Move | None, now: datetime.datetime | None = None
) -> Answer:
    """Judge a move, keep the result and set the next date. None gives up. Raises PositionError."""
    if move is not None and not drill.board.is_legal(move):
        raise PositionError(f"{move} is not a legal move here")
    solved, reason = move is not None and move.uci() == drill.mistake.best_uci, ""
    if move is not None and not solved and move.uci() != drill.mistake.uci:
        solved, reason = reviewer.is_good_enough(drill.board, move)
    now = now or _now()
    with library.database as database:
        (stored,) = database.execute("SELECT card FROM drills WHERE id = ?", [drill.number]).fetchone()
        card = fsrs.Card.from_json(stored) if stored else fsrs.Card(drill.number)
        card, _ = _SCHEDULER.review_card(card, fsrs.Rating.Good if solved else fsrs.Rating.Again, now)
        database.execute(
            "UPDATE drills SET card = ?, due = ? WHERE id = ?", [card.to_json(), card.due.timestamp(), drill.number]
        )
        database.execute(
            "INSERT INTO attempts VALUES (?, ?, ?, ?)", [drill.number, now.timestamp(), move and move.uci(), solved]
        )
    return Answer(solved, reason, card.due)


def export_drills(library: Library, player: str, most: int) -> Iterator[str]:
    """Each as a game from its position, with the solution as its main line."""
    query = "SELECT id FROM drills WHERE player_key = ? ORDER BY avoided DESC LIMIT ?"
    for (number,) in library.database.execute(query, [name_key(player), most]).fetchall():
        drill, game = load_drill(library, number), chess.pgn.Game()
        game.setup(drill.board.copy(stack=False))
        game.headers.update(
            {name: tag_text(drill.tags.get(name, game.headers[name])) for name in ("Site", "Date", "White", "Black")}
        )
        game.headers["Event"] = f"Find a better move than {drill.mistake.san}"
        add_line(game, drill.mistake.best_line or [])
        add_line(game, [drill.mistake.san, *(drill.mistake.refutation or [])])
        game.variations[-1].comments.append(advice(drill.mistake, drill.rating))
        game.variations[-1].nags.add(chess.pgn.NAG_MISTAKE)
        yield pgn_text(game)
