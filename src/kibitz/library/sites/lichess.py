"""Lichess streams a player's games by the time at which they began. We remember which spans of it we have."""

import datetime
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import httpx

from kibitz.library import documents
from kibitz.library.sites.connection import Answer, SiteError, connection_to
from kibitz.library.sites.fetching import Fetch, as_described

SITE, ADDRESS, VARIABLE = "lichess", "https://lichess.org", "KIBITZ_LICHESS_URL"
_CHESS, _IN_PLAY, _ABORTED = ("standard", "chess960", "fromPosition"), ("created", "started"), ("aborted", "noStart")
_WANTED = {"sort": "dateDesc"} | dict.fromkeys(("pgnInJson", "clocks", "evals", "opening", "ongoing"), "true")
_FIRST, _NEVER = 1356998400070, 2**62
"""In milliseconds since 1970. The API takes no time before the first."""

Span = tuple[int, int]
"""Both ends are in it."""


@dataclass(frozen=True)
class _Record:
    began: int
    status: str
    is_chess: bool
    pgn: str

    @classmethod
    def read(cls, line: bytearray) -> Self:
        with as_described("Lichess"):
            fields = json.loads(line)
            if not isinstance(fields["createdAt"], int) or not isinstance(pgn := fields.get("pgn") or "", str):
                raise TypeError
            return cls(fields["createdAt"], fields["status"], fields.get("variant", _CHESS[0]) in _CHESS, pgn)


def _gaps(spans: list[Span], first: int, last: int) -> list[Span]:
    """What the spans leave open between two times, oldest first."""
    gaps = []
    for start, end in [*sorted(spans), (last + 1, last + 1)]:
        if first < start and first <= last:
            gaps.append((first, min(start - 1, last)))
        first = max(first, end + 1)
    return gaps


def _milliseconds(since: str) -> int:
    year, month, day = [*map(int, since.split("-")), 1, 1][:3]
    return max(0, 1000 * int(datetime.datetime(year, month, day, tzinfo=datetime.UTC).timestamp()))


def _check(answer: Answer, user: str) -> None:
    if answer.status == httpx.codes.NOT_FOUND and "json" in answer.response.headers.get("Content-Type", ""):
        raise SiteError(f"Lichess has no user called {user}")
    hints = {401: "it does not accept the token", 404: "the name is unknown, or it wants a token in LICHESS_TOKEN"}
    if answer.status != httpx.codes.OK:
        raise SiteError(f"Lichess answered {answer.status}: {hints.get(answer.status, answer.response.reason_phrase)}")


def _fetched(fetch: Fetch) -> list[Span]:
    stored = documents.load(fetch.library, f"{SITE}/{fetch.user}")
    return [(start, end) for start, end in stored.value["fetched"]] if stored else []


def _keep(fetch: Fetch, records: list[_Record], span: Span) -> None:
    """`records` are all the games of `span`. One that is still in play leaves a gap, to be asked for next time."""
    over = [each for each in records if each.status not in (*_IN_PLAY, *_ABORTED)]
    fetch.keep([each.pgn for each in over if each.is_chess and each.pgn])
    fetch.tally.variants += sum(not each.is_chess for each in over)
    done = _gaps([(each.began, each.began) for each in records if each.status in _IN_PLAY], *span)
    joined = _gaps(_gaps([*_fetched(fetch), *done], 0, _NEVER), 0, _NEVER)
    documents.save(fetch.library, f"{SITE}/{fetch.user}", {"fetched": joined})


def _take(fetch: Fetch, records: Iterator[_Record], gap: Span) -> None:
    (first, last), some = gap, list[_Record]()

    def keep_since(start: int) -> None:
        nonlocal last, some
        batch, some = some, []
        if last == _NEVER:  # the time after the newest game stays open
            last = max((each.began for each in batch), default=-1)
        _keep(fetch, batch, (start, last))
        last = start - 1

    try:
        for record in records:
            if gap[0] <= record.began <= gap[1]:
                some.append(record)
            if len(some) >= fetch.room:
                keep_since(record.began)
                fetch.tell()
                if not fetch.room:
                    return
        keep_since(first)
    finally:
        if some:  # the stream broke, or the user stopped it
            keep_since(some[-1].began)


def fetch_from_lichess(fetch: Fetch) -> None:
    token = os.environ.get("LICHESS_TOKEN", "").strip()
    if not re.fullmatch(r"\w*", token, re.ASCII):
        raise SiteError("a Lichess token has only letters, digits and _")
    headers = {"Accept": "application/x-ndjson"} | ({"Authorization": f"Bearer {token}"} if token else {})
    with connection_to(os.environ.get(VARIABLE) or ADDRESS, fetch.user, fetch.contact, fetch.listener) as site:
        for first, last in reversed(_gaps(_fetched(fetch), _milliseconds(fetch.since or "1970"), _NEVER)):
            if not fetch.room:
                break
            # One more than needed, since the API does not say whether `until` is included.
            bounds = ({"since": first} if first >= _FIRST else {}) | ({"until": last + 1} if last < _NEVER else {})
            wanted = _WANTED | {name: str(max(time, _FIRST)) for name, time in bounds.items()}
            with site.get(f"/api/games/user/{fetch.user}", params=wanted, headers=headers) as answer:
                _check(answer, fetch.user)
                _take(fetch, (_Record.read(line) for line in answer.lines() if line.strip()), (first, last))
