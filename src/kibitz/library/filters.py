"""Which games are meant."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.library.database import Library, row_id
from kibitz.library.words import word_search

Colour = Literal["white", "black"]
Kind = Literal["game", "analysis"]
COLOURS: tuple[Colour, Colour] = "white", "black"
NEWEST = "ORDER BY moment DESC, id DESC"
_MOST_LOOKED_UP = 4000
"""For more games than this, a scan is quicker than looking each up."""
_WINS = {"white": "1-0", "black": "0-1"}


@dataclass(frozen=True, kw_only=True)
class Filter:
    """All that is given must hold."""

    words: str = ""
    person: int | None = None
    colour: Colour | None = None
    """The person's."""
    result: str | None = None
    """As in PGN, or `win`, `draw` or `loss`: the person's, or else that of `colour`, or else White's."""
    speed: str | None = None
    since: str | None = None
    until: str | None = None
    """`2024-03-09`, `2024-03` or `2024`. Both ends count, and a game with no date is in no period."""
    board: chess.Board | None = None
    """A position that the main line reached."""
    reviewed: bool | None = None
    kind: Kind | None = None
    after: int = 0
    """Only games that were added after the one with this id."""


@dataclass(frozen=True)
class Selection:
    """SQL on `games`, with its values."""

    sql: str
    values: list[Any]
    total: int | None = None
    """How many games it holds for, where that is known already."""


def among(games: NDArray[Any]) -> Selection:
    if len(games) <= _MOST_LOOKED_UP:
        return Selection("id IN (SELECT value FROM json_each(?))", [json.dumps(games.tolist())], len(games))
    is_found = np.zeros(games.max() + 1, np.uint8)
    is_found[games] = 1
    return Selection("substr(?, id + 1, 1) = x'01'", [is_found.tobytes()], len(games))


def _side(wanted: Filter, colour: Colour) -> tuple[str, list[Any]]:
    other: Colour = "black" if colour == "white" else "white"
    result = {"win": _WINS[colour], "loss": _WINS[other], "draw": "1/2-1/2"}.get(wanted.result or "", wanted.result)
    parts: dict[str, Any] = {"result = ?": result} if result else {}
    if wanted.person is not None:
        parts[f"{colour}_person = ?"] = row_id(wanted.person)
    return f"({' AND '.join(parts) or 1})", list(parts.values())


def selection_of(library: Library, wanted: Filter) -> Selection:
    """For all but `wanted.board`."""
    typed, games = word_search(library.database, wanted.words)
    parts: list[tuple[str, list[Any]]] = [(sql, [value]) for sql, value in typed]
    if wanted.person is not None and not wanted.colour:
        (white, white_values), (black, black_values) = _side(wanted, "white"), _side(wanted, "black")
        parts.append((f"({white} OR {black})", white_values + black_values))
    elif wanted.person is not None or wanted.result:
        parts.append(_side(wanted, wanted.colour or "white"))
    simple = {
        "speed = ?": wanted.speed,
        # A game of which only the year is known was played since the first day of that year.
        "moment >= ?": wanted.since and re.sub(r"(-01)+$", "", wanted.since),
        "moment > '' AND moment < ?": wanted.until and f"{wanted.until}~",
        "kind = ?": wanted.kind,
        "id > ?": wanted.after,
    }
    parts += [(sql, [value]) for sql, value in simple.items() if value]
    if wanted.reviewed is not None:
        parts.append((f"id {'IN' if wanted.reviewed else 'NOT IN'} (SELECT game FROM reviews)", []))
    if games is not None:
        found = among(games)
        if not parts:
            return found
        parts.insert(0, (found.sql, found.values))
    return Selection(" AND ".join(sql for sql, _ in parts) or "1", [value for _, values in parts for value in values])


EVERYTHING = Filter()
