"""Fetching a player's games from Lichess and Chess.com: one request at a time, and only what is new."""

import datetime
import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import islice
from typing import Any

import httpx

from kibitz.coach.library import Imported, Library
from kibitz.errors import FormatError, KibitzError
from kibitz.formats.pgn.reading import read_games

LICHESS, CHESS_COM = "https://lichess.org", "https://api.chess.com"
PAUSE, TRIES, LONGEST_PAUSE = 60, 4, 600
"""After a 429, Lichess asks for a full minute."""
_AT_ONCE = 100
_SETTLED = datetime.timedelta(days=2)
"""Chess.com's archives may be a day behind."""


class SiteError(KibitzError):
    """A site cannot be reached, or refuses. What was fetched before is kept."""


@dataclass
class Fetcher:
    library: Library
    user: str
    tell: Callable[[str], None]
    """Hears of progress."""
    warn: Callable[[object], None]
    contact: str = ""
    sleep: Callable[[float], None] = time.sleep
    tally: Imported = field(default_factory=Imported)

    def __post_init__(self) -> None:
        self.user = self.user.strip().removeprefix("@").lower()
        if not re.fullmatch(r"[a-z0-9_-]{2,40}", self.user):
            raise SiteError(f"{self.user[:50]!r} is not a user name, which has only letters, digits, - and _")
        if not re.fullmatch(r"[ -'*-~]{0,200}", self.contact):
            raise SiteError("a contact is one line of ASCII without brackets, such as an email address")

    @contextmanager
    def _client(self, address: str) -> Iterator[httpx.Client]:
        """Both sites turn away a client that does not say who it is."""
        agent = (
            f"Kibitz/{version('kibitz')} (username: {self.user}{f'; contact: {self.contact}' if self.contact else ''})"
        )
        try:
            with httpx.Client(base_url=address, headers={"User-Agent": agent}, timeout=60) as client:
                yield client
        except httpx.HTTPError as error:
            raise SiteError(f"the connection to {address} failed ({error}): run the import again to go on") from None
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError):
            raise SiteError(f"{address} gave an answer that is not as its API describes") from None

    @contextmanager
    def _get(self, client: httpx.Client, path: str, **options: Any) -> Iterator[httpx.Response]:
        for left in reversed(range(TRIES)):
            with client.stream("GET", path, **options) as response:
                if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                    yield response
                    return
                asked = response.headers.get("Retry-After", "")
            if left:
                seconds = min(max(int(asked) if asked.isdecimal() else 0, PAUSE * (TRIES - left)), LONGEST_PAUSE)
                self.tell(f"the site asks for a pause: waiting {seconds} s")
                self.sleep(seconds)
        raise SiteError(f"{client.base_url.host} keeps asking for a pause (429): run the import again later")

    def _keep(self, texts: list[str]) -> None:
        try:
            if texts:
                self.library.add_all(
                    read_games("\n\n".join(texts).encode(errors="replace"), self.warn, name=self.user), self.tally
                )
        except FormatError as error:
            self.warn(error)
        self.tell(f"{self.tally.added:,} games added")

    def _check_lichess(self, response: httpx.Response) -> None:
        if response.status_code == httpx.codes.NOT_FOUND and "json" in response.headers.get("Content-Type", ""):
            raise SiteError(f"Lichess has no user called {self.user}")
        hints = {401: "it does not accept the token", 404: "the name is unknown, or it wants a token in LICHESS_TOKEN"}
        if response.status_code != httpx.codes.OK:
            raise SiteError(
                f"Lichess answered {response.status_code}: {hints.get(response.status_code, response.reason_phrase)}"
            )

    def from_lichess(self, token: str = "", address: str = LICHESS) -> Imported:
        """Oldest first, so that the time of the last game stored is where to go on from."""
        if not re.fullmatch(r"\w*", token, re.ASCII):
            raise SiteError("a Lichess token has only letters, digits and _")
        key, unfinished = f"lichess/{self.user}", list[int]()
        wanted = {"sort": "dateAsc"} | dict.fromkeys(("pgnInJson", "clocks", "evals", "opening", "ongoing"), "true")
        wanted |= {"since": since} if (since := self.library.note(key)) else {}
        headers = {"Accept": "application/x-ndjson"} | ({"Authorization": f"Bearer {token}"} if token else {})
        with (
            self._client(address) as client,
            self._get(client, f"/api/games/user/{self.user}", params=wanted, headers=headers) as response,
        ):
            self._check_lichess(response)
            records = (json.loads(line) for line in response.iter_lines() if line.strip())
            while some := list(islice(records, _AT_ONCE)):
                # Games are found by when they began, so the next import must start no later than one still in play.
                unfinished += [each["createdAt"] for each in some if each["status"] in ("created", "started")]
                self._keep([each["pgn"] for each in some if each["status"] not in ("created", "started")])
                self.library.keep_note(key, min([*unfinished, some[-1]["createdAt"]]))
        return self.tally

    def _chess_com_json(self, response: httpx.Response) -> Any:
        hints = {
            403: "it wants contact details: give --contact",
            404: f"it has no user called {self.user}",
            410: "that account is gone",
        }
        if response.status_code != httpx.codes.OK:
            raise SiteError(
                f"Chess.com answered {response.status_code}: {hints.get(response.status_code, response.reason_phrase)}"
            )
        return json.loads(response.read())

    def from_chess_com(self, address: str = CHESS_COM) -> Imported:
        """Month by month. One that was over when it was fetched is never asked for again."""
        games = f"/pub/player/{self.user}/games"
        with self._client(address) as client:
            with self._get(client, f"{games}/archives") as response:
                # Only the month is taken from each link, so that an answer cannot send us to another host.
                months = sorted(
                    found[0]
                    for link in self._chess_com_json(response)["archives"]
                    if (found := re.search(r"\d{4}/\d\d$", link))
                )
            for month in months:
                key = f"chess.com/{self.user}/{month}"
                known = self.library.note(key) or {}
                if known.get("complete"):
                    continue
                with self._get(
                    client, f"{games}/{month}", headers={"If-None-Match": known["etag"]} if known.get("etag") else {}
                ) as response:
                    if response.status_code != httpx.codes.NOT_MODIFIED:
                        records = self._chess_com_json(response)["games"]
                        self._keep(
                            [
                                each["pgn"]
                                for each in records
                                if each.get("rules") in ("chess", "chess960") and "pgn" in each
                            ]
                        )
                        known["etag"] = response.headers.get("ETag")
                self.library.keep_note(
                    key, known | {"complete": month < f"{datetime.datetime.now(datetime.UTC) - _SETTLED:%Y/%m}"}
                )
        return self.tally
