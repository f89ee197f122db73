"""Finding games by the words in their names, event, date, result and opening."""

import re
import sqlite3
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.names import fold, words_of

MOST_WORDS = 12
_MATCHING = "words WHERE words MATCH ?"
_RESULTS = {"1-0": "1-0", "0-1": "0-1", "*": "*"} | dict.fromkeys(("1/2-1/2", "1/2", "0.5-0.5"), "1/2-1/2")
_SIGNS = str.maketrans({"\u2013": "-", "\u2014": "-", ":": "-", "\u00bd": "1/2"})
_DATE = re.compile(r"(\d{4})[-./](\d\d?)(?:[-./](\d\d?))?")
_TIME = re.compile(r"\d\d:\d\d(:\d\d)?")
_BRITISH = re.compile(r"\b(defenc|centre|manoeuvr)")
_AMERICAN = {"defenc": "defens", "centre": "center", "manoeuvr": "maneuver"}
_PARTS = re.compile(r"[A-Z]?[a-z]{2,}|\d+")
"""Of an account's name, such as `DarkKnight77`."""


def _american(text: str) -> str:
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], text.replace("manoeuvre", "maneuver"))


@lru_cache(4096)
def _indexed(text: str) -> str:
    whole = words_of(text)
    parts = [part for part in map(str.lower, _PARTS.findall(text)) if part not in whole] if text.isascii() else []
    folded = fold(text)
    # FTS5 splits only at ASCII signs.
    return _american(" ".join([folded, *parts, *(() if folded.isascii() else whole)]))


def index_text(*texts: str) -> str:
    """What the index keeps of a game."""
    return " ".join(map(_indexed, texts))


def _ids(database: sqlite3.Connection, source: str, values: list[str]) -> NDArray[np.int64]:
    """As one text, which is several times quicker than a row for each."""
    (listed,) = database.execute(f"SELECT group_concat(rowid) FROM {source}", values).fetchone()
    return np.fromstring(listed or "", np.int64, sep=",")


def _games_with(database: sqlite3.Connection, words: list[str]) -> NDArray[np.int64]:
    """A word finds the words that it begins or, if there are none, those that it is part of."""
    matches = {word: " ".join(f'"{part}"*' for part in words_of(word)[:MOST_WORDS]) for word in words}
    if all(matches.values()) and len(found := _ids(database, _MATCHING, [" ".join(matches.values())])):
        return found
    probe = f"SELECT 1 FROM {_MATCHING} LIMIT 1"
    known = {word: match for word, match in matches.items() if match and database.execute(probe, [match]).fetchone()}
    parts = [word for word in matches if word not in known]
    source, values = (_MATCHING, [" ".join(known.values())]) if known else ("words WHERE 1", [])
    return _ids(database, source + " AND instr(text, ?)" * len(parts), values + parts)


def word_search(database: sqlite3.Connection, search: str) -> tuple[list[tuple[str, str]], NDArray[np.int64] | None]:
    """For results, dates and times, SQL on `games` with one value each. For any other words, the games' ids."""
    conditions, words = [], []
    for word in search.split()[:MOST_WORDS]:
        if result := _RESULTS.get(word.translate(_SIGNS)):
            conditions.append(("result = ?", result))
        elif (date := _DATE.fullmatch(word)) and int(date[2]) <= 12:
            conditions.append(("moment GLOB ?", "-".join(f"{int(part):02}" for part in date.groups() if part) + "*"))
        elif _TIME.fullmatch(word):
            conditions.append(("moment GLOB ?", f"* {word}*"))
        elif folded := _american(fold(word)).strip(","):
            words.append(folded)
    return conditions, _games_with(database, words) if words else None
