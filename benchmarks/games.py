"""Reading PGN beside pgn-extract. FILE is plain PGN of 100,000 games or more."""

import subprocess
from pathlib import Path

import typer
from measuring import KIBITZ, run


def main(file: Path):
    run(*KIBITZ, "warmup")
    ours, theirs = (
        run(*KIBITZ, "games", "--count", file),
        run("pgn-extract", "-r", "-s", file, stderr=subprocess.DEVNULL),
    )
    print(
        f"{ours.output.strip()} games in {ours.seconds:.2f} s;",
        f"pgn-extract takes {theirs.seconds / ours.seconds:.1f} times as long",
    )
    with subprocess.Popen(["cat", *[file] * 10], stdout=subprocess.PIPE) as longer:
        tenfold = run(*KIBITZ, "games", "--count", "-", stdin=longer.stdout)
    print(f"{ours.megabytes:.0f} MB, and {tenfold.megabytes:.0f} MB for {tenfold.output.strip()} games")


typer.run(main)
