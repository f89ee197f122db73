"""The arena's own cost: time a move between two outside engines, and memory as the games grow."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from measuring import KIBITZ, run

from kibitz.arena.entrants import Pace, enter
from kibitz.arena.event import Event, play_event
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.time_control import TimeControl
from kibitz.parallel import Workers

app = typer.Typer()


@app.command()
def overhead(stockfish: str = "stockfish", games: int = 100):
    """The arena's own is the processor time of this process, in all its threads, writing the PGN included."""
    event = Event([tuple(enter([f"uci:{stockfish},option.Hash=1"] * 2, Pace(TimeControl(60), depth=1)))])
    with TemporaryDirectory() as folder, Workers(0) as workers:
        play_event(event, 2, workers, None, lambda *_: False)
        pgn, began, used = Path(folder, "games.pgn"), time.perf_counter(), time.process_time()
        play_event(event, games, workers, pgn, lambda *_: False)
        whole, own = time.perf_counter() - began, time.process_time() - used
        plies = sum(len(game.codes) for game in read_games(pgn))
    print(f"{1000 * own / plies:.2f} ms a move, and {1000 * whole / plies:.2f} with the engines, over {plies:,} moves")


@app.command()
def memory():
    with TemporaryDirectory() as folder:
        for games in (1000, 10_000):
            options = "--nodes", 1, "--max-moves", 10, "--games", games, "--pgn", Path(folder, f"{games}.pgn")
            print(f"{games:,} games: {run(*KIBITZ, 'match', 'random', 'random', *options).megabytes:.0f} MB")


app()
