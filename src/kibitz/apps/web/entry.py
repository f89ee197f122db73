"""Who may come in. Every account on a computer can reach its ports, so a visitor must know a secret.

The address that `kibitz` prints carries the secret, which the first visit turns into a cookie. The secret is kept in
the data folder, so that the cookie, and with it a bookmark, outlasts a restart.
"""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import Response

COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers allow. Each visit starts it again."""
_SHORTEST = 32


def secret_in(home: Path) -> str:
    """Made on first use. On a disk that cannot be written, it lasts only until the server stops."""
    path = home / "secret"
    with suppress(OSError, UnicodeError):
        if len(kept := path.read_text("ascii").strip()) >= _SHORTEST:
            return kept
    made = secrets.token_hex(24)
    with suppress(OSError):
        home.mkdir(0o700, parents=True, exist_ok=True)
        with open(path, "w", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(made)
    return made


def _is_same(given: str | None, secret: str | None) -> bool:
    return given is not None and secret is not None and secrets.compare_digest(given.encode(), secret.encode())


class Door:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self._ticket: str | None = None
        # A browser sends a cookie to every port, so each data folder's has a name of its own.
        self._cookie = f"kibitz-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"

    def ticket(self) -> str:
        """A token that works once, for starting a browser: every account can read a program's arguments."""
        self._ticket = secrets.token_hex(24)
        return self._ticket

    def admits(self, visit: HTTPConnection) -> bool:
        token = visit.query_params.get("token")
        if _is_same(token, self._ticket):
            self._ticket = None
            return True
        header = visit.headers.get("authorization", "").removeprefix("token ")
        return any(_is_same(given, self.secret) for given in (token, header, visit.cookies.get(self._cookie)))

    def cookie(self) -> str:
        """The value of a Set-Cookie header."""
        response = Response()
        response.set_cookie(self._cookie, self.secret, COOKIE_SECONDS, httponly=True, samesite="lax")
        return response.headers["set-cookie"]
