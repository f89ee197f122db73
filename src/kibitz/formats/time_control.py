"""Time controls, and where a game was played."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from kibitz.errors import FormatError

POOLS = "lichess.org", "chess.com", "fide", "freechess.org"
_SECONDS = r"(?:\d{1,3}:[0-5]\d|\d{1,7}(?:[.,]\d{1,6})?)"
_CONTROL = re.compile(rf"(?:(\d{{1,3}})/)?({_SECONDS})(?:\s*[+|]\s*({_SECONDS}))?(?::.*)?")
_SPEEDS = {"ultrabullet": 29, "bullet": 179, "blitz": 479, "rapid": 1499, "classical": 21599}
_TYPICAL = {
    "ultrabullet": "15",
    "bullet": "60",
    "blitz": "300",
    "rapid": "600",
    "classical": "1800",
    "correspondence": "86400",
}


@dataclass(frozen=True)
class TimeControl:
    """In seconds. With `moves`, the base is added again after that many moves."""

    base: float
    increment: float = 0.0
    moves: int | None = None

    def __str__(self) -> str:
        return (
            f"{f'{self.moves}/' if self.moves else ''}{self.base:g}{f'+{self.increment:g}' if self.increment else ''}"
        )

    @property
    def speed(self) -> str:
        """As Lichess names it."""
        return next(
            (name for name, most in _SPEEDS.items() if self.base + 40 * self.increment <= most), "correspondence"
        )


def _seconds(text: str) -> float:
    minutes, _, seconds = text.replace(",", ".").rpartition(":")
    return 60 * int(minutes or 0) + float(seconds)


def parse_time_control(text: str) -> TimeControl:
    """`[MOVES/]SECONDS[+INCREMENT]`, of which PGN may list several; only the first is read. Raises FormatError."""
    found = _CONTROL.fullmatch(text.strip())
    control = found and TimeControl(_seconds(found[2]), _seconds(found[3] or "0"), int(found[1] or 0) or None)
    if not control or not control.base + control.increment:
        raise FormatError(f"a time control is [MOVES/]SECONDS[+INCREMENT], such as 300+3, not {text[:40]!r}")
    return control


def time_control_of(tags: Mapping[str, str]) -> TimeControl | None:
    """A game's own or, where only its speed is named, a typical one."""
    event = tags.get("Event", "").casefold()
    typical = next((seconds for speed, seconds in _TYPICAL.items() if speed in event), "")
    for text in (tags.get("TimeControl", ""), typical):
        with suppress(FormatError):
            return parse_time_control(text)
    return None


def pool_of(tags: Mapping[str, str]) -> str:
    """Whose ratings a game's are. Those of a game that names no server are taken for FIDE's.

    Games played in the app say so in a tag of their own.
    """
    place = " ".join(tags.get(name, "") for name in ("Site", "Link", "RatingPool")).casefold()
    return next((pool for pool in POOLS if pool in place and pool != "fide"), "fide")
