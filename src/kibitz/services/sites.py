"""Importing a player's games from Lichess or Chess.com."""

from dataclasses import astuple
from typing import Literal

from kibitz.errors import SpecError
from kibitz.formats.pgn.dates import parse_date
from kibitz.library import documents, people
from kibitz.library.adding import Imported
from kibitz.library.database import Library
from kibitz.library.sites import chess_com, lichess
from kibitz.library.sites.fetching import Fetch
from kibitz.services.progress import Progress

Site = Literal["lichess", "chess.com"]
_CLIENTS = {lichess.SITE: lichess.fetch_from_lichess, chess_com.SITE: chess_com.fetch_from_chess_com}


def _note_account(library: Library, site: Site, name: str, mine: bool) -> None:
    owner, user = people.find(library, name), people.user(library)
    if mine and (user is None or user.name == people.ANONYMOUS):
        user = people.set_user(library, owner.name if owner else name)
    if owner := user if mine else owner:
        people.add_account(library, owner.id, site, name)


def fetch_games(
    library: Library,
    site: Site,
    user: str,
    progress: Progress,
    *,
    since: str | None = None,
    most: int | None = None,
    again: bool = False,
    mine: bool = False,
    contact: str = "",
) -> Imported:
    """Newest first, and only what no earlier import has fetched. Raises SiteError, and keeps what came before it.

    `again` fetches all anew, deleted games too. `mine` makes the account one of the user's.
    """
    if most is not None and most < 1:
        raise SpecError("the most games to fetch is at least 1")
    wanted = parse_date(since) if since else ""
    fetch = Fetch(library=library, user=user, listener=progress, contact=contact, since=wanted, most=most, revive=again)
    if again:
        documents.remove_under(library, f"{site}/{fetch.user}")
    is_done = False
    try:
        _CLIENTS[site](fetch)
        is_done = True
    finally:
        if is_done or any(astuple(fetch.tally)):  # a mistyped name becomes nobody's account
            _note_account(library, site, fetch.user, mine)
    return fetch.tally
