"""Finding games by the words in their names, event, date, result and opening."""

import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache

from kibitz.formats.names import fold, words_of

MOST_WORDS = 12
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


def _is_known(database: sqlite3.Connection, match: str) -> bool:
    return bool(database.execute("SELECT 1 FROM words WHERE words MATCH ? LIMIT 1", [match]).fetchone())


def word_conditions(database: sqlite3.Connection, search: str) -> Iterator[tuple[str, str]]:
    """SQL on `games`, each with one value. A word finds the words that it begins or, failing that, is part of."""
    matches = []
    for word in search.encode(errors="replace").decode().split()[:MOST_WORDS]:
        folded = _american(fold(word)).strip(",")
        match = " ".join(f'"{part}"*' for part in words_of(folded)[:MOST_WORDS])
        if result := _RESULTS.get(word.translate(_SIGNS)):
            yield "result = ?", result
        elif (date := _DATE.fullmatch(word)) and int(date[2]) <= 12:
            yield "moment GLOB ?", "-".join(f"{int(part):02}" for part in date.groups() if part) + "*"
        elif _TIME.fullmatch(word):
            yield "moment GLOB ?", f"* {word}*"
        elif match and _is_known(database, match):
            matches.append(match)
        elif folded:
            yield "id IN (SELECT id FROM words_content WHERE instr(c0, ?))", folded
    if matches:
        yield "id IN (SELECT rowid FROM words WHERE words MATCH ?)", " ".join(matches)
