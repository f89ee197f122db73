"""Sets of positions: a coach makes one, a pupil imports and solves it, and the coach opens the results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import chess

from kibitz.errors import FormatError, KibitzError, PositionError
from kibitz.formats.fen import parse_fen
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.puzzle_collections import puzzle_pgn
from kibitz.formats.puzzles import MOST_PLIES, Puzzle
from kibitz.formats.text import DETECTED, Decoding, decode, members
from kibitz.library import cards, people, sets
from kibitz.library.cards import Attempt, Card, NewCard
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Colour
from kibitz.library.sets import Item, PositionSet
from kibitz.practice import homework, kinds, schedule
from kibitz.practice.homework import Results, Tried
from kibitz.practice.labelling import position_key, solution_for
from kibitz.practice.oracle import Oracle
from kibitz.services.positions import legal
from kibitz.services.progress import Progress
from kibitz.services.puzzle_files import format_of, puzzles_in
from kibitz.services.solving import Task, task_of
from kibitz.services.workshop import Workshop

MOST_POSITIONS = 2000
_LARGEST_RESULTS = 16 << 20


@dataclass(frozen=True)
class ItemRow:
    id: int
    fen: str
    colour: Colour
    answer: str
    note: str


@dataclass(frozen=True)
class Mark:
    """How a person first did at a position."""

    solved: bool
    move: str | None
    """In SAN, where the first move was wrong."""
    hints: int
    attempts: int


@dataclass(frozen=True)
class Marks:
    person: int
    name: str
    is_user: bool
    solved: int
    marks: list[Mark | None]
    """One for each position."""


@dataclass(frozen=True)
class SetView:
    id: int
    name: str
    items: list[ItemRow]
    results: list[Marks]


@dataclass(frozen=True)
class NextInSet:
    name: str
    size: int
    left: int
    task: Task | None


@dataclass(frozen=True)
class OpenedResults:
    set: int
    name: str
    pupil: str
    new_attempts: int

    def __str__(self) -> str:
        return f"Added {self.new_attempts} of {self.pupil}'s attempts to {self.name}."


def named(library: Library, name: str) -> PositionSet:
    if not (found := sets.find(library, name)):
        known = ", ".join(each.name for each in sets.all_sets(library)) or "none"
        raise NotFoundError(f"there is no set called {name!r} (there are: {known})")
    return found


def _new_card(item: Item, title: str) -> NewCard:
    line = [move.uci() for move in item.puzzle.line]
    source = {"line": line, "note": item.puzzle.note, "title": title}
    return NewCard(
        kind=kinds.SET, key=item.card_key, board=item.puzzle.board, answers=line[:1], source=source, priority=-item.id
    )


def _deal(library: Library, number: int, person: int) -> list[Card]:
    """The person's cards, brought up to date with the set, in its order."""
    title = sets.get(library, number).name
    made = cards.put(library, person, [_new_card(item, title) for item in sets.items(library, number)])
    return [cards.get(library, each) for each in made]


def _redeal(library: Library, number: int) -> None:
    for person in sets.solvers(library, number):
        _deal(library, number, person)


def _put(library: Library, name: str, puzzles: Sequence[Puzzle]) -> PositionSet:
    with library.writing():
        number = sets.ensure(library, name).id
        for puzzle in puzzles:
            sets.put(library, number, replace(puzzle, id=position_key(puzzle.board)))
        if sets.get(library, number).size > MOST_POSITIONS:
            raise KibitzError(f"a set holds at most {MOST_POSITIONS:,} positions")
        _redeal(library, number)
        return sets.get(library, number)


def add_position(shop: Workshop, name: str, board: chess.Board, line: Sequence[str], note: str) -> PositionSet:
    """`line` is the answer, in UCI. With none, the engine gives one. Raises KibitzError."""
    later = board.copy(stack=False)
    for uci in line[: MOST_PLIES - 1]:
        later.push(legal(later, uci))
    moves = tuple(later.move_stack if len(later.move_stack) % 2 else later.move_stack[:-1])
    if not moves:
        with shop.engine() as engine:
            moves = solution_for(Oracle(engine), board)
    if not moves:
        raise PositionError("the game is over in this position, so there is nothing to find")
    with shop.library() as library:
        return _put(library, name, [Puzzle("", board, moves, note=note.strip())])


def rename(library: Library, number: int, name: str) -> None:
    with library.writing():
        sets.rename(library, number, name)
        _redeal(library, number)


def set_note(library: Library, item: int, note: str) -> None:
    with library.writing():
        sets.set_note(library, item, note.strip())
        _redeal(library, sets.item(library, item).owner)


def _attempts(library: Library, person: int, item: Item) -> list[Attempt]:
    card = cards.find(library, person, kinds.SET, item.card_key)
    return cards.attempts(library, person, card.id) if card else []


def _mark(item: Item, attempts: list[Attempt]) -> Mark | None:
    if not attempts:
        return None
    first, board = attempts[0], item.puzzle.board
    opens_wrongly = not first.solved and not first.details.get("ply")
    wrong = next((board.san(move) for move in board.legal_moves if opens_wrongly and move.uci() == first.move), None)
    return Mark(first.solved, wrong, first.details.get("hints", 0), len(attempts))


def view(library: Library, number: int) -> SetView:
    name, items, results = sets.get(library, number).name, sets.items(library, number), []
    for person in (people.get(library, each) for each in sets.solvers(library, number)):
        marks = [_mark(item, _attempts(library, person.id, item)) for item in items]
        if any(marks):
            results.append(
                Marks(person.id, person.name, person.is_user, sum(each.solved for each in marks if each), marks)
            )
    rows = [
        ItemRow(
            item.id,
            board.fen(),
            "white" if board.turn else "black",
            board.variation_san(item.puzzle.line),
            item.puzzle.note,
        )
        for item in items
        for board in [item.puzzle.board]
    ]
    return SetView(number, name, rows, results)


def next_in_set(library: Library, number: int) -> NextInSet:
    """The user's first position that is untried, or else due."""
    dealt = _deal(library, number, people.ensure_user(library).id)
    left = [card for state in ("new", "due") for card in dealt if schedule.state(card) == state and not card.dropped]
    return NextInSet(sets.get(library, number).name, len(dealt), len(left), task_of(library, left[0]) if left else None)


def as_pgn(library: Library, number: int) -> list[str]:
    name = sets.get(library, number).name
    return [puzzle_pgn(replace(item.puzzle, id=""), name) for item in sets.items(library, number)]


def as_sheet(library: Library, number: int) -> str:
    return homework.sheet(sets.get(library, number).name, [item.puzzle for item in sets.items(library, number)])


def _title_in(source: Path | bytes, file: str, decoding: Decoding) -> str:
    """The event that all its games share, or else the file's name."""
    events = set[str]()
    if format_of(file) == "pgn" and str(source) != "-":
        quiet = replace(decoding, on_guess=lambda _: None)
        events = {
            game.tags.get("Event", "").strip(" ?")
            for game in read_games(source, lambda _: None, name=file, decoding=quiet)
        }
    return (events.pop() if len(events) == 1 else "") or Path(file).name.partition(".")[0] or "Set"


def import_set(
    shop: Workshop,
    source: Path | bytes,
    file: str,
    progress: Progress,
    name: str | None = None,
    decoding: Decoding = DETECTED,
) -> PositionSet:
    """It becomes the user's homework. A set of the same name gains the positions. Raises KibitzError."""
    puzzles: list[Puzzle] = []
    for puzzle in puzzles_in(shop, source, file, progress.warn, decoding):
        puzzles.append(puzzle)
        progress.show(None, f"{len(puzzles)} positions")
        if len(puzzles) > MOST_POSITIONS:
            raise FormatError(f"{file} has over {MOST_POSITIONS:,} positions: import it as puzzles instead")
    if not puzzles:
        raise FormatError(f"{file} holds no position to solve")
    name = name or _title_in(source, file, decoding)[: sets.LONGEST_NAME]
    with shop.library() as library, library.writing():
        made = _put(library, name, puzzles)
        _deal(library, made.id, people.ensure_user(library).id)
    return made


def results_text(library: Library, number: int, pupil: str | None = None) -> str:
    """The user's attempts, to send to the coach."""
    user = people.ensure_user(library)
    tries = [
        Tried(
            item.puzzle.board.fen(),
            each.time,
            each.solved,
            None if each.details.get("ply") else each.move,
            each.details.get("hints", 0),
        )
        for item in sets.items(library, number)
        for each in _attempts(library, user.id, item)
    ]
    return homework.results_text(Results(sets.get(library, number).name, pupil or user.name, tries))


def _read_results(source: Path | bytes, file: str, decoding: Decoding) -> Results:
    text = bytearray()
    for _, blocks in members(source, (".json",), file, decoding):
        for block in blocks:
            if len(text := text + block) > _LARGEST_RESULTS:
                raise FormatError(f"{file} is too large to be a file of results")
    return homework.read_results(decode(bytes(text)).removeprefix("\ufeff"), file)


def _set_with(library: Library, results: Results, keys: set[str]) -> PositionSet:
    """Either side may have renamed it, so it is known by its positions first."""

    def likeness(each: PositionSet) -> tuple[int, bool]:
        return len(keys & {item.puzzle.id for item in sets.items(library, each.id)}), each.name == results.set

    best = max(sets.all_sets(library), key=likeness, default=None)
    if best is None or not likeness(best)[0]:
        raise NotFoundError(f"none of your sets has the positions of {results.set!r}")
    return best


def open_results(
    library: Library, source: Path | bytes, file: str, pupil: str | None = None, decoding: Decoding = DETECTED
) -> OpenedResults:
    """They are kept under the pupil's name. Opening a file twice adds nothing. Raises KibitzError."""
    results = _read_results(source, file, decoding)
    if not results.attempts:
        raise FormatError(f"{file} has no attempts yet")
    if (pupil := pupil or results.pupil) == people.ANONYMOUS:
        raise KibitzError(f"{file} does not say whose results these are: give the pupil's name")
    keys, added = [position_key(parse_fen(each.fen)) for each in results.attempts], 0
    with library.writing():
        found, person = _set_with(library, results, set(keys)), people.ensure(library, pupil)
        dealt = {card.key.partition("/")[2]: card for card in _deal(library, found.id, person.id)}
        known = {(each.card, each.time) for each in cards.attempts(library, person.id)}
        for key, each in sorted(zip(keys, results.attempts, strict=True), key=lambda pair: pair[1].time):
            if key in dealt and (dealt[key].id, each.time) not in known:
                schedule.grade(library, dealt[key], each.solved, each.move, each.hints, now=each.time)
                known.add((dealt[key].id, each.time))
                added += 1
    return OpenedResults(found.id, found.name, person.name, added)
