"""Positions that are played out: the course of endings, and won positions that a player spoilt."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

import chess

from kibitz.coach.review import Reviewer
from kibitz.errors import KibitzError, PositionError
from kibitz.evaluation.tablebases import Tablebases
from kibitz.formats.ratings import USUAL_RATING, within_range
from kibitz.library import cards, documents, people
from kibitz.library.cards import Card, NewCard
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Colour
from kibitz.models.human.model import Setting
from kibitz.players.protocol import Context, Player
from kibitz.players.registry import make_player
from kibitz.practice import kinds, playout, schedule, telling
from kibitz.practice.course import Aim, Lesson, lessons
from kibitz.practice.oracle import Oracle, after
from kibitz.practice.playout import Referee
from kibitz.practice.telling import Saying
from kibitz.services.positions import legal
from kibitz.services.solving import Recorded, Try, record
from kibitz.services.workshop import Workshop

_TABLES = "syzygy folders"
_STILL_BETTER, _OVERWHELMING, _FEWEST_MOVES = 60, 97, 8
"""In a spoilt game: the win chance at which the win is gone, and at which it is made after so many moves."""
_QUESTIONS: dict[Aim, str] = {
    "mate": "{} to play and mate.",
    "win": "{} to play and win.",
    "draw": "{} to play and draw.",
}


@dataclass(frozen=True)
class Playout:
    card: int
    attempts: int
    title: str
    question: str
    text: str
    fen: str
    chess960: bool
    colour: Colour
    next_lesson: str | None


@dataclass(frozen=True)
class Exchange:
    state: Literal["playing", "achieved", "spoilt"]
    reply: str | None = None
    sayings: list[Saying] = field(default_factory=list)
    recorded: Recorded | None = None


@dataclass(frozen=True)
class LessonRow:
    key: str
    title: str
    rating: int
    goal: Aim
    fen: str
    state: schedule.State


@dataclass(frozen=True)
class SpoiltRow:
    card: int
    opponent: str
    played: str
    fen: str
    colour: Colour
    state: schedule.State


@dataclass(frozen=True)
class Course:
    lessons: list[LessonRow]
    spoilt: list[SpoiltRow]
    tables: str
    """The folders of Syzygy's tables."""


def _human() -> Player:
    return make_player("human")


def _colour(board: chess.Board) -> Colour:
    return "white" if board.turn else "black"


def _folders(library: Library) -> str:
    kept = documents.load(library, _TABLES)
    return kept.value if kept else ""


def use_tables(library: Library, folders: str) -> None:
    """They are separated as in PATH; with none, the engine judges. Raises FormatError."""
    if folders := folders.strip():
        Tablebases(folders).close()
    documents.save(library, _TABLES, folders)


def course(library: Library) -> Course:
    """The user's."""
    person = people.ensure_user(library).id
    states = {card.key: schedule.state(card) for card in cards.of(library, person, kinds.ENDING)}
    return Course(
        [
            LessonRow(key, each.title, each.rating, each.goal, each.board(0).fen(), states.get(key, "new"))
            for key, each in lessons().items()
        ],
        [
            SpoiltRow(
                card.id,
                card.source["opponent"],
                card.source["played"],
                card.board.fen(),
                _colour(card.board),
                schedule.state(card),
            )
            for card in cards.of(library, person, kinds.SPOILT)
            if not card.dropped
        ],
        _folders(library),
    )


def _lesson(key: str) -> Lesson:
    if key not in lessons():
        raise NotFoundError(f"the course has no ending called {key!r}")
    return lessons()[key]


def _goal(card: Card) -> Aim:
    if card.kind not in kinds.PLAYED_OUT:
        raise KibitzError("this position has an answer, and is not played out")
    return _lesson(card.key).goal if card.kind == kinds.ENDING else "win"


def _start(library: Library, card: Card, attempts: int) -> chess.Board:
    """An ending is set in another position once it has been done."""
    if card.kind == kinds.SPOILT:
        return card.board
    return _lesson(card.key).board(
        sum(each.solved for each in cards.attempts(library, card.person, card.id)[:attempts])
    )


def playout_of(library: Library, card: Card) -> Playout:
    attempts, goal = len(cards.attempts(library, card.person, card.id)), _goal(card)
    board, following = _start(library, card, attempts), None
    if card.kind == kinds.ENDING:
        title, text, keys = _lesson(card.key).title, _lesson(card.key).text, list(lessons())
        following = next(iter(keys[keys.index(card.key) + 1 :]), None)
    else:
        title = "Win it this time"
        text = "You were winning here against {opponent}, and played {played}. Now a player rated {rating} defends."
        text = text.format(**card.source)
    question = _QUESTIONS[goal].format(_colour(board).title())
    return Playout(card.id, attempts, title, question, text, board.fen(), board.chess960, _colour(board), following)


def open_lesson(library: Library, key: str) -> Playout:
    card = NewCard(kind=kinds.ENDING, key=key, board=_lesson(key).board(0), answers=[])
    (number,) = cards.put(library, people.ensure_user(library).id, [card])
    return playout_of(library, cards.get(library, number))


def _board(start: chess.Board, played: Sequence[str]) -> chess.Board:
    board = start.copy()
    for uci in played:
        board.push(legal(board, uci))
    if board.turn != start.turn or not any(board.legal_moves):
        raise PositionError("it is not the learner's move")
    return board


@contextmanager
def _referee(shop: Workshop, library: Library) -> Iterator[Referee]:
    with shop.engine() as engine:
        if folders := _folders(library):
            with closing(Tablebases(folders)) as tables:
                yield Referee(Oracle(engine), tables)
        else:
            yield Referee(Oracle(engine))


def _ending_turn(
    shop: Workshop, library: Library, start: chess.Board, board: chess.Board, move: chess.Move, goal: Aim
) -> Exchange:
    with _referee(shop, library) as referee:
        if referee.spoils(board, move, goal):
            return Exchange("spoilt", sayings=referee.why(board, move, goal))
        later = after(board, [move])
        if praise := playout.is_achieved(start, later, goal):
            return Exchange("achieved", sayings=[telling.said(board, praise)])
        with shop.model() as model:
            later.push(reply := referee.resist(later, model, is_lost=goal != "draw"))
        if later.is_checkmate() or (goal != "draw" and playout.drawn_by(later)):
            return Exchange("spoilt", sayings=referee.why(board, move, goal))
    if praise := playout.is_achieved(start, later, goal):
        return Exchange("achieved", reply.uci(), [telling.said(board, praise)])
    return Exchange("playing", reply.uci())


def _spoilt_turn(shop: Workshop, library: Library, card: Card, board: chess.Board, move: chess.Move) -> Exchange:
    later, rating = after(board, [move]), within_range(people.get(library, card.person).rating or USUAL_RATING)
    if later.is_checkmate():
        return Exchange("achieved", sayings=[telling.said(board, "Checkmate.")])
    if rule := playout.drawn_by(later):
        return Exchange("spoilt", sayings=[telling.said(board, f"{board.san(move)} is {rule}.")])
    with shop.engine() as engine:
        oracle, position = Oracle(engine), board.copy(stack=False)  # one repetition is no draw yet
        chance = oracle.best(position, playout.NODES[0], [move]).chance
        chance = chance if chance >= _STILL_BETTER else oracle.best(position, playout.NODES[1], [move]).chance
    if chance < _STILL_BETTER:
        with shop.borrow(Reviewer) as reviewer:
            summary = reviewer.explain(board, move, Setting(rating=rating)).told(you=True).summary
        gone = telling.said(board, f"After {board.san(move)} the win is gone.")
        return Exchange("spoilt", sayings=[gone, Saying(board.fen(), summary)] if summary else [gone])
    if chance >= _OVERWHELMING and later.ply() - card.board.ply() >= 2 * _FEWEST_MOVES - 1:
        return Exchange("achieved", sayings=[telling.said(board, "Your opponent resigns.")])
    with shop.borrow(_human) as human:
        reply = human.play(later, context=Context(rating=card.source["rating"], opponent_rating=rating)).move
    if rule := playout.drawn_by(after(later, [reply])):
        return Exchange(
            "spoilt", sayings=[telling.said(board, f"After {board.san(move)}, {later.san(reply)} is {rule}.")]
        )
    return Exchange("playing", reply.uci())


def play(shop: Workshop, number: int, tried: Try, uci: str) -> Exchange:
    """Judge the learner's move, and reply. A move that spoils the result is not played. Raises KibitzError."""
    with shop.library() as library:
        card = cards.get(library, number)
        goal, start = _goal(card), _start(library, card, tried.attempts)
        board = _board(start, tried.played)
        move = legal(board, uci)
        if card.kind == kinds.ENDING:
            turn = _ending_turn(shop, library, start, board, move, goal)
        else:
            turn = _spoilt_turn(shop, library, card, board, move)
        if turn.state == "playing":
            return turn
        return replace(turn, recorded=record(library, card, tried, turn.state == "achieved", move.uci()))


def best_move(shop: Workshop, number: int, tried: Try) -> str:
    """As a hint."""
    with shop.library() as library, _referee(shop, library) as referee:
        card = cards.get(library, number)
        _goal(card)
        return referee.best_move(_board(_start(library, card, tried.attempts), tried.played)).uci()
