"""Named sets of positions, such as a pupil's homework. Whoever solves one gets a card for each position."""

import sqlite3
from dataclasses import dataclass

from kibitz.formats.names import name_key
from kibitz.formats.puzzles import Puzzle, fen_and_moves, replayed
from kibitz.library.database import Library, row_id
from kibitz.library.errors import LibraryError, NotFoundError

CARD_KIND = "set"
LONGEST_NAME = 200
_SETS = "SELECT id, name, (SELECT count(*) FROM set_items WHERE owner = sets.id) FROM sets"


@dataclass(frozen=True)
class PositionSet:
    id: int
    name: str
    size: int


@dataclass(frozen=True)
class Item:
    id: int
    owner: int
    puzzle: Puzzle
    """Its id is the key of its position."""

    @property
    def card_key(self) -> str:
        return f"{self.owner}/{self.puzzle.id}"


def _tidied(name: str) -> str:
    name = " ".join(name.encode(errors="replace").decode().split())
    if not name_key(name) or len(name) > LONGEST_NAME:
        raise LibraryError(f"the name of a set has 1 to {LONGEST_NAME} characters")
    return name


def all_sets(library: Library) -> list[PositionSet]:
    """Newest first."""
    return [PositionSet(*row) for row in library.database.execute(f"{_SETS} ORDER BY id DESC")]


def get(library: Library, number: int) -> PositionSet:
    if not (row := library.database.execute(f"{_SETS} WHERE id = ?", [row_id(number)]).fetchone()):
        raise NotFoundError(f"the library has no set {number}")
    return PositionSet(*row)


def find(library: Library, name: str) -> PositionSet | None:
    """In any letter case."""
    row = library.database.execute(f"{_SETS} WHERE key = ?", [name_key(_tidied(name))]).fetchone()
    return PositionSet(*row) if row else None


def ensure(library: Library, name: str) -> PositionSet:
    with library.writing() as database:
        if found := find(library, name := _tidied(name)):
            return found
        return get(
            library, database.execute("INSERT INTO sets VALUES (NULL, ?, ?)", [name, name_key(name)]).lastrowid or 0
        )


def rename(library: Library, number: int, name: str) -> None:
    with library.writing() as database:
        other = find(library, name := _tidied(name))
        if other and other.id != number:
            raise LibraryError(f"there is a set called {other.name} already")
        database.execute(
            "UPDATE sets SET name = ?, key = ? WHERE id = ?", [name, name_key(name), get(library, number).id]
        )


def delete(library: Library, number: int) -> None:
    with library.writing() as database:
        database.execute("DELETE FROM sets WHERE id = ?", [get(library, number).id])
        database.execute("DELETE FROM cards WHERE kind = ? AND key LIKE ?", [CARD_KIND, f"{number}/%"])


def _item(row: sqlite3.Row) -> Item:
    return Item(row["id"], row["owner"], Puzzle(row["key"], *replayed(row["fen"], row["moves"]), note=row["note"]))


def items(library: Library, number: int) -> list[Item]:
    query = "SELECT * FROM set_items WHERE owner = ? ORDER BY id"
    return [_item(row) for row in library.database.execute(query, [row_id(number)])]


def item(library: Library, number: int) -> Item:
    if not (row := library.database.execute("SELECT * FROM set_items WHERE id = ?", [row_id(number)]).fetchone()):
        raise NotFoundError(f"no set has a position {number}")
    return _item(row)


def put(library: Library, number: int, puzzle: Puzzle) -> None:
    """A position that the set has already gets the new answer, and the new note if there is one."""
    query = """INSERT INTO set_items VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
        SET fen = excluded.fen, moves = excluded.moves, note = iif(excluded.note = '', note, excluded.note)"""
    with library.writing() as database:
        database.execute(
            query, [number, puzzle.id, *fen_and_moves(puzzle), puzzle.note.encode(errors="replace").decode()]
        )


def set_note(library: Library, number: int, note: str) -> None:
    with library.writing() as database:
        database.execute("UPDATE set_items SET note = ? WHERE id = ?", [note, item(library, number).id])


def remove(library: Library, number: int) -> None:
    with library.writing() as database:
        database.execute("DELETE FROM cards WHERE kind = ? AND key = ?", [CARD_KIND, item(library, number).card_key])
        database.execute("DELETE FROM set_items WHERE id = ?", [number])


def solvers(library: Library, number: int) -> list[int]:
    """The people who have cards for it."""
    query = "SELECT DISTINCT person FROM cards WHERE kind = ? AND key LIKE ? ORDER BY person"
    return [person for (person,) in library.database.execute(query, [CARD_KIND, f"{number}/%"])]
