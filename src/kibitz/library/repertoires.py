"""The repertoire for each colour, as chapters of PGN."""

from kibitz.library.database import Library
from kibitz.library.errors import ConflictError
from kibitz.library.filters import Colour


def chapters(library: Library, colour: Colour) -> tuple[str, ...]:
    query = "SELECT pgn FROM repertoire_chapters WHERE colour = ? ORDER BY number"
    return tuple(pgn for (pgn,) in library.database.execute(query, [colour]))


def replace(library: Library, colour: Colour, old: tuple[str, ...], new: tuple[str, ...]) -> None:
    """Raises ConflictError unless the chapters are still `old`."""
    with library.writing() as database:
        if chapters(library, colour) != old:
            raise ConflictError("the repertoire was changed in another window meanwhile; try again")
        database.execute("DELETE FROM repertoire_chapters WHERE colour = ? AND number >= ?", [colour, len(new)])
        database.executemany(
            "INSERT OR REPLACE INTO repertoire_chapters VALUES (?, ?, ?)",
            [(colour, number, pgn) for number, pgn in enumerate(new) if old[number : number + 1] != (pgn,)],
        )
