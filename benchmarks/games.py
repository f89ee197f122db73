"""Reading PGN beside pgn-extract, and the library's speed. FILE is plain PGN of 100,000 games or more."""

import os
import subprocess
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from fastapi.testclient import TestClient
from measuring import KIBITZ, run

from kibitz.apps.web.server import create_app
from kibitz.formats.pgn.reading import read_games

app = typer.Typer()


@app.command()
def reading(file: Path):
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


@app.command()
def library(file: Path):
    with TemporaryDirectory() as folder:
        games, part = read_games(file), Path(folder, "part.pgn")
        for count in (10_000, 90_000):
            part.write_text("\n\n".join(game.text for game in islice(games, count)), "utf-8")
            done = run(*KIBITZ, "import", part, env={**os.environ, "KIBITZ_HOME": folder})
            print(f"{done.seconds:.1f} s: {done.output.strip()}")
        client = TestClient(create_app(Path(folder), []), base_url="http://127.0.0.1")
        while client.get("/api/status").json()["warming"]:
            time.sleep(0.1)
        for query in ("", "offset=90000", "search=sicilian", "search=no such words"):
            started = time.perf_counter()
            total = client.get(f"/api/games?{query}").json()["total"]
            print(f"/api/games?{query}: {total:,} games in {1000 * (time.perf_counter() - started):.0f} ms")


app()
