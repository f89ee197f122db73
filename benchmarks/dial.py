"""Whether `UCI_Elo` means what it says: by games, and by how often it blunders where real players had the move."""

import json
from collections import defaultdict
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import typer
from measuring import KIBITZ, run

from kibitz.arena.move_matching import BANDS, questions
from kibitz.coach.judging import chance
from kibitz.formats.pgn.reading import read_games
from kibitz.models.human.cases import BLUNDER
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player

app = typer.Typer()


@app.command()
def ladder(maia_1500: Path, games: int = 200, concurrency: int = 2):
    """The players take it for five-minute chess, but no clock runs, so the machine need not be idle."""
    steps = [(f"human:{high}", f"human:{low}") for low, high in pairwise(range(800, 2401, 400))]
    for pair in [*steps, ("human:1500", f"lc0:{maia_1500}")]:
        options = "--nodes", 1, "--games", games, "--concurrency", concurrency, "--json"
        found = json.loads(run(*KIBITZ, "match", *pair, *options).output)
        print(*pair, "+{wins} ={draws} -{losses}: {elo:+.0f} ({low:+.0f} to {high:+.0f})".format(**found), flush=True)


@app.command()
def blunders(file: Path, judge: str = "uci:stockfish", depth: int = 8, positions: int = 4000):
    """One judge scores the person's move and the dial's, at their rating, in every third position."""
    human, counts = make_player("human,seed=1"), defaultdict(list)
    with make_player(judge) as engine:

        def worth(board, *moves):
            return chance(engine.play(board, Limits(depth=depth, searchmoves=moves)).score)

        for game in read_games(file):
            for board, context, played in islice(questions(game), 0, None, 3):
                if len(band := counts[int(np.searchsorted(BANDS, context.rating, "right"))]) < positions:
                    moves, best = (
                        (played, human.play(board, None, context).move),
                        engine.play(board, Limits(depth=depth)),
                    )
                    lost = {move: move != best.move and chance(best.score) - worth(board, move) for move in set(moves)}
                    band.append([game.number, *(lost[move] >= BLUNDER for move in moves)])
    for band, rows in sorted(counts.items()):
        games, people, dial = np.array(rows).T
        ratio = dial.sum() / people.sum()
        error = 1.96 * np.linalg.norm(np.bincount(games, dial - ratio * people)) / people.sum()
        print(
            f"From {(0, *BANDS)[band]}: people {people.mean():.1%}, the dial {dial.mean():.1%},",
            f"ratio {ratio:.2f} +-{error:.2f}, of {len(rows)}",
        )


app()
