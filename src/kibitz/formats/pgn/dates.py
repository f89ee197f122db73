"""When a game was played."""

import datetime
import re
from collections.abc import Mapping
from functools import lru_cache

from kibitz.errors import FormatError

_YEAR_FIRST = re.compile(r"(\d{4})(?:\D{0,2}(\d{1,2})(?:\D{0,2}(\d{1,2}))?)?(?!\d)")
_YEAR_LAST = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")
_TIME = re.compile(r"\d\d:\d\d:\d\d")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def _parts(text: str) -> list[int]:
    """The year, month and day, as far as they are certain: 01/02/2024 gives only its year."""
    if found := _YEAR_FIRST.match(text):
        return [int(part) for part in found.groups() if part]
    if found := _YEAR_LAST.match(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        is_day_first = second <= 12 and (found[2] == "." or first > 12 or first == second)
        return [year, second, first] if is_day_first else [year, first, second] if second > 12 else [year]
    years, days = re.findall(r"\b\d{4}\b", text), re.findall(r"\b(\d{1,2})(?:st|nd|rd|th)?\b", text)
    months = [number for number, name in enumerate(_MONTHS, 1) if name in text.casefold()]
    return [int(years[0]), *months[:1], *map(int, days[: len(months[:1])])] if years else []


@lru_cache(1024)
def day_of(text: str) -> str:
    """A tag's date as `2024-03-09`, or as much of its beginning as is known, so that it sorts."""
    return "-".join(f"{part:02}" for part in _parts(text.strip()))


def moment_of(tags: Mapping[str, str]) -> str:
    """`2024-03-09 18:05:00`, or as much of its beginning as is known."""
    day = day_of(tags.get("UTCDate", "")) or day_of(tags.get("Date", ""))
    time = _TIME.fullmatch(tags.get("UTCTime", tags.get("Time", "")).strip())
    return f"{day} {time[0]}" if time and day.count("-") == 2 else day


def parse_date(text: str) -> str:
    """A day, month or year that a user typed, as the beginning of a moment. Raises FormatError."""
    text = text.strip()
    parts = _parts(text)
    if (found := _YEAR_LAST.fullmatch(text)) and len(parts) < 3 and max(int(found[1]), int(found[3])) <= 12:
        raise FormatError(f"{text} may be day/month or month/day: write the year first, as in 2024-03-09")
    if found := re.fullmatch(r"(\d\d?)[./-](\d{4})", text):
        parts = [int(found[2]), int(found[1])]
    given = len(re.findall(r"\d+|[^\W\d_]{3,}", re.sub(r"\bof\b", "", text)))
    try:
        if len(parts) < max(given, 1):
            raise ValueError
        datetime.date(*(*parts, 1, 1)[:3])
    except ValueError:
        raise FormatError(f"a date is like 2024-03-09, 2024-03 or 2024, not {text[:40]!r}") from None
    return "-".join([f"{parts[0]:04}", *(f"{part:02}" for part in parts[1:])])
