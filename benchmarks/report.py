"""The report on real players, and how well one game tells a rating."""

import tempfile
import time
from collections import deque
from itertools import islice
from pathlib import Path

import chess
import numpy as np
import typer

from kibitz.coach.summary import played_like
from kibitz.formats.pgn.reading import read_games
from kibitz.library import adding
from kibitz.models.human.model import HumanModel
from kibitz.services.games import Query
from kibitz.services.progress import Progress
from kibitz.services.reports import report_of, scope_of
from kibitz.services.reviews import review_latest
from kibitz.services.workshop import Workshop

app = typer.Typer()


@app.command()
def players(files: list[Path], games: int = 10):
    """What each file's busiest player should work on, from its last games."""
    found = []
    for file in files:
        with tempfile.TemporaryDirectory() as home, Workshop(Path(home)) as shop:
            with shop.library() as library:
                for game in deque((each.detached() for each in read_games(file)), games):
                    adding.add(library, game)
            wanted = scope_of(shop, Query())
            deque(review_latest(shop, wanted, games, Progress()), 0)
            start = time.process_time()
            report = report_of(shop, wanted)
            spent = 1000 * (time.process_time() - start) / report.games
        found.append(frozenset(each.title for each in report.priorities))
        named = "; ".join(f"{each.title} ({each.mistakes}, {each.points:.1f} points)" for each in report.priorities)
        print(f"{report.player}: {named}. The report took {spent:.1f} ms a game.")
    print(f"{len(set(found))} different reports of {len(found)}")


@app.command()
def ratings(file: Path, count: int = 200, skip: int = 0):
    """The rating that each side played like in one game, against the one in its tags."""
    model, rows = HumanModel(), []
    for game in islice(read_games(file), skip, skip + count):
        for colour in chess.COLORS:
            if (rating := game.rating(colour)) and (like := played_like(model, game, colour)):
                rows.append((like.rating, rating, like.low <= rating <= like.high))
    found, truth, covered = np.array(rows).T
    errors = np.abs(found - truth)
    # The two sides of a game are rated alike, so chance is judged as if each game gave one figure.
    reach = 1.96 / np.sqrt(len(rows) / 2)
    print(f"{len(rows)} sides: mean error {errors.mean():.0f} +- {reach * errors.std():.0f}")
    print(f"Guessing the median errs by {np.abs(truth - np.median(truth)).mean():.0f}")
    print(f"The range holds the rating for {covered.mean():.1%} +- {100 * reach * covered.std():.1f}")


if __name__ == "__main__":
    app()
