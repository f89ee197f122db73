"""Changing a repertoire. Its cards follow every change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import chess

from kibitz.coach.openings import building
from kibitz.coach.openings.chapters import read_chapters, title_of
from kibitz.coach.openings.places import after, numbered, place_of
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.errors import FormatError, KibitzError
from kibitz.formats.text import DETECTED, Decoding, Source
from kibitz.library import people, repertoires
from kibitz.library.errors import LibraryError, NotFoundError
from kibitz.library.filters import Colour, Filter
from kibitz.services.openings.basis import habits_of, judge_of, parsed, require_repertoire
from kibitz.services.openings.practising import update_cards
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop


@dataclass
class RepertoireChange:
    added: int = 0
    """Moves; negative where some were removed."""
    moves: int = 0
    chapters: int = 0
    choices: int = 0
    """Positions that now have several own moves."""
    warnings: list[str] = field(default_factory=list)


@contextmanager
def _editing(shop: Workshop, colour: Colour, change: RepertoireChange) -> Iterator[Repertoire]:
    with shop.library() as library:
        old = repertoires.chapters(library, colour)
    repertoire = parsed(colour, old)
    before = repertoire.size
    yield repertoire
    with shop.library() as library:
        repertoires.replace(library, colour, old, tuple(repertoire.texts()))
    update_cards(shop, repertoire)
    change.added, change.moves = repertoire.size - before, repertoire.size
    change.chapters, change.choices = len(repertoire.chapters), len(repertoire.choices())


def add_files(
    shop: Workshop, colour: Colour, sources: Sequence[tuple[str, Source]], decoding: Decoding = DETECTED
) -> RepertoireChange:
    """Each with its name. Raises FormatError, and adds none, if one has nothing that can be used."""
    with _editing(shop, colour, change := RepertoireChange()) as repertoire:
        for name, source in sources:
            faults: list[str] = []
            chapters = read_chapters(source, faults.append, name=name, decoding=decoding)
            if not any(chapter.variations for chapter in chapters):
                raise FormatError("; ".join([f"{name} has no move to add", *faults[:3]]))
            repertoire.add_chapters(chapters)
            change.warnings += [f"{name}: {fault}" for fault in faults]
    return change


def add_line(shop: Workshop, colour: Colour, end: chess.Board) -> RepertoireChange:
    with _editing(shop, colour, change := RepertoireChange()) as repertoire:
        repertoire.add_line(end)
    return change


def choose_move(shop: Workshop, colour: Colour, end: chess.Board) -> RepertoireChange:
    with _editing(shop, colour, change := RepertoireChange()) as repertoire:
        repertoire.add_line(end)
        repertoire.choose(end)
    return change


def comment_on(shop: Workshop, colour: Colour, end: chess.Board, text: str) -> RepertoireChange:
    with _editing(shop, colour, change := RepertoireChange()) as repertoire:
        repertoire.set_comment(end, text)
    return change


def remove_move(shop: Workshop, colour: Colour, end: chess.Board) -> RepertoireChange:
    with _editing(shop, colour, change := RepertoireChange()) as repertoire:
        repertoire.remove(end)
    return change


def remove_chapter(shop: Workshop, colour: Colour, index: int, title: str) -> RepertoireChange:
    """The title guards against a list that has changed since it was shown. Raises NotFoundError."""
    with _editing(shop, colour, change := RepertoireChange()) as repertoire:
        if [title_of(chapter.headers) for chapter in repertoire.chapters[index : index + 1]] != [title]:
            raise NotFoundError("that chapter is no longer there")
        repertoire.remove_chapter(index)
    return change


def build(
    shop: Workshop,
    colour: Colour,
    wanted: Filter,
    progress: Progress,
    least: int | None = None,
    deepest: int = building.DEEPEST,
) -> RepertoireChange:
    """From the games of the filter's person, by default the user's. Raises KibitzError if they have no habit yet."""
    with shop.library() as library:
        person = people.choose(library, None) if wanted.person is None else people.get(library, wanted.person)
        habits = habits_of(library, replace(wanted, person=person.id, colour=colour))
    if not habits.games:
        raise LibraryError(f"{person.name} has no games with {colour.title()} to build from: import some")
    least, change = least or building.usual_least(len(habits.games)), RepertoireChange()
    with judge_of(shop) as judge, _editing(shop, colour, change) as repertoire:

        def is_sound(board: chess.Board, move: chess.Move) -> bool:
            progress.show(board.ply() / (2 * deepest), f"move {board.fullmove_number}")
            if slip := judge.slip(board, move, building.BLUNDER):
                line, better = place_of(after(board, move)).line, numbered(board, slip.best.move)
                change.warnings.append(f"left out {line}, which is a blunder: {better} is better")
            return not slip

        building.build(repertoire, habits, least, deepest, is_sound)
        if not repertoire.size:
            raise KibitzError(f"{person.name} has not yet played the same first move {least} times with this colour")
    return change


def export(shop: Workshop, colour: Colour) -> tuple[str, ...]:
    """The chapters as PGN. Raises LibraryError if there are none."""
    require_repertoire(shop, colour)
    with shop.library() as library:
        return repertoires.chapters(library, colour)
