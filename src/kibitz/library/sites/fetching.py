"""What an import from either site is asked for, and how it stores what comes."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from kibitz.errors import FormatError
from kibitz.formats.pgn.dates import moment_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import read_games
from kibitz.library.adding import Imported, add_all
from kibitz.library.database import Library
from kibitz.library.sites.connection import Listener, SiteError

_AT_ONCE = 100


def account_name(text: str) -> str:
    """From a name, `@name` or the address of a player's page. Raises SiteError."""
    page = re.fullmatch(r"(?:https?://)?(?:www\.)?(?:lichess\.org/@|chess\.com/member)/([^/?#]+).*", text.strip())
    name = (page[1] if page else text).strip().removeprefix("@").lower()
    if not re.fullmatch(r"[a-z0-9_-]{2,40}", name):
        raise SiteError(f"{name[:50]!r} is not a user name, which has only letters, digits, - and _")
    return name


@contextmanager
def as_described(what: str) -> Iterator[None]:
    """Around the reading of a site's JSON."""
    try:
        yield
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError, KeyError, TypeError, AttributeError):
        raise SiteError(f"{what} gave an answer that is not as its API describes") from None


@dataclass(kw_only=True)
class Fetch:
    library: Library
    user: str
    listener: Listener
    contact: str = ""
    since: str = ""
    """The beginning of a moment, such as `2024-03`."""
    most: int | None = None
    """Games to add. The next import goes on from there."""
    revive: bool = False
    """Whether games that the user has deleted come back."""
    tally: Imported = field(default_factory=Imported)

    def __post_init__(self) -> None:
        self.user = account_name(self.user)
        if not re.fullmatch(r"[ -'*-~]{0,200}", self.contact):
            raise SiteError("a contact is one line of ASCII without brackets, such as an email address")

    @property
    def room(self) -> int:
        """How many games to take next; 0 when there are enough."""
        return _AT_ONCE if self.most is None else min(_AT_ONCE, self.most - self.tally.added)

    def _is_wanted(self, game: Game) -> bool:
        """A game with no move was aborted."""
        moment = moment_of(game.tags)
        return len(game.codes) > 0 and moment >= self.since[: len(moment)]

    def keep(self, texts: list[str]) -> None:
        try:
            if texts:
                games = read_games("\n\n".join(texts).encode(errors="replace"), self.listener.warn, name=self.user)
                add_all(self.library, filter(self._is_wanted, games), self.tally, revive=self.revive)
        except FormatError as error:
            self.listener.warn(error)

    def tell(self, done: float | None = None) -> None:
        self.listener.show(done, f"{self.tally.added:,} games added")
