"""Puzzles: the shipped ones beside Stockfish, the speed of rating and importing, and a simulated solver."""

import json
import os
import random
import statistics
import string
import tempfile
import time
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import typer
from measuring import KIBITZ, run, share

from kibitz.coach.judging import chance
from kibitz.formats.puzzles import COLUMNS, checked
from kibitz.formats.unpacking import zstd
from kibitz.library import cards, people
from kibitz.library.cards import Card
from kibitz.practice import puzzles, solving, topics
from kibitz.practice.difficulty import rate
from kibitz.practice.exercise import exercise_of
from kibitz.practice.oracle import Oracle, after
from kibitz.services import puzzles as service
from kibitz.services.solving import Try, record
from kibitz.services.workshop import Workshop

app = typer.Typer()
WINS, HOLDS, AS_WELL = 200, -150, 2
"""Stockfish's centipawns, and points of win chance."""


@app.command()
def contents():
    rows = puzzles.shipped()
    print(f"{len(rows):,} puzzles in {puzzles.SHIPPED_FILE.stat().st_size:,} bytes")
    print("by rating:", sorted(Counter(row.rating // 200 * 200 for row in rows).items()))
    print("by motif:", Counter(topic for row in rows for topic in topics.topics_of(row.themes.split())).most_common())
    print("by moves:", sorted(Counter(len(row.moves.split()) // 2 for row in rows).items()))


def fault_in(exercise, stockfish, limit, oracle):
    """At each step the solution must do its job, and Stockfish's best other move must be worse or accepted."""
    for ply in range(0, len(exercise.line), 2):
        board, move = after(exercise.board, exercise.line[:ply]), exercise.line[ply]
        own = stockfish.analyse(board, limit, root_moves=[move])["score"].relative
        if own < chess.engine.Cp(HOLDS if exercise.goal == "hold" else WINS):
            return f"{board.san(move)} scores {own}"
        if exercise.goal == "mate" and not own.is_mate():
            return f"{board.san(move)} does not mate"
        if others := [each for each in board.legal_moves if each != move]:
            rival = stockfish.analyse(board, limit, root_moves=others)
            score, other = rival["score"].relative, rival["pv"][0]
            does_as_well = chance(score) > chance(own) - AS_WELL and (exercise.goal != "mate" or score.is_mate())
            if does_as_well and not solving.judge(exercise, exercise.line[:ply], other, oracle).is_right:
                return f"{board.san(other)} scores {score} beside {own}, and is refused"
    return None


@app.command()
def soundness(stockfish: str = "stockfish", count: int = 500, nodes: int = 60_000, seed: int = 1):
    """A random sample of the shipped puzzles."""
    sound, limit = 0, chess.engine.Limit(nodes=nodes, depth=22)
    with chess.engine.SimpleEngine.popen_uci(stockfish) as peer, Workshop() as shop, shop.engine() as engine:
        for row in random.Random(seed).sample(puzzles.shipped(), count):
            new = puzzles.new_card(checked(row), "shipped")
            exercise = exercise_of(Card(**vars(new), id=0, person=0, due=None, schedule=None, dropped=False))
            if fault := fault_in(exercise, peer, limit, Oracle(engine)):
                print(row.id, row.fen, row.moves, fault, flush=True)
            sound += not fault
    print("confirmed:", share(sound, count))


def milliseconds(action, things):
    times = []
    for thing in things:
        started = time.perf_counter()
        action(thing)
        times.append(1000 * (time.perf_counter() - started))
    return f"median {statistics.median(times):.1f} ms, slowest of {len(times)} {max(times):.1f} ms"


@app.command()
def rating(count: int = 300):
    """The time to rate one puzzle."""
    sample = [checked(row) for row in random.Random(1).sample(puzzles.shipped(), count + 1)]
    with Workshop() as shop, shop.model() as model:
        rate(model, sample[0].board, sample[0].line)
        print(milliseconds(lambda each: rate(model, each.board, each.line), sample[1:]))


def write_large_file(path, count):
    """The shipped puzzles over and over, under ids in order and with the other columns filled, as Lichess has them."""
    dice, rows, letters = (
        random.Random(1),
        puzzles.shipped(),
        string.digits + string.ascii_uppercase + string.ascii_lowercase,
    )
    with zstd.open(path, "wt", level=1) as file:
        file.write(",".join(COLUMNS) + "\n")
        for index in range(count):
            row, name = dice.choice(rows), "".join(letters[index * 170 // 62**power % 62] for power in range(4, -1, -1))
            themes, link = f"{row.themes} middlegame short", f"https://lichess.org/{name}abc/black#48"
            file.write(f"{name},{row.fen},{row.moves},{row.rating + index % 400 - 200},75,90,1200,{themes},{link},\n")


@app.command("import")
def importing(rows: int = 5_000_000):
    """A file the size of Lichess's, and then the time to the next puzzle."""
    with tempfile.TemporaryDirectory() as folder:
        home, path = Path(folder, "home"), Path(folder, "puzzles.csv.zst")
        write_large_file(path, rows)
        done = run(*KIBITZ, "puzzles", "import", path, "--json", env=os.environ | {"KIBITZ_HOME": str(home)})
        added, size = json.loads(done.output)["added"], (home / "puzzles.sqlite").stat().st_size
        print(f"{added:,} rows in {done.seconds:.0f} s and {done.megabytes:.0f} MB of memory; {size >> 20} MB on disk")
        with Workshop(home) as shop, shop.library() as library:
            service.next_puzzle(library)
            motifs = [None, "skewer"] * 50  # each change of motif draws a new one
            print("next puzzle:", milliseconds(lambda motif: service.next_puzzle(library, motif), motifs))


@app.command()
def solver(each: int = 10, puzzles_each: int = 40):
    """Solvers of fixed strengths who start at 1500, are set real puzzles, and solve them by Elo's formula."""
    dice, errors = random.Random(1), []
    for strength in [*range(800, 2201, 200)] * each:
        with (
            tempfile.TemporaryDirectory() as home,
            Workshop(Path(home)) as shop,
            shop.library() as library,
            library.writing(),
        ):
            person = people.ensure_user(library).id
            for _ in range(puzzles_each):
                card = service.puzzle_card(library, person, None, None, dice)
                solves = dice.random() < 1 / (1 + 10 ** ((card.source["rating"] - strength) / 400))
                rated = record(library, cards.get(library, card.id), Try(0), solves, None).rating
        errors.append(abs(rated - strength))
    print(f"within 100 points: {share(sum(error <= 100 for error in errors), len(errors))}")
    print(f"median error: {statistics.median(errors):.0f}")


if __name__ == "__main__":
    app()
