import pytest
from typer.testing import CliRunner

from kibitz.apps.cli.main import build
from kibitz.coach.review import Reviewer
from kibitz.formats.pgn.reading import read_games
from kibitz.library import adding, reviews
from kibitz.practice.mistakes import add_mistakes
from kibitz.services.workshop import Workshop


@pytest.fixture(scope="session")
def tools():
    with Workshop() as shop:
        yield shop


@pytest.fixture
def shop(tools, home):
    """With an empty library, and the engines of earlier tests."""
    tools.home = home
    return tools


@pytest.fixture
def library(shop):
    with shop.library() as opened:
        yield opened


@pytest.fixture(scope="session")
def reviewer():
    made = Reviewer(600_000)
    yield made
    made.close()


@pytest.fixture
def reviewed(library, reviewer):
    """Store a game with its review and cards, and give its id."""

    def add(pgn):
        (game,) = read_games(pgn.encode())
        number, review = adding.add(library, game), reviewer.review(game)
        reviews.keep(library, number, review.stored(), review.version, review.accuracy)
        add_mistakes(library, number, game, review)
        return number

    return add


@pytest.fixture
def run():
    """A command in this process. Gives its standard output."""

    def invoke(*words, typed=None):
        words = [str(word) for word in words]
        done = CliRunner().invoke(build(words), words, input=typed, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return invoke
