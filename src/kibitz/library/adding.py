"""Adding games and analyses, and saving the notes on them."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from kibitz.formats.names import name_key
from kibitz.formats.pgn.game import Game
from kibitz.library import games
from kibitz.library.database import Library
from kibitz.library.entries import Entry, Writer, entry_of, writing_games
from kibitz.library.errors import ConflictError, MainLineError
from kibitz.library.filters import COLOURS
from kibitz.library.identity import stored_copy
from kibitz.library.merging import merged

_AT_ONCE = 1000


@dataclass
class Imported:
    added: int = 0
    known: int = 0
    annotated: int = 0
    """Of the known games, those that gained notes."""
    deleted: int = 0
    """Passed over, because the user had deleted them."""
    variants: int = 0
    """Passed over on a site, because their rules are not those of chess."""
    unread: int = 0
    """Files, or a site's months, that could not be read."""


def _known_people(database: sqlite3.Connection, entry: Entry) -> dict[str, int | None]:
    query = "SELECT (SELECT person FROM names WHERE key = ?)"
    return {
        f"{side}_person": database.execute(query, [name_key(entry.columns[side])]).fetchone()[0] for side in COLOURS
    }


def _add(library: Library, writer: Writer, entry: Entry, tally: Imported) -> int:
    database = library.database
    is_seen = database.execute("SELECT 1 FROM games WHERE digest = ?", [entry.columns["digest"]]).fetchone()
    if not (number := is_seen and stored_copy(database, entry.columns | _known_people(database, entry))):
        tally.added += 1
        return writer.insert(entry)
    tally.known += 1
    stored = games.text(library, number)
    if stored != entry.pgn and (both := merged(games.parsed(stored), games.parsed(entry.pgn))):
        writer.rewrite(number, entry_of(games.parsed(both.pgn)))
        tally.annotated += both.has_new_notes
    return int(number)


def add(library: Library, game: Game) -> int:
    """The game's id. If it was there already, the stored game gains what this copy has."""
    entry = entry_of(game)
    with writing_games(library) as writer:
        return _add(library, writer, entry, Imported())


def _add_batch(library: Library, entries: list[Entry], tally: Imported, *, revive: bool) -> None:
    database, deleted = library.database, "FROM deleted WHERE digest = :digest AND moment = :moment"
    with writing_games(library) as writer:
        for entry in entries:
            if database.execute(f"SELECT 1 {deleted}", entry.columns).fetchone():
                if not revive:
                    tally.deleted += 1
                    continue
                database.execute(f"DELETE {deleted}", entry.columns)
            _add(library, writer, entry, tally)


def add_all(library: Library, new: Iterable[Game], tally: Imported, *, revive: bool = True) -> None:
    """If `new` fails midway, the games before are kept. Without `revive`, those that were deleted stay out."""
    rest, is_full = iter(new), True
    while is_full:
        entries: list[Entry] = []
        try:
            entries.extend(map(entry_of, islice(rest, _AT_ONCE)))
        finally:
            _add_batch(library, entries, tally, revive=revive)
        is_full = len(entries) == _AT_ONCE


def add_analysis(library: Library, game: Game) -> int:
    """Always a new entry, which counts as nobody's game and may be changed at will."""
    entry = entry_of(game, "analysis")
    with writing_games(library) as writer:
        return writer.insert(entry)


def save(library: Library, number: int, game: Game, revision: int) -> int:
    """Replace the stored game by an edited one, and return its new revision.

    Raises ConflictError unless `revision` is the stored one, and MainLineError if a played game's moves would change.
    """
    with writing_games(library) as writer:
        stored = games.row(library, number)
        if stored.revision != revision:
            raise ConflictError("this game was changed in another window: reload it")
        entry, old = entry_of(game, stored.kind), entry_of(games.game(library, number))
        if (entry.start, entry.moves) != (old.start, old.moves):
            if stored.kind == "game":
                raise MainLineError("the moves of a played game cannot be changed: keep it as an analysis instead")
            writer.database.execute("DELETE FROM reviews WHERE game = ?", [number])
        writer.rewrite(number, entry)
    return revision + 1
