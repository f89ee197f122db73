"""The review against Lichess's evaluations, and its motifs against the themes of Lichess's puzzles."""

import csv
import json
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import fmean

import chess
import typer
from measuring import share

from kibitz.coach.judging import BLUNDER, MISTAKE, chance
from kibitz.coach.motifs import POSITIONAL
from kibitz.coach.reasons.tactics import solution_motifs
from kibitz.coach.review import Reviewer
from kibitz.formats.pgn.reading import read_games

app = typer.Typer()
THEMES = {
    "hanging piece": {"hangingPiece"},
    "fork": {"fork"},
    "pin": {"pin"},
    "skewer": {"skewer"},
    "discovered attack": {"discoveredAttack", "doubleCheck", "discoveredCheck"},
    "trapped piece": {"trappedPiece"},
    "removed defender": {"capturingDefender"},
    "deflection": {"deflection"},
    "overloaded piece": {"deflection"},
    "decoy": {"attraction"},
    "interference": {"interference"},
    "in-between move": {"intermezzo"},
    "zugzwang": {"zugzwang"},
    "promotion": {"promotion", "advancedPawn"},
}
"""Lichess has no theme for the other motifs. It tags every far-advanced pawn, so that tag alone is no tactic."""
TACTICS = set().union(*THEMES.values()) - {"advancedPawn"}


@app.command()
def games(file: Path, out: Path, count: int = 200, skip: int = 0):
    """Review games that have evaluations, which the review does not use, and add them to OUT as JSON."""
    reviewer, done = Reviewer(), len(out.read_text("utf-8").splitlines()) if out.exists() else 0
    reviewer.threat(chess.Board())  # loads the engine
    judged = (game for game in read_games(file) if len(game.moves) > 1 and None not in game.evaluations[:-1])
    for game in islice(judged, skip + done, skip + count):
        started = time.process_time()
        review = reviewer.review(game).to_json()
        theirs = [score and chance(score) for score in game.evaluations]
        with out.open("a", encoding="utf-8") as lines:
            print(json.dumps(review | {"seconds": time.process_time() - started, "lichess": theirs}), file=lines)
    figures(out)


@app.command()
def figures(file: Path):
    """Of what `games` has written."""
    reviews, drops = [json.loads(line) for line in file.read_text("utf-8").splitlines()], []
    for review in reviews:
        for move, before, after in zip(review["moves"][1:], review["lichess"], review["lichess"][1:], strict=False):
            if after is not None:
                drops.append((move["judgement"], (before - after) * (1 if move["colour"] == "white" else -1)))
    moves, seconds = [move for each in reviews for move in each["moves"]], [each["seconds"] for each in reviews]
    large = [judgement in (MISTAKE, BLUNDER) for judgement, drop in drops if drop >= 20]
    false = [drop < 5 for judgement, drop in drops if judgement == BLUNDER]
    motifs = [move["motif"] for move in moves if move["judgement"] in (MISTAKE, BLUNDER)]
    print(f"{fmean(seconds):.1f} s of one core a game, {max(seconds):.1f} at most, over {len(seconds)}")
    print("Drops of 20 points called a mistake or blunder:", share(sum(large), len(large)))
    print("Blunders that dropped under 5:", share(sum(false), len(false)))
    print("Mistakes and blunders with a reason:", share(sum(map(bool, motifs)), len(motifs)))
    print("  of which the first is positional:", share(sum(each in POSITIONAL for each in motifs), len(motifs)))
    for quality in ("great", "brilliant"):
        print(f"Moves that are {quality}:", share(sum(move["quality"] == quality for move in moves), len(moves)))


@app.command()
def puzzles(file: Path, count: int = 10_000, nodes: int = 2_000_000, solutions: bool = False):
    """A puzzle's first move is a blunder, to explain by our own searches, or with --solutions from the solution."""
    reviewer, named, right, tagged, found, hits = Reviewer(nodes), Counter(), Counter(), Counter(), Counter(), []
    with file.open(encoding="utf-8") as rows:
        wanted = (row for row in csv.DictReader(rows) if row["Themes"] and "mate" not in row["Themes"].split())
        for row in islice(wanted, count):
            board, tags = chess.Board(row["FEN"]), set(row["Themes"].split())
            blunder, *solution = map(chess.Move.from_uci, row["Moves"].split())
            if solutions:
                board.push(blunder)
                motifs = solution_motifs(board, solution)
            else:
                motifs = [each.motif for each in reviewer.explain(board, blunder).reasons if each.kind == "allowed"]
            ours = {motif: THEMES[motif] & tags for motif in motifs if motif in THEMES}
            named.update(ours.keys())
            right.update(motif for motif in ours if ours[motif])
            tagged.update(motif for motif in THEMES if THEMES[motif] & tags & TACTICS)
            found.update(motif for motif in THEMES if THEMES[motif] & tags & TACTICS and any(ours.values()))
            hits += [any(ours.values())] if tags & TACTICS else []
    print("| Motif | Named | Among the tags | Tagged | Got one of their tags |\n|---|---|---|---|---|")
    for motif in THEMES:
        print(f"| {motif} | {named[motif]} | {right[motif]} | {tagged[motif]} | {found[motif]} |")
    print("Tagged with a tactic, and got one of their tags:", share(sum(hits), len(hits)))
    print("Tactics named that are among the tags:", share(right.total(), named.total()))


app()
