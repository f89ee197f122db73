"""Importing, finding, exporting and annotating the library's games."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kibitz.errors import FormatError, SpecError
from kibitz.formats.counts import counted
from kibitz.formats.fen import parse_fen
from kibitz.formats.pgn.dates import parse_date
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.text import Decoding
from kibitz.library import adding, games, people
from kibitz.library.adding import Imported
from kibitz.library.database import Library
from kibitz.library.filters import Colour, Filter, Kind
from kibitz.library.games import Found
from kibitz.services.progress import Progress

PAGE = 50
SPEEDS = "ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"
_RESULTS = {
    "1-0": ("1-0", "1:0", "white"),
    "0-1": ("0-1", "0:1", "black"),
    "1/2-1/2": ("1/2-1/2", "1/2", "\u00bd-\u00bd", "\u00bd", "0.5-0.5", "=", "draw", "draws", "drawn"),
    "*": ("*", "unfinished"),
    "win": ("win", "wins", "won"),
    "loss": ("loss", "losses", "lost", "lose"),
}
_COLOURS: dict[str, Colour] = {"white": "white", "w": "white", "black": "black", "b": "black"}


@dataclass(frozen=True, kw_only=True)
class Query:
    """A search as the user types it. What is empty is left open."""

    words: str = ""
    name: str | None = None
    """Without one, a colour, a win or a loss is that of the user, or of whoever has most games."""
    colour: str | None = None
    result: str | None = None
    speed: str | None = None
    since: str | None = None
    until: str | None = None
    fen: str | None = None
    reviewed: bool | None = None
    kind: Kind | None = None


def parse_colour(text: str) -> Colour:
    """Raises SpecError."""
    if not (colour := _COLOURS.get(text.strip().casefold())):
        raise SpecError(f"a colour is white or black, not {text[:40]!r}")
    return colour


def _result(text: str) -> str:
    typed = "".join(text.casefold().replace("\u2013", "-").split())
    for result, spellings in _RESULTS.items():
        if typed in spellings:
            return result
    raise SpecError(f"a result is 1-0, 0-1, 1/2-1/2, *, win, draw or loss, not {text[:40]!r}")


def _speed(text: str) -> str:
    speed = text.strip().casefold().replace("daily", "correspondence")
    if speed not in SPEEDS:
        raise SpecError(f"a speed is one of {', '.join(SPEEDS)}, not {text[:40]!r}")
    return speed


def filter_of(library: Library, query: Query) -> Filter:
    """Raises KibitzError, which names what cannot be understood."""
    colour = parse_colour(query.colour) if query.colour else None
    result = _result(query.result) if query.result else None
    is_personal = query.name or colour or result in ("win", "loss")
    return Filter(
        words=query.words,
        person=people.choose(library, query.name).id if is_personal else None,
        colour=colour,
        result=result,
        speed=_speed(query.speed) if query.speed else None,
        since=parse_date(query.since) if query.since else None,
        until=parse_date(query.until) if query.until else None,
        board=parse_fen(query.fen) if query.fen else None,
        reviewed=query.reviewed,
        kind=query.kind,
    )


def find_games(library: Library, query: Query, limit: int = PAGE, offset: int = 0) -> Found:
    """Newest first."""
    return games.find(library, filter_of(library, query), limit, offset)


def export_games(library: Library, query: Query) -> Iterator[str]:
    """As PGN, oldest first."""
    return games.export(library, filter_of(library, query))


def delete_games(library: Library, numbers: Iterable[int]) -> None:
    """All of them or, if one is not there, none."""
    with library.writing():
        for number in dict.fromkeys(numbers):
            games.delete(library, number)


def import_files(
    library: Library, sources: Iterable[Path | tuple[str, bytes]], progress: Progress, *, encoding: str | None = None
) -> Imported:
    """A file, or a name with its content. A bad one does not stop the rest. Raises FormatError if no game is good."""
    tally, faults = Imported(), list[str]()

    def followed(content: Path | bytes, name: str) -> Iterator[Game]:
        for game in read_games(content, progress.warn, name=name, decoding=Decoding(encoding, progress.warn)):
            if game.number % 100 == 1:
                progress.show(None, f"{content.name if isinstance(content, Path) else name}, game {game.number:,}")
            yield game

    for source in sources:
        name, content = ("", source) if isinstance(source, Path) else source
        try:
            adding.add_all(library, followed(content, name), tally)
        except FormatError as error:
            faults.append(str(error))
        except OSError as error:
            faults.append(f"{error.filename or name}: {error.strerror or error}")
    failure = None if tally.added + tally.known else faults.pop() if faults else "there is no good game to import"
    for fault in faults:
        progress.warn(fault)
    if failure:
        raise FormatError(failure)
    tally.unread = len(faults)
    return tally


def import_summary(tally: Imported) -> str:
    """What an import did, in words."""
    gained = f", of which {tally.annotated:,} gained notes" if tally.annotated else ""
    known = f"; {tally.known:,} {'was' if tally.known == 1 else 'were'} there already" if tally.known else ""
    sentences = [f"Added {counted(tally.added, 'game')}{known}{gained}."]
    if tally.variants:
        sentences.append(f"Left out {counted(tally.variants, 'variant game')}.")
    if tally.deleted:
        sentences.append(f"Left out {counted(tally.deleted, 'game')} that you had deleted.")
    return " ".join(sentences)
