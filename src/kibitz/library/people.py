"""People: the user, pupils and opponents. Every name in a game is somebody's, and one person may have several."""

import sqlite3
from collections import Counter
from dataclasses import dataclass

from kibitz.formats.names import NAMES_LISTED, UNKNOWN, fold, loose_key, name_key, unknown_name, words_of
from kibitz.library.database import Library, row_id
from kibitz.library.errors import LibraryError, NotFoundError

ANONYMOUS = "You"
"""The user, until they give a name."""
LONGEST_NAME = 200
_MOST_WORDS = 12
_BYSTANDERS = """WITH opponents AS (SELECT id FROM people WHERE is_opponent)
    SELECT met FROM (SELECT black_person AS met FROM games WHERE white_person IN opponents
        UNION ALL SELECT white_person FROM games WHERE black_person IN opponents)
    GROUP BY met HAVING count(*) >= (SELECT games FROM people WHERE id = met)"""
"""Those who are in the library only because they have played an opponent whose games were imported."""


@dataclass(frozen=True)
class Account:
    site: str
    user: str


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    rating: int | None
    """The one that was set, or else that of their latest rated game."""
    pool: str | None
    """Whose rating that is."""
    is_user: bool
    names: tuple[str, ...]
    accounts: tuple[Account, ...]
    games: int


def _latest_rating(library: Library, number: int) -> tuple[int | None, str | None]:
    sides = " UNION ALL ".join(
        f"""SELECT * FROM (SELECT {side}_rating, pool, moment, id FROM games
            WHERE {side}_person = :person AND {side}_rating ORDER BY moment DESC, id DESC LIMIT 1)"""
        for side in ("white", "black")
    )
    found = library.database.execute(f"{sides} ORDER BY moment DESC, id DESC", {"person": number}).fetchone()
    return (found[0], found[1]) if found else (None, None)


def _person(library: Library, row: sqlite3.Row) -> Person:
    number, run = row["id"], library.database.execute
    rating, pool = (row["rating"], row["pool"]) if row["rating"] else _latest_rating(library, number)
    names = tuple(name for (name,) in run("SELECT name FROM names WHERE person = ? ORDER BY key", [number]))
    accounts = tuple(Account(*each) for each in run("SELECT site, user FROM accounts WHERE person = ?", [number]))
    return Person(number, row["name"], rating, pool or row["pool"], bool(row["is_user"]), names, accounts, row["games"])


def _first(library: Library, condition: str, *values: object) -> Person | None:
    row = library.database.execute(f"SELECT * FROM people WHERE {condition} LIMIT 1", values).fetchone()
    return _person(library, row) if row else None


def get(library: Library, number: int) -> Person:
    if not (found := _first(library, "id = ?", row_id(number))):
        raise NotFoundError(f"the library has no person {number}")
    return found


def find(library: Library, name: str) -> Person | None:
    """By any of their names, in any letter case."""
    return _first(library, "id = (SELECT person FROM names WHERE key = ?)", name_key(name))


def user(library: Library) -> Person | None:
    return _first(library, "is_user")


def search(library: Library, words: str = "", limit: int = 50) -> list[Person]:
    """The user first, then those with most games. Each word must occur in one of their names."""
    parts = fold(words).replace(",", " ").split()[:_MOST_WORDS]
    conditions = ["name != ?", *["id IN (SELECT person FROM names WHERE instr(folded, ?))"] * len(parts)]
    query = f"SELECT * FROM people WHERE {' AND '.join(conditions)} ORDER BY is_user DESC, games DESC, id LIMIT ?"
    return [_person(library, row) for row in library.database.execute(query, [UNKNOWN, *parts, limit]).fetchall()]


def likely_user(library: Library) -> Person | None:
    """Somebody who is not known to be the user, and yet has most of the games, and more than anybody else."""
    busiest = """NOT is_user AND NOT is_opponent AND name != :unknown AND games >= :least
        AND 2 * games > (SELECT count(*) FROM games)
        AND games > (SELECT coalesce(max(games), 0) FROM people AS other WHERE other.id != people.id)"""
    query = f"SELECT * FROM people WHERE {busiest}"
    row = library.database.execute(query, {"unknown": UNKNOWN, "least": 3}).fetchone()
    return _person(library, row) if row else None


def choose(library: Library, name: str | None) -> Person:
    """Whom a name means, as it was typed. With none: the user or, if they have no games, whoever has most."""
    if not name:
        own = user(library)
        if own and own.games and own.name != ANONYMOUS:
            return own
        busiest = f"games AND NOT is_opponent AND name != ? AND id NOT IN ({_BYSTANDERS}) ORDER BY games DESC, id"
        if not (chosen := _first(library, busiest, UNKNOWN) or own):
            raise NotFoundError("the library has no player's games yet: import some")
        return chosen
    if found := find(library, name):
        return found
    near = search(library, " ".join(words_of(name)))
    alike = [each for each in near if loose_key(name) in map(loose_key, each.names)]
    if len(alike) == 1:
        return alike[0]
    listed = near or search(library, limit=NAMES_LISTED)
    raise NotFoundError(str(unknown_name(name, Counter({each.name: each.games for each in listed[:NAMES_LISTED]}))))


def _add_name(database: sqlite3.Connection, name: str, number: int) -> None:
    database.execute("INSERT INTO names VALUES (?, ?, ?, ?)", [name_key(name), name, fold(name), number])


def id_for(database: sqlite3.Connection, name: str) -> int:
    """The id of a name in a game, with a new person if need be. Within the caller's transaction."""
    name = name if name_key(name) else UNKNOWN
    if found := database.execute("SELECT person FROM names WHERE key = ?", [name_key(name)]).fetchone():
        return int(found[0])
    number = database.execute("INSERT INTO people (name) VALUES (?)", [name]).lastrowid or 0
    _add_name(database, name, number)
    return number


def _tidied(name: str) -> str:
    name = " ".join(name.encode(errors="replace").decode().split())
    if name_key(name) in ("", UNKNOWN) or len(name) > LONGEST_NAME:
        raise LibraryError(f"a name has 1 to {LONGEST_NAME} characters, and is not {UNKNOWN}")
    return name


def ensure(library: Library, name: str) -> Person:
    """Somebody who may have no games yet, such as a pupil."""
    with library.writing() as database:
        return get(library, id_for(database, _tidied(name)))


def ensure_user(library: Library) -> Person:
    return user(library) or set_user(library, ANONYMOUS)


def set_user(library: Library, name: str, rating: int | None = None, pool: str | None = None) -> Person:
    """The user takes this name, with the games under it, and keeps those that they had."""
    with library.writing() as database:
        number = id_for(database, name := _tidied(name))
        for earlier in filter(None, (find(library, ANONYMOUS), user(library))):
            if _first(library, "id = ?", earlier.id):
                number = merge(library, earlier.id, number).id
        database.execute("UPDATE people SET is_user = 1, is_opponent = 0 WHERE id = ?", [number])
        return update(library, number, name=name, rating=rating, pool=pool)


def update(
    library: Library, number: int, *, name: str | None = None, rating: int | None = None, pool: str | None = None
) -> Person:
    """What is not given stays. A rating of 0 goes back to that of their games. A new name joins their others."""
    with library.writing() as database:
        get(library, number)
        if name is not None:
            owner = find(library, name := _tidied(name))
            if owner is None:
                _add_name(database, name, number)
            elif owner.id != number:
                raise LibraryError(f"{name} is somebody else in the library: merge the two if they are one")
        query = """UPDATE people SET name = coalesce(?, name), rating = nullif(coalesce(?, rating), 0),
            pool = coalesce(?, pool) WHERE id = ?"""
        database.execute(query, [name, rating, pool, number])
        return get(library, number)


def mark_opponent(library: Library, number: int) -> None:
    """However many games they have, `choose` will not take them for the library's owner."""
    with library.writing() as database:
        database.execute("UPDATE people SET is_opponent = NOT is_user WHERE id = ?", [row_id(number)])


def _join_cards(database: sqlite3.Connection, ids: dict[str, int]) -> None:
    """Where both have one card, the kept person's takes the attempts of the other's."""
    twins = """SELECT other.id AS other, kept.id AS kept FROM cards AS other JOIN cards AS kept USING (kind, key)
        WHERE other.person = :other AND kept.person = :kept"""
    for twin in database.execute(twins, ids).fetchall():
        database.execute("UPDATE attempts SET card = :kept WHERE card = :other", dict(twin))
        database.execute("DELETE FROM cards WHERE id = :other", dict(twin))


def merge(library: Library, kept: int, other: int) -> Person:
    """All that was `other`'s, in every table, becomes `kept`'s."""
    columns = """SELECT tables.name, keys."from"
        FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys
        WHERE tables.type = 'table' AND keys."table" = 'people'"""
    with library.writing() as database:
        first, second, ids = get(library, kept), get(library, other), {"kept": kept, "other": other}
        if kept == other:
            return first
        if UNKNOWN in (first.name, second.name):
            raise LibraryError("the players with no name are not one person")
        _join_cards(database, ids)
        for table, column in database.execute(columns).fetchall():
            try:
                database.execute(f'UPDATE "{table}" SET "{column}" = :kept WHERE "{column}" = :other', ids)
            except sqlite3.IntegrityError:
                clash = table.replace("_", " ")
                raise LibraryError(f"{first.name} and {second.name} cannot be merged: both have {clash}") from None
        gone = database.execute("SELECT * FROM people WHERE id = ?", [other]).fetchone()
        database.execute("DELETE FROM people WHERE id = ?", [other])
        query = """UPDATE people SET is_user = is_user OR :is_user, pool = iif(rating, pool, :pool),
            rating = coalesce(rating, :rating) WHERE id = :kept"""
        database.execute(query, dict(gone) | ids)
        return get(library, kept)


def split(library: Library, name: str) -> Person:
    """Undo a merge: the name becomes a person again, with its games, its accounts and the cards from those games."""
    with library.writing() as database:
        old, key = choose(library, name), name_key(name)
        others = [each for each in old.names if name_key(each) != key]
        if not 0 < len(others) < len(old.names):
            raise LibraryError(f"{name} is not one of somebody's several names")
        (spelling,) = set(old.names) - set(others)
        database.execute("DELETE FROM names WHERE key = ?", [key])
        ids = {"old": old.id, "new": id_for(database, spelling), "key": key}
        database.create_function("name_key", 1, name_key, deterministic=True)
        for side in ("white", "black"):
            query = f"UPDATE games SET {side}_person = :new WHERE {side}_person = :old AND name_key({side}) = :key"
            database.execute(query, ids)
        theirs = """SELECT id FROM games
            WHERE :new IN (white_person, black_person) AND :old NOT IN (white_person, black_person)"""
        database.execute(f"UPDATE cards SET person = :new WHERE person = :old AND game IN ({theirs})", ids)
        moved = "SELECT id FROM cards WHERE person = :new"
        database.execute(f"UPDATE attempts SET person = :new WHERE person = :old AND card IN ({moved})", ids)
        database.execute("UPDATE accounts SET person = :new WHERE person = :old AND user = :key", ids)
        if name_key(old.name) == key:
            update(library, old.id, name=others[0])
        return get(library, id_for(database, spelling))


def add_account(library: Library, number: int, site: str, account: str) -> Person:
    """The games under the account's name become theirs too."""
    with library.writing() as database:
        merge(library, number, id_for(database, account))
        database.execute("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?)", [site, name_key(account), number])
        return get(library, number)
