import json

import chess
import pytest
from typer.testing import CliRunner

from kibitz.apps.cli.main import build
from kibitz.coach.openings.chapters import read_chapters
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.services.workshop import Workshop


@pytest.fixture(scope="session")
def board():
    def after(moves, fen=chess.STARTING_FEN):
        made = chess.Board(fen)
        for san in moves.split():
            made.push_san(san)
        return made

    return after


@pytest.fixture(scope="session")
def repertoire():
    def read(pgn, colour=chess.WHITE):
        made = Repertoire(colour)
        made.add_chapters(read_chapters(pgn.encode(), pytest.fail))
        return made

    return read


@pytest.fixture
def shop():
    with Workshop() as made:
        yield made


@pytest.fixture
def command():
    """Run `kibitz` in this process, so that its errors are raised. With --json, gives the objects."""

    def run(*arguments):
        words = list(map(str, arguments))
        done = CliRunner().invoke(build(words), words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in words else done.output

    return run


@pytest.fixture
def games_file(tmp_path):
    """Write games of one player, each given as moves or as moves and a result. Each is a day later than the last."""
    days = iter(range(10**6))

    def write(games, name="Ana", colour="White"):
        texts = []
        for game in games:
            moves, result = (game, "1-0") if isinstance(game, str) else game
            day = next(days)
            date = f"{2020 + day // 336}.{day // 28 % 12 + 1:02}.{day % 28 + 1:02}"
            tags = {"Site": "lichess.org", "Date": date, "White": f"Rival {day}", "Black": f"Rival {day}"}
            tags |= {colour: name, "Result": result, "WhiteElo": 1500, "BlackElo": 1500, "TimeControl": "300+0"}
            texts.append("".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{moves} {result}\n\n")
        (path := tmp_path / f"games-{day}.pgn").write_text("".join(texts))
        return path

    return write
