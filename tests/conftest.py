import json
import os
import random
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import chess
import chess.pgn
import numpy as np
import pytest

os.environ["OMP_NUM_THREADS"] = "1"  # PyTorch's threads crawl on a busy machine
CASES, COACH_CASES = (
    json.loads(Path(__file__).with_name(name).read_text("utf-8")) for name in ("input-cases.json", "coach-cases.json")
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's library."""
    monkeypatch.setenv("KIBITZ_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def random_game():
    """Make the board at the end of a seeded random game."""

    def play(seed, plies=80, chess960=False):
        dice = random.Random(seed)
        board = chess.Board.from_chess960_pos(dice.randrange(960)) if chess960 else chess.Board()
        while len(board.move_stack) < plies and not board.is_game_over():
            board.push(dice.choice(list(board.legal_moves)))
        return board

    return play


@pytest.fixture(scope="session")
def rated_games(random_game):
    """Make the PGN of random games between two rated players."""

    def write(count, plies=40):
        games = [chess.pgn.Game.from_board(random_game(seed, plies)) for seed in range(count)]
        for number, game in enumerate(games):
            game.headers.update(White="First", Black="Second", WhiteElo="1510", BlackElo="1560", Round=str(number))
        return "".join(f"{game}\n\n" for game in games)

    return write


@pytest.fixture(scope="session")
def lc0_file(tmp_path_factory):
    """A small untrained net in Lc0's format."""
    pytest.importorskip("torch", reason="making a net needs PyTorch")
    from kibitz.models.lc0.file import write_weights
    from kibitz.training.maia.module import Module

    write_weights(path := tmp_path_factory.mktemp("nets") / "maia-1500.pb.gz", Module(1, 16).folded())
    return path


def _leb128(numbers):
    data = bytearray()
    for number in numbers.ravel().tolist():
        while not -64 <= number < 64:
            data.append(number & 127 | 128)
            number >>= 7
        data.append(number & 127)
    return b"COMPRESSED_LEB128" + struct.pack("<I", len(data)) + data


@pytest.fixture(scope="session")
def stockfish_net(tmp_path_factory):
    """Random weights, and their file in the format and with the hashes of Stockfish 17.1's small net."""
    dice = np.random.default_rng(0)
    net = SimpleNamespace(path=tmp_path_factory.mktemp("nets") / "random.nnue", biases=dice.integers(-70, 100, 128))
    net.weights = dice.integers(-12, 13, (22_528, 128))
    net.material = np.tile(dice.integers(-3000, 3000, (704, 1)), (32, 8)) + dice.integers(-99, 99, (22_528, 8))
    net.stacks = [
        [(dice.integers(-999, 999, shape[0], "<i4"), dice.integers(-most, most, shape, "i1")) for shape, most in layers]
        for layers in [[((16, 128), 20), ((32, 32), 127), ((1, 32), 20)]] * 8
    ]
    inputs, layers = 0x7F23_4DB8, 0x6333_712A
    parts = [struct.pack("<3I6sI", 0x7AF3_2F20, inputs ^ layers, 6, b"random", inputs)]
    parts += map(_leb128, (net.biases, net.weights, net.material))
    for stack in net.stacks:
        parts += [struct.pack("<I", layers), *(array.tobytes() for layer in stack for array in layer)]
    net.path.write_bytes(b"".join(parts))
    return net


@pytest.fixture(scope="session")
def wait_until():
    """Poll a condition. The limit only ends a test that would otherwise hang."""

    def wait(condition):
        deadline = time.monotonic() + 240
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait


@pytest.fixture(scope="session")
def program():
    """Find an outside program, or skip the test. Debian keeps chess programs in /usr/games."""

    def find(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/games")
        if path is None:
            pytest.skip(f"{name} is not installed")
        return path

    return find


class Command:
    """`kibitz` in a process of its own."""

    def words(self, *arguments):
        return [sys.executable, "-m", "kibitz", *map(str, arguments)]

    def __call__(self, *arguments, **options):
        command = self.words(*arguments)
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, check=False, **options)

    def json(self, *arguments, **options):
        done = self(*arguments, "--json", **options)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def error(self, *arguments):
        """The one line that a failing command ends with."""
        done = self(*arguments)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        return done.stderr.splitlines()[-1]

    def start(self, *arguments, **options):
        return subprocess.Popen(self.words(*arguments), **options)


@pytest.fixture(scope="session")
def kibitz():
    return Command()


def pytest_sessionfinish(session):
    """CI installs everything, so there a skipped test is a fault."""
    if os.environ.get("CI") and session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_generate_tests(metafunc):
    """A test that takes `pgn_case`, `fen_case`, `epd_case` or `uci_case` runs on each such case of input."""
    for kind in ("pgn", "fen", "epd", "uci"):
        if f"{kind}_case" in metafunc.fixturenames:
            cases = [case for case in CASES if case["kind"] == kind]
            metafunc.parametrize(f"{kind}_case", cases, ids=[case["id"] for case in cases])
    # One that takes `review_case` runs on each of the coach's cases whose id begins with `review-`, and so on.
    for group in ("text", "annotate", "library", "opening", "review", "drill"):
        if f"{group}_case" in metafunc.fixturenames:
            cases = [case for case in COACH_CASES if case["id"].startswith(f"{group}-")]
            metafunc.parametrize(f"{group}_case", cases, ids=[case["id"] for case in cases])
