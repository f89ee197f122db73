"""Time the starts of `kibitz` beside those of another checkout: `start.py OTHER_SRC`."""

import argparse
import os
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from measuring import KIBITZ, run


def command(*words):
    return lambda environment: run(*KIBITZ, *words, env=environment).seconds


def app(environment):
    """Until the server has loaded its engine and its model."""
    started, words = time.perf_counter(), [*KIBITZ, "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=environment) as server:
        address = httpx.URL(server.stdout.readline().split()[3]).copy_with(path="/api/status")
        with httpx.Client(timeout=600, trust_env=False) as client:
            while client.get(address).json()["warming"]:
                time.sleep(0.02)
        seconds = time.perf_counter() - started
        server.terminate()
    return seconds


def warmup(environment):
    with TemporaryDirectory() as cache:
        return run(*KIBITZ, "warmup", env=environment | {"KIBITZ_CACHE": cache}).seconds


STARTS = {
    "kibitz --help": command("--help"),
    "kibitz analyse --depth 1": command("analyse", "--depth", 1),
    "kibitz predict": command("predict"),
    "the app, until it is ready": app,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("other", type=Path, help="the src folder of another checkout")
parser.add_argument("--runs", type=int, default=7)
parser.add_argument("--warmup", action="store_true", help="instead, time one `warmup` from an empty cache")
arguments = parser.parse_args()

with TemporaryDirectory() as folder:
    sources = {"this": Path(__file__).resolve().parents[1] / "src", "other": arguments.other.resolve()}
    environments = {
        name: os.environ | {"PYTHONPATH": str(source), "KIBITZ_HOME": str(Path(folder, name))}
        for name, source in sources.items()
    }
    if arguments.warmup:
        this, other = map(warmup, environments.values())
        print(f"kibitz warmup: {this:.1f} s, against {other:.1f} s: {this / other:.0%}")
        parser.exit()
    for title, start in STARTS.items():
        # By turns, so that both meet the same machine. The first round only warms the caches.
        rounds = [[start(each) for each in environments.values()] for _ in range(arguments.runs + 1)][1:]
        this, other = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(f"{title}: {this:.2f} s, against {other:.2f} s (medians of {arguments.runs})")
