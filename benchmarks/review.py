"""The review against Lichess's evaluations, and its motifs against the themes of Lichess's puzzles."""

import csv
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import chess
import typer
from measuring import share

from kibitz.coach.explaining import explain_move
from kibitz.coach.judging import BLUNDER, MISTAKE, chance
from kibitz.coach.review import Reviewer
from kibitz.formats.pgn.reading import read_games

app = typer.Typer()
THEMES = {
    "hanging piece": "hangingPiece",
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discovered attack": "discoveredAttack",
    "trapped piece": "trappedPiece",
    "removed defender": "capturingDefender deflection",
    "back rank": "backRankMate",
    "mate allowed": "mate",
    "promotion": "promotion advancedPawn",
}
"""No theme stands for a lost exchange, and a puzzle's first move never misses a mate."""


@app.command()
def games(file: Path, count: int = 100, skip: int = 0):
    """The review is given each game without its comments."""
    reviewer, seconds, moves = Reviewer(), [], []
    judged = (game for game in read_games(file) if len(game.moves) > 1 and None not in game.evaluations[:-1])
    for game in islice(judged, skip, skip + count):
        tags = "".join(f'[{name} "{value}"]\n' for name, value in game.tags.items())
        (bare,), started = (
            read_games(f"{tags}\n{game.start().variation_san(game.moves)} *".encode()),
            time.perf_counter(),
        )
        review, scores = reviewer.review(bare), game.evaluations
        seconds.append(time.perf_counter() - started)
        for move, before, after in zip(review.moves[1:], scores, scores[1:], strict=False):
            if after is not None:
                moves.append((move, (chance(before) - chance(after)) * (1 if move.colour == "white" else -1)))
    large = [move.judgement in (MISTAKE, BLUNDER) for move, drop in moves if drop >= 20]
    blunders = [(move.motif, drop) for move, drop in moves if move.judgement == BLUNDER]
    print(f"{sum(seconds) / len(seconds):.1f} s a game, {max(seconds):.1f} at most, over {len(seconds)}")
    print("Drops of 20 points called a mistake or blunder:", share(sum(large), len(large)))
    print("Blunders that dropped under 5:", share(sum(drop < 5 for _, drop in blunders), len(blunders)))
    print("Blunders with a motif:", share(sum(bool(motif) for motif, _ in blunders), len(blunders)))


@app.command()
def puzzles(file: Path, nodes: int = 100_000):
    """A puzzle's first move is the blunder. It is explained from our engine's lines, not from the solution."""
    reviewer, named, right = Reviewer(), Counter(), Counter()
    with file.open(encoding="utf-8") as rows:
        for row in (row for row in csv.DictReader(rows) if row["Themes"]):
            board, move = chess.Board(row["FEN"]), chess.Move.from_uci(row["Moves"].split()[0])
            after = board.copy()
            after.push(move)
            motif = explain_move(board, move, reviewer.line(board, nodes), reviewer.line(after, nodes)).motif
            named[motif] += 1
            right[motif] += bool(set(THEMES.get(motif, "").split()) & set(row["Themes"].split()))
    for motif, count in named.most_common():
        print(f"{motif}:", share(right[motif], count) if motif in THEMES else f"{count}, with no theme to check")
    print("All that have a theme:", share(right.total(), sum(named[motif] for motif in THEMES)))


app()
