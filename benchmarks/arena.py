"""The arena's own cost: time a move between two outside engines, and memory as the games grow."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from measuring import KIBITZ, run


def main(stockfish: str = "stockfish"):
    """The engines' own time for a search of one ply is counted in, so the time is an upper bound."""
    engine, runs = f"uci:{stockfish},option.Hash=1", []
    with TemporaryDirectory() as folder:
        for games in (10, 110):
            pgn = Path(folder, f"timed-{games}.pgn")
            done = run(
                *KIBITZ, "match", engine, engine, "--depth", 1, "--tc", 60, "--chess960", "--games", games, "--pgn", pgn
            )
            runs.append((done.seconds, sum(map(int, re.findall(r'PlyCount "(\d+)', pgn.read_text())))))
        (few_seconds, few), (seconds, plies) = runs
        print(f"{1000 * (seconds - few_seconds) / (plies - few):.2f} ms a move, over {plies - few:,} moves")
        for games in (1000, 10_000):
            options = "--nodes", 1, "--max-moves", 10, "--games", games, "--pgn", Path(folder, f"{games}.pgn")
            print(f"{games:,} games: {run(*KIBITZ, 'match', 'random', 'random', *options).megabytes:.0f} MB")


typer.run(main)
