"""From version 1 of the library to version 2. Every game, drill and attempt keeps its id, or its order."""

import json
import logging
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from kibitz.errors import FormatError
from kibitz.files import replacing
from kibitz.formats.pgn.game import Game
from kibitz.library import cards, documents, games, in_progress, people, reviews
from kibitz.library.database import Library
from kibitz.library.entries import Entry, entry_of, writing_games
from kibitz.library.old_reviews import convert
from kibitz.library.schema import create_tables

_OLD_TABLES = "attempts", "drills", "reviews", "texts", "notes", "games"
_OLD_INDICES = "games_by_moment", "games_by_white", "games_by_black", "drills_by_player", "attempts_by_drill"
_MANY_GAMES = 5000
_IN_PLAY = "game in play"


def copy_path(path: Path) -> Path:
    """Where the file of version 1 is kept."""
    return path.with_name(f"{path.name}.v1")


def _keep_copy(path: Path) -> None:
    # By a connection of its own: the caller's holds the lock, so that nothing changes meanwhile.
    with replacing(copy_path(path)) as draft:
        draft.chmod(0o600)
        with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(draft)) as copy:
            old.backup(copy)


def _entry(old: sqlite3.Row) -> Entry:
    try:
        return entry_of(games.parsed(old["pgn"]))
    except FormatError:
        # Should today's reader refuse what the last one took, the text is kept all the same, and can be exported.
        kept = {name: old[name] for name in ("moment", "white", "black", "result")}
        return entry_of(games.parsed('[Event "?"]\n\n*')).with_text(old["pgn"], kept)


def _move_drills(library: Library, number: int, game: Game, review: dict[str, Any]) -> None:
    database, board, row = library.database, game.start(), games.row(library, number)
    for drill in database.execute("SELECT * FROM old_drills WHERE game = ? ORDER BY ply", [number]).fetchall():
        ply, move = drill["ply"], review["moves"][drill["ply"]]
        for each in game.moves[len(board.move_stack) : ply]:
            board.push(each)
        tags = {name: game.tags[name] for name in ("Site", "Date", "White", "Black") if name in game.tags}
        columns = cards.position_columns(board) | {
            "id": drill["id"],
            "person": row.white_person if board.turn else row.black_person,
            "kind": "mistake",
            "key": f"{number}/{ply}",
            "answers": move["best_uci"],
            "source": json.dumps(move | {"tags": tags}),
            "game": number,
            "ply": ply,
            "priority": cards.mistake_priority(drill["avoided"], move["lost"]),
            "due": drill["due"],
            "schedule": drill["card"],
        }
        query = f"INSERT INTO cards ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        database.execute(query, list(columns.values()))


def _move_reviews(library: Library) -> None:
    for number, text in library.database.execute("SELECT game, review FROM old_reviews ORDER BY game"):
        game = games.game(library, number)
        review = convert(json.loads(text), game)
        reviews.keep(library, number, review, review["version"], review["accuracy"])
        _move_drills(library, number, game, review)
    library.database.execute(
        """INSERT INTO attempts (person, card, time, move, solved)
        SELECT person, drill, time, move, solved FROM old_attempts JOIN cards ON id = drill
        ORDER BY old_attempts.rowid"""
    )


def _move_notes(library: Library) -> None:
    """Besides the game in play, they told how far each import had come."""
    for key, text in library.database.execute("SELECT key, value FROM old_notes").fetchall():
        value, (site, _, account) = json.loads(text), key.partition("/")
        if key == _IN_PLAY:
            in_progress.begin(library, value)
            continue
        # Lichess's games were fetched oldest first, so all before that time are there.
        documents.save(library, key, {"fetched": [[0, value - 1]]} if site == "lichess" else value)
        if owner := people.find(library, name := account.partition("/")[0]):
            people.add_account(library, owner.id, site, name)


def migrate(library: Library, *, keep_copy: bool) -> None:
    """Within the caller's transaction."""
    database = library.database
    if (count := database.execute("SELECT count(*) FROM games").fetchone()[0]) > _MANY_GAMES:
        logging.getLogger(__name__).warning(f"Bringing the library's {count:,} games up to date. This takes a while.")
    if keep_copy:
        _keep_copy(library.path)
    for index in _OLD_INDICES:
        database.execute(f"DROP INDEX {index}")
    for table in _OLD_TABLES:
        database.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    create_tables(database)
    # The ids of deleted games and drills stay used up.
    database.execute(
        """INSERT INTO sqlite_sequence SELECT iif(name = 'old_games', 'games', 'cards'), seq FROM sqlite_sequence
        WHERE name IN ('old_games', 'old_drills')"""
    )
    with writing_games(library) as writer:
        for old in database.execute("SELECT * FROM old_games JOIN old_texts ON game = id ORDER BY id"):
            writer.insert(_entry(old), old["id"])
    _move_reviews(library)
    _move_notes(library)
    for table in _OLD_TABLES:
        database.execute(f"DROP TABLE old_{table}")
