"""Solving a card that has an answer: a mistake, a puzzle, a repertoire move or a position of a set.

The solver keeps the moves played so far, so the server holds no state. One showing of a card makes one attempt: the
first wrong move fails it, and further tries are for learning only.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import chess

from kibitz.coach import motifs
from kibitz.coach.review import Reviewer
from kibitz.errors import KibitzError, PositionError
from kibitz.formats.ratings import USUAL_RATING, within_range
from kibitz.library import cards, people
from kibitz.library.cards import Card
from kibitz.library.database import Library
from kibitz.library.filters import Colour
from kibitz.models.human.model import Setting
from kibitz.practice import kinds, schedule, skill, solving, telling, topics
from kibitz.practice.exercise import Exercise, exercise_of
from kibitz.practice.mistakes import mistake_of, mistake_pgn
from kibitz.practice.oracle import Oracle, after
from kibitz.practice.solving import SolvingHint
from kibitz.practice.telling import Saying
from kibitz.services.positions import legal
from kibitz.services.workshop import Workshop

GIVEN_AWAY = 3
"""The hint that shows the move."""


@dataclass(frozen=True)
class Task:
    card: int
    kind: str
    attempts: int
    """So far. It is sent back with each move, so that one showing is never recorded twice."""
    title: str
    question: str
    note: str
    fen: str
    chess960: bool
    colour: Colour
    last_move: str | None
    before: str | None
    """The position before the last move."""


@dataclass(frozen=True)
class Try:
    """How far a solver has come with a task."""

    attempts: int
    played: Sequence[str] = ()
    """By both sides, in UCI."""
    hints: int = 0
    """The most that one move has needed."""


@dataclass(frozen=True)
class Recorded:
    solved: bool
    due: float | None
    """None for a puzzle that was solved at first sight, and does not come back."""
    rating: int | None = None
    change: int | None = None
    """These two where it counted for the puzzle rating."""


@dataclass(frozen=True)
class Solution:
    line: list[str]
    """SAN, from the task's position."""
    sayings: list[Saying]
    motifs: list[str]
    rating: int | None
    game: int | None
    ply: int | None


@dataclass(frozen=True)
class Answer:
    is_right: bool
    reply: str | None = None
    why: Saying | None = None
    recorded: Recorded | None = None
    solution: Solution | None = None
    """Once the task is over."""


@dataclass(frozen=True)
class MotifCount:
    motif: str
    title: str
    count: int


@dataclass(frozen=True)
class Mistakes:
    """A person's, and the next to solve."""

    person: int
    name: str
    counts: cards.Counts
    task: Task | None
    motifs: list[MotifCount] = field(default_factory=list)


def _title(card: Card) -> str:
    source = card.source
    if card.kind == kinds.MISTAKE:
        return f"{source['tags'].get('White', '?')} \u2013 {source['tags'].get('Black', '?')}, move {source['number']}"
    if card.kind == kinds.PUZZLE:
        return "From your games" if card.game else "Puzzle"
    return str(source.get("title") or source.get("opening") or "Your repertoire")


def task_of(library: Library, card: Card) -> Task:
    if card.kind in kinds.PLAYED_OUT:
        raise KibitzError("this position is played out, and has no single answer")
    earlier = card.board.copy()
    last = earlier.pop() if earlier.move_stack else None
    return Task(
        card=card.id,
        kind=card.kind,
        attempts=len(cards.attempts(library, card.person, card.id)),
        title=_title(card),
        question=exercise_of(card).question,
        note=card.source.get("note", "") if card.kind == kinds.SET else "",
        fen=card.board.fen(),
        chess960=card.board.chess960,
        colour="white" if card.board.turn else "black",
        last_move=last.uci() if last else None,
        before=earlier.fen() if last else None,
    )


def next_mistake(library: Library, person: int, motif: str | None = None, besides: Collection[int] = ()) -> Mistakes:
    """One that is due, or else the new one that has most to teach."""
    now = time.time()
    waiting = cards.next_cards(library, person, now, kinds.MISTAKE, motif=motif, besides=besides)
    counted = cards.waiting_motifs(library, person, now, kinds.MISTAKE)
    return Mistakes(
        person,
        people.get(library, person).name,
        cards.counts(library, person, now, kinds.MISTAKE),
        task_of(library, waiting[0]) if waiting else None,
        [MotifCount(name, motifs.title(name), count) for name, count in counted.items()],
    )


def export_mistakes(library: Library, person: int, most: int, motif: str | None = None) -> list[str]:
    """As PGN, those that have most to teach first."""
    kept = [card for card in cards.of(library, person, kinds.MISTAKE) if not card.dropped]
    return [mistake_pgn(card) for card in [each for each in kept if motif in (None, *mistake_of(each).motifs)][:most]]


def results_of(library: Library, person: int) -> list[skill.Result]:
    return skill.results_of(cards.rated_attempts(library, person, skill.REMEMBERED))


def record(library: Library, card: Card, tried: Try, solved: bool, move: str | None) -> Recorded | None:
    """None if this showing has been recorded already."""
    solved = solved and tried.hints < GIVEN_AWAY
    with library.writing():
        if len(cards.attempts(library, card.person, card.id)) != tried.attempts:
            return None
        if card.kind != kinds.PUZZLE or tried.attempts:
            later = {"ply": len(tried.played)} if tried.played and not solved else {}
            return Recorded(solved, schedule.grade(library, card, solved, move, tried.hints, details=later))
        results, playing = results_of(library, card.person), people.get(library, card.person).rating
        own = topics.topics_of(card.source["themes"])
        result = skill.Result(card.source["rating"], skill.score_of(solved, tried.hints), tuple(own))
        was, now = skill.overall(results, playing).rating, skill.overall([*results, result], playing).rating
        details = {"against": result.against, "topics": own, "rating": now, "change": now - was}
        due = schedule.grade(library, card, solved, move, tried.hints, details=details)
        if result.score == 1:
            cards.drop(library, card.id)
        return Recorded(solved, None if result.score == 1 else due, now, now - was)


def _open(library: Library, number: int, played: Sequence[str]) -> tuple[Card, Exercise, list[chess.Move]]:
    card = cards.get(library, number)
    task_of(library, card)
    board = card.board.copy(stack=False)
    for uci in played:
        board.push(legal(board, uci))
    if len(played) % 2 or not any(board.legal_moves):
        raise PositionError("it is not the solver's move")
    return card, exercise_of(card), board.move_stack


def _sayings(shop: Workshop, card: Card, exercise: Exercise) -> list[Saying]:
    board = exercise.board
    if card.kind == kinds.MISTAKE:
        return telling.about_mistake(mistake_of(card))
    if card.kind == kinds.REPERTOIRE:
        return [telling.said(board, comment) for comment in [card.source.get("comment")] if comment]
    if exercise.goal != "hold":
        note = card.source["note"] if card.kind == kinds.PUZZLE else ""
        return telling.about_solution(exercise) + [telling.said(board, note)] * bool(note)
    if topics.TEMPTATION in exercise.motifs:
        with shop.engine() as engine, shop.model() as model:
            return telling.about_temptation(Oracle(engine), model, board)
    with shop.engine() as engine, shop.borrow(Reviewer) as reviewer:
        return telling.about_threat(Oracle(engine), board, reviewer.threat(board))


def _solution(shop: Workshop, card: Card, exercise: Exercise) -> Solution:
    return Solution(
        telling.sans(exercise.board, exercise.line),
        _sayings(shop, card, exercise),
        [topics.title(motif) for motif in exercise.motifs],
        card.source["rating"] if card.kind == kinds.PUZZLE else None,
        card.game,
        card.ply,
    )


def _why(shop: Workshop, card: Card, exercise: Exercise, board: chess.Board, move: chess.Move, rating: int) -> Saying:
    if exercise.goal == "recall":
        return telling.why_not(exercise, board, move, None)
    if move == exercise.mistake and board == exercise.board:
        return telling.why_bad(mistake_of(card)) or telling.said(board, "That is what you played in the game.")
    with shop.borrow(Reviewer) as reviewer:
        return telling.why_not(exercise, board, move, reviewer.explain(board, move, Setting(rating=rating)))


def answer(shop: Workshop, number: int, tried: Try, uci: str, *, first_move_only: bool = False) -> Answer:
    """Judge the solver's next move. Raises KibitzError."""
    with shop.library() as library:
        card, exercise, played = _open(library, number, tried.played)
        board = after(exercise.board, played)
        move = legal(board, uci)
        with shop.engine() as engine:
            verdict = solving.judge(exercise, played, move, Oracle(engine))
        if not verdict.is_right:
            rating = within_range(people.get(library, card.person).rating or USUAL_RATING)
            why = _why(shop, card, exercise, board, move, rating)
            return Answer(False, why=why, recorded=record(library, card, tried, False, move.uci()))
        if verdict.reply and not first_move_only:
            return Answer(True, verdict.reply.uci())
        solution = _solution(shop, card, exercise)
        return Answer(True, recorded=record(library, card, tried, True, [*played, move][0].uci()), solution=solution)


def give_up(shop: Workshop, number: int, tried: Try) -> Answer:
    with shop.library() as library:
        card, exercise, _ = _open(library, number, tried.played)
        solution = _solution(shop, card, exercise)
        return Answer(False, recorded=record(library, card, tried, False, None), solution=solution)


def hints(shop: Workshop, number: int, played: Sequence[str]) -> list[SolvingHint]:
    with shop.library() as library:
        _, exercise, moves = _open(library, number, played)
    with shop.engine() as engine:
        return solving.hints(exercise, moves, Oracle(engine))


def drop(library: Library, number: int, dropped: bool = True) -> None:
    """It is not set again, even if its game is reviewed again."""
    cards.drop(library, cards.get(library, number).id, dropped)
