"""Chess.com gives a player's games by the month. One that was over when it was fetched is not asked for again."""

import datetime
import json
import os
import re

import httpx

from kibitz.library import documents
from kibitz.library.sites.connection import Answer, Connection, SiteError, connection_to
from kibitz.library.sites.fetching import Fetch, as_described

SITE, ADDRESS, VARIABLE = "chess.com", "https://api.chess.com", "KIBITZ_CHESSCOM_URL"
_SETTLED = datetime.timedelta(days=2)
"""The archives may be a day behind."""


def _refusal(answer: Answer, hints: dict[int, str]) -> SiteError:
    hints = {403: "it wants contact details: give your email (--contact)"} | hints
    return SiteError(f"Chess.com answered {answer.status}: {hints.get(answer.status, answer.response.reason_phrase)}")


def _months(fetch: Fetch, site: Connection) -> list[str]:
    """Newest first, as `2024/03`."""
    with site.get(f"/pub/player/{fetch.user}/games/archives") as answer, as_described("Chess.com"):
        if answer.status != httpx.codes.OK:
            raise _refusal(answer, {404: f"it has no user called {fetch.user}", 410: "that account is gone"})
        # Only the month is taken from each link, so that an answer cannot send us to another host.
        found = (re.search(r"\d{4}/\d\d$", link) for link in json.loads(answer.whole())["archives"])
        months = {each[0] for each in found if each and each[0] >= fetch.since[:7].replace("-", "/")}
    return sorted(months, reverse=True)


def _take(fetch: Fetch, answer: Answer) -> bool:
    """Whether all the month's games were taken. Raises SiteError if some could not be had."""
    if answer.status != httpx.codes.OK:
        raise _refusal(answer, {})
    with as_described("Chess.com"):
        records = sorted(json.loads(answer.whole())["games"], key=lambda each: each.get("end_time") or 0)[::-1]
        games = [each.get("pgn") for each in records if each.get("rules") in ("chess", "chess960")]
    texts, taken = [pgn for pgn in games if pgn and isinstance(pgn, str)], 0
    fetch.tally.variants += len(records) - len(games)
    while taken < len(texts) and (room := fetch.room):
        fetch.keep(texts[taken : taken + room])
        fetch.listener.check()
        taken += room
    if len(texts) < len(games):
        raise SiteError(f"Chess.com gave no moves for {len(games) - len(texts)} of its {len(games)} games")
    return taken >= len(texts)


def _fetch_month(fetch: Fetch, site: Connection, month: str) -> None:
    key = f"{SITE}/{fetch.user}/{month}"
    known = stored.value if (stored := documents.load(fetch.library, key)) else {}
    if known.get("complete"):
        return
    headers = {"If-None-Match": known["etag"]} if known.get("etag") else {}
    with site.get(f"/pub/player/{fetch.user}/games/{month}", headers=headers) as answer:
        if answer.status == httpx.codes.FORBIDDEN:
            raise _refusal(answer, {})
        try:
            is_whole = answer.status == httpx.codes.NOT_MODIFIED or _take(fetch, answer)
        except SiteError as error:
            fetch.listener.warn(f"{month}: {error}. That month will be tried again next time")
            fetch.tally.unread += 1
            return
    if is_whole and fetch.since <= f"{month.replace('/', '-')}-01":
        is_over = month < f"{datetime.datetime.now(datetime.UTC) - _SETTLED:%Y/%m}"
        etag = answer.response.headers.get("ETag", known.get("etag"))
        documents.save(fetch.library, key, {"etag": etag, "complete": is_over})


def fetch_from_chess_com(fetch: Fetch) -> None:
    with connection_to(os.environ.get(VARIABLE) or ADDRESS, fetch.user, fetch.contact, fetch.listener) as site:
        for done, month in enumerate(months := _months(fetch, site)):
            if fetch.room:
                fetch.tell(done / len(months))
                _fetch_month(fetch, site, month)
