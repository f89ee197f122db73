"""Perft and search speed beside Stockfish, memory, and how promptly `go` is answered."""

import json
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import typer
from measuring import KIBITZ

from kibitz.apps.cli.commands.bench import POSITIONS

PERFTS = {POSITIONS[0]: 6, POSITIONS[2]: 5, POSITIONS[7]: 5, POSITIONS[8]: 6}


@contextmanager
def started(*command):
    """Yields a function that sends lines and times the answer, and the process."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(text, last):
            began, heard = time.perf_counter(), [""]
            print(text, file=process.stdin, flush=True)
            while not heard[-1].startswith(last):
                heard.append(next(process.stdout))
            return heard, time.perf_counter() - began

        ask("uci\nsetoption name Hash value 64\ngo perft 1\nisready", "readyok")
        yield ask, psutil.Process(process.pid)


def perft_speed(ask):
    answers = [ask(f"position fen {fen}\ngo perft {depth}", "Nodes") for fen, depth in PERFTS.items()]
    return sum(int(heard[-1].split()[-1]) for heard, _ in answers) / sum(seconds for _, seconds in answers)


def search_speed(ask, threads=1):
    nodes = seconds = 0
    for fen in POSITIONS:
        ask(f"setoption name Threads value {threads}\nucinewgame\nposition fen {fen}\nisready", "readyok")
        heard, spent = ask("go movetime 300", "bestmove")
        words = next(line for line in reversed(heard) if " nodes " in line).split()
        nodes, seconds = nodes + int(words[words.index("nodes") + 1]), seconds + spent
    return nodes / seconds


def compare(title, ours, theirs, rounds):
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    ratios = sorted(one / other for one, other in pairs)
    one, other = (statistics.median(column) / 1e6 for column in zip(*pairs, strict=True))
    print(
        f"{title}: {one:.2f}M against {other:.2f}M a second,",
        f"{one / other:.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})",
    )


def main(stockfish: str = "stockfish", rounds: int = 3):
    with started(*KIBITZ, "uci") as (ours, process), started(stockfish) as (theirs, _):
        compare("Perft", lambda: perft_speed(ours), lambda: perft_speed(theirs), rounds)
        compare("Search", lambda: search_speed(ours), lambda: search_speed(theirs), rounds)
        compare("Two threads", lambda: search_speed(ours, 2), lambda: search_speed(ours), rounds)
        print(f"Memory with 64 MB of hash: {process.memory_info().rss >> 20} MB")
        for case in json.loads((Path(__file__).parents[1] / "tests" / "input-cases.json").read_text("utf-8")):
            if most := case["expected"].get("within_ms"):
                print(f"{case['id']}: {1000 * ours(case['input'], 'bestmove')[1]:.0f} ms, of {most} allowed")


typer.run(main)
