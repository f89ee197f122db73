"""Reading games for a command."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.apps.cli.console import warn
from kibitz.apps.cli.progress import progress_bar

if TYPE_CHECKING:
    from kibitz.formats.pgn.game import Game
    from kibitz.formats.text import Decoding


def decoding(encoding: str | None) -> "Decoding":
    """For a reader: follow --encoding, or else warn once of each file whose encoding is guessed."""
    from kibitz.formats.text import Decoding

    return Decoding(encoding, warn)


def games_in(files: Iterable[Path], encoding: str | None = None) -> Iterator["Game"]:
    """With progress, and a warning for each bad game."""
    from kibitz.formats.pgn.reading import read_games

    with progress_bar("Reading") as show:
        for file in files:
            for game in read_games(file, warn, decoding=decoding(encoding)):
                if game.number % 1000 == 1:
                    show(None, f"{file.name}, game {game.number:,}")
                yield game
