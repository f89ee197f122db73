"""The library's speed and size, with 10,000 and with 100,000 games that have clocks.

The games with clocks in FILES are written as Lichess exports them. If they are too few, they come again under other
names and dates.
"""

import datetime
import itertools
import os
import re
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import chess
import numpy as np
import typer
from measuring import KIBITZ, run

from kibitz.formats.pgn.reading import read_games
from kibitz.library import positions
from kibitz.library.database import Library
from kibitz.services.games import Query, find_games

WORDS = "", "sicilian", "defence", "queens gambit 1-0", "2021-03", "game", "no such words"
PLIES = 0, 2, 10, 30, 60
_MOVE = re.compile(r"([A-Za-z][\w=+#-]+)[!?]*\s*(\{[^}]*\})")


def exported(game, number, turn):
    moment = datetime.datetime(2020, 1, 1) + datetime.timedelta(minutes=23 * number)
    tags = game.tags | {side: game.tags.get(side, "?") + "x" * turn for side in ("White", "Black")}
    tags |= {"Site": f"https://lichess.org/{number * 2654435761 % 16**8:08x}", "Variant": "Standard"}
    tags |= dict.fromkeys(("Date", "UTCDate"), f"{moment:%Y.%m.%d}") | {"UTCTime": f"{moment:%H:%M:%S}"}
    moves = enumerate(_MOVE.findall(game.text.partition("\n\n")[2]))
    movetext = " ".join(f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {san} {note}" for ply, (san, note) in moves)
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{movetext} {game.result}\n\n"


def texts_of(files):
    numbers = itertools.count()
    for turn in itertools.count():
        for game in (game for file in files for game in read_games(file)):
            if len(game.codes) and np.isfinite(game.seconds).all():
                yield exported(game, next(numbers), turn)
        if not next(numbers):
            raise SystemExit("no game has clocks")


def timed(title, path, search):
    """The median of five, each with the library opened anew, as a request does."""
    times = []
    for _ in range(5):
        started = time.perf_counter()
        with Library(path) as library:
            total = search(library)
        times.append(time.perf_counter() - started)
    print(f"  {title}: {total:,} games in {1000 * statistics.median(times):.0f} ms")


def searches(path, game):
    for words in WORDS:
        timed(f"words {words!r}", path, lambda library, words=words: find_games(library, Query(words=words)).total)
    timed("a player's wins", path, lambda library: find_games(library, Query(result="win")).total)
    board = chess.Board()
    for ply, move in enumerate(game.moves):
        if ply in PLIES:
            timed(f"position at ply {ply}", path, lambda library: find_games(library, Query(fen=board.fen())).total)
            timed("  its moves", path, lambda library: sum(e.games for e in positions.continuations(library, board)))
        board.push(move)


def main(files: list[Path], games: int = 100_000):
    sample = next(game.detached() for game in read_games(files[0]) if len(game.codes) > max(PLIES))
    with TemporaryDirectory() as folder:
        for count in (1, games // 10, games):  # the first compiles what is needed
            part, home = Path(folder, "games.pgn"), Path(folder, str(count))
            with part.open("w", encoding="utf-8") as file:
                file.writelines(itertools.islice(texts_of(files), count))
            done = run(*KIBITZ, "import", part, env={**os.environ, "KIBITZ_HOME": str(home)})
            if count > 1:
                sizes = (f"{path.stat().st_size / 1e6:.0f} MB" for path in (part, home / "library.sqlite"))
                print(done.output.strip(), f"{done.seconds:.1f} s, {count / done.seconds:,.0f} games a second;")
                print("  {} of PGN became {}, in".format(*sizes), f"{done.megabytes:.0f} MB of memory")
                searches(home / "library.sqlite", sample)


typer.run(main)
