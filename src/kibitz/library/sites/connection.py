"""Asking a site politely, in a way that can be stopped at any moment."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Protocol

import httpx

from kibitz.errors import KibitzError

PAUSE, TRIES, LONGEST_PAUSE = 60, 4, 600
"""After a 429, Lichess asks for a full minute."""
LONGEST_TEXT = 128 << 20
"""In bytes, of a month or a line. The busiest players' months have a fifth of that."""
_MOST_REDIRECTS, _GLANCE = 5, 0.2


class SiteError(KibitzError):
    """A site cannot be reached, or refuses. What was fetched before is kept."""


class Listener(Protocol):
    """Any of these but `warn` may raise an error to stop the work."""

    def show(self, done: float | None, status: str = "") -> None: ...
    def warn(self, message: object) -> None: ...
    def check(self) -> None: ...
    def pause(self, seconds: float) -> None: ...


def _awaited(items: Generator[Any], check: Callable[[], None]) -> Generator[Any]:
    """The same items, drawn by another thread, so that `check` is called even while a site is silent."""
    ready, is_wanted, end = queue.Queue[Any](16), True, object()

    def hand_over(item: object) -> bool:
        while is_wanted:
            with suppress(queue.Full):
                ready.put(item, timeout=_GLANCE)
                return True
        return False

    def draw() -> None:
        try:
            with closing(items):
                if all(map(hand_over, items)):
                    hand_over(end)
        except Exception as error:
            hand_over(error)

    threading.Thread(target=draw, daemon=True).start()
    try:
        while True:
            check()
            try:
                item = ready.get(timeout=_GLANCE)
            except queue.Empty:
                continue
            if item is end:
                return
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        is_wanted = False


@dataclass(frozen=True)
class Answer:
    response: httpx.Response
    _blocks: Iterator[bytes]

    @property
    def status(self) -> int:
        return self.response.status_code

    def _grow(self, text: bytearray, block: bytes) -> None:
        text += block
        if len(text) > LONGEST_TEXT:
            raise SiteError(f"{self.response.url.host} gave an answer of over {LONGEST_TEXT >> 20} MB")

    def whole(self) -> bytearray:
        text = bytearray()
        for block in self._blocks:
            self._grow(text, block)
        return text

    def lines(self) -> Iterator[bytearray]:
        rest = bytearray()
        for block in self._blocks:
            self._grow(rest, block)
            if b"\n" in block:
                *lines, rest = rest.split(b"\n")
                yield from lines
        yield rest


@dataclass(frozen=True)
class Connection:
    _client: httpx.Client
    _listener: Listener

    def _exchange(self, request: httpx.Request) -> Generator[httpx.Response | bytes]:
        with closing(self._client.send(request, stream=True)) as response:
            yield response
            yield from response.iter_bytes()

    def _is_own(self, url: httpx.URL) -> bool:
        own = self._client.base_url
        return (url.scheme, url.host, url.port) == (own.scheme, own.host, own.port)

    @contextmanager
    def get(self, path: str, **options: Any) -> Iterator[Answer]:
        """It waits when it is asked to, and follows a redirect that stays on the site's own host."""
        request, pauses, redirects = self._client.build_request("GET", path, **options), 0, 0
        while True:
            with closing(_awaited(self._exchange(request), self._listener.check)) as parts:
                response: httpx.Response = next(parts)
                if response.next_request and self._is_own(response.next_request.url) and redirects < _MOST_REDIRECTS:
                    request, redirects = response.next_request, redirects + 1
                    continue
                if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                    yield Answer(response, parts)
                    return
            if (pauses := pauses + 1) == TRIES:
                raise SiteError(f"{request.url.host} keeps asking for a pause (429): run the import again later")
            asked = response.headers.get("Retry-After", "")[:9]
            seconds = min(max(int(asked) if asked.isdecimal() else 0, PAUSE * pauses), LONGEST_PAUSE)
            self._listener.show(None, f"the site asks for a pause: waiting {seconds} s")
            self._listener.pause(seconds)


@contextmanager
def connection_to(address: str, user: str, contact: str, listener: Listener) -> Iterator[Connection]:
    """Both sites turn away a client that does not say who it is."""
    agent = f"Kibitz/{version('kibitz')} (username: {user}{f'; contact: {contact}' if contact else ''})"
    try:
        with httpx.Client(base_url=address, headers={"User-Agent": agent}, timeout=60) as client:
            yield Connection(client, listener)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise SiteError(f"the connection to {address} failed ({error}): run the import again to go on") from None
