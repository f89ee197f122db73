import gzip
import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from kibitz.apps.cli.main import build
from kibitz.formats.pgn.reading import read_games
from kibitz.library.adding import Imported, add_all
from kibitz.library.database import Library

HERE = Path(__file__).parent


@pytest.fixture
def library():
    with Library() as made:
        yield made


@pytest.fixture
def add(library):
    """Import a text, and say how many games were added and how many were known."""

    def run(text):
        add_all(library, read_games(text.encode()), tally := Imported())
        return tally.added, tally.known

    return run


@pytest.fixture(scope="session")
def pgn():
    def write(moves="1. e4 e5", result="1-0", **tags):
        tags = {"White": "Ana", "Black": "Bo", "Date": "2024.03.09", "Result": result} | tags
        return "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value) + f"\n{moves} {result}\n\n"

    return write


@pytest.fixture(scope="session")
def command():
    """Run `kibitz` in this process, so that its errors are raised. With --json, gives the objects."""

    def run(*arguments, status=0):
        words = list(map(str, arguments))
        done = CliRunner().invoke(build(words), words, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in words else done.output

    return run


@pytest.fixture
def old_library(home):
    """As the first release left it: reviews, drills, attempts, imports from both sites, and a game in progress."""
    home.mkdir()
    (path := home / "library.sqlite").write_bytes(gzip.decompress((HERE / "fixtures/library-1.sqlite.gz").read_bytes()))
    home.chmod(0o755)
    path.chmod(0o644)
    return path


@pytest.fixture(scope="session")
def mocks():
    return SimpleNamespace(**runpy.run_path(str(HERE / "mock_sites.py")))


@pytest.fixture
def site(mocks, monkeypatch):
    with mocks.mock_sites() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.delenv("LICHESS_TOKEN", raising=False)
        yield server
