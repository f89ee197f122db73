"""The speed of self-play, beside another commit's code. Both use that commit's net and laptop preset."""

import io
import os
import statistics
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from measuring import run

ROOT = Path(__file__).resolve().parents[1]
PLAY = """
import json, sys, time
from pathlib import Path
from kibitz.formats.weights import load_weights
from kibitz.models.learners.zero import load_zero
from kibitz.training.zero.recipe import Recipe
from kibitz.training.zero.selfplay import SelfPlay

net, moves = Path(sys.argv[1]), int(sys.argv[2])
judge, room = load_zero(net), SelfPlay(Recipe(**json.loads(load_weights(net, "zero", 1)[1]["recipe"])), [0])
room.play(judge, 500)
began = time.process_time()
room.play(judge, moves)
print(time.process_time() - began)
"""


def main(commit: str, moves: int = 8000, rounds: int = 3):
    archive = subprocess.run(["git", "archive", commit, "src"], cwd=ROOT, capture_output=True, check=True).stdout
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        net, seconds = Path(folder, "src/kibitz/weights/zero.safetensors"), {commit: [], "now": []}
        for _ in range(rounds):
            for name, root in ((commit, Path(folder)), ("now", ROOT)):
                variables = os.environ | {"PYTHONPATH": str(root / "src"), "OPENBLAS_NUM_THREADS": "1"}
                seconds[name].append(float(run(sys.executable, "-c", PLAY, net, moves, env=variables).output))
    for name, each in seconds.items():
        print(f"{name}: {3600 * moves / statistics.median(each):,.0f} moves an hour")
    ratios = [old / new for old, new in zip(*seconds.values(), strict=True)]
    print("Times as many moves, and so games, by round:", *(f"{each:.2f}" for each in ratios))


typer.run(main)
