"""When two copies are one game: the same moves by the same players, and nothing else that tells them apart."""

import hashlib
import sqlite3
from collections.abc import Mapping
from typing import Any

from kibitz.formats.names import loose_key, may_be_one_name

_COMMON_PLIES, _UNIQUE_PLIES = 10, 30
"""Thousands may play a game shorter than the first. Two people do not repeat one as long as the second."""
_MOST_COMPARED = 50


def digest_of(start: bytes, moves: bytes, white: str, black: str) -> int:
    players = f"{loose_key(white)}/{loose_key(black)}" if len(moves) < 2 * _COMMON_PLIES else ""
    digest = hashlib.blake2b(b"\xff\xff".join((start, moves, players.encode())), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _is_same_time(new: Mapping[str, Any], old: sqlite3.Row) -> bool:
    first, second = new["moment"], old["moment"]
    if not (first and second):
        return bool(first == second or new["plies"] >= _UNIQUE_PLIES)
    if " " in first and " " in second:
        return bool(first == second)
    # One copy may give the local day, and the other the day in Greenwich as well.
    return bool(first.startswith(second) or second.startswith(first) or new["day"] == old["day"])


def _is_same(new: Mapping[str, Any], old: sqlite3.Row) -> bool:
    results = {new["result"], old["result"]}
    # Chapters of a study may share a main line, and have no players or result to tell them apart.
    is_chapter = results == {"*"} or not (new["plies"] and loose_key(new["white"] + new["black"]))
    return (
        len(results - {"*"}) <= 1
        and not (is_chapter and loose_key(new["title"]) != loose_key(old["title"]))
        and _is_same_time(new, old)
        and all(
            new[f"{side}_person"] == old[f"{side}_person"] or may_be_one_name(new[side], old[side])
            for side in ("white", "black")
        )
    )


def stored_copy(database: sqlite3.Connection, new: Mapping[str, Any]) -> int | None:
    """The id of the game that these columns describe, if it is stored."""
    days = "AND day IN (:day, substr(:moment, 1, 10), substr(:day, 1, 7), substr(:day, 1, 4), '')"
    index, rounds = ("games_by_round", "AND round IN (:round, '')") if new["round"] else ("games_by_day", "")
    query = f"""SELECT * FROM games INDEXED BY {index} WHERE digest = :digest AND kind = 'game'
        {days if len(new["day"]) == len("2024-03-09") else ""} {rounds}
        ORDER BY (white = :white) + (black = :black) + (moment = :moment) + (round = :round) + (title = :title) DESC, id
        LIMIT {_MOST_COMPARED}"""
    return next((int(old["id"]) for old in database.execute(query, new).fetchall() if _is_same(new, old)), None)
