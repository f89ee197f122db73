"""What the engine and the human model make of openings together."""

import random
from collections import Counter

import chess
import pytest
from chess.engine import Cp

from kibitz.coach.openings.habits import Habits, Played
from kibitz.coach.openings.judge import Judge, Valued
from kibitz.coach.openings.leaks import weak_lines
from kibitz.coach.openings.places import key_after
from kibitz.coach.openings.suggestions import suggest, trap_in
from kibitz.formats.pgn.reading import read_games
from kibitz.library.positions import keys_after
from kibitz.models.human.model import HumanModel, Setting
from kibitz.services.openings import editing
from kibitz.services.openings.basis import peers_of
from kibitz.services.openings.sparring import book_move


@pytest.fixture
def judge(shop):
    with shop.engine() as engine:
        yield Judge(engine, 40_000)


def habits(*games):
    """White's, newest first: each is moves, points and a number of games."""
    played = [
        (next(read_games(moves.encode())).codes.copy(), points) for moves, points, count in games for _ in range(count)
    ]
    return Habits(chess.WHITE, [Played(number, *game) for number, game in enumerate(played)])


def evenly(board):
    return dict.fromkeys(board.legal_moves, 1 / board.legal_moves.count())


def favouring(*sans):
    def forecast(board):
        liked = [move for move in board.legal_moves if board.san(move) in sans]
        return {move: 0.9 / len(liked) for move in liked} | {
            move: share / 10 for move, share in evenly(board).items() if move not in liked
        }

    return forecast


def test_a_batch_of_positions_is_foretold_as_each_is_alone(shop, board):
    lines = "e4 e5 Nf3", "e4 e5", "e4 c5 e5 d5", "", "d4 d5 Nf3 Nf6 e3 e6 Be2 Be7 O-O"
    boards = [*map(board, lines), board("Kd2", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")]
    with shop.model() as model:
        together = list(model.predict_many(boards, Setting()))
    for each, found in zip(boards, together, strict=True):
        assert found.moves == pytest.approx(HumanModel().predict(each, [Setting()])[0].moves, abs=1e-4)
        assert keys_after(each, found.moves) == [key_after(each, move) for move in found.moves]


def test_a_trap_is_where_the_likeliest_reply_loses(board, judge):
    threat = board("e4 e5 Bc4 Nc6 Qh5")
    trap = trap_in(threat, judge, favouring("Nf6"))
    assert (trap.reply, trap.punishment, trap.share) == ("3... Nf6", "4. Qxf7#", 0.9)
    assert trap_in(threat, judge, favouring("g6")) is None


def test_a_popular_blunder_is_never_suggested(board, judge, repertoire):
    found = suggest(board("e4 e5 Nf3 Nc6"), repertoire("1. d4 *"), judge, favouring("Nxe5"))
    assert found
    assert "Nxe5" not in [each.san for each in found]


def test_suggestions_are_ranked_by_peoples_replies(board, judge, repertoire):
    # People who cannot resist 3... Qg5 lose the queen after any move; those who play 3... Nf6 do not.
    here, own = board("e4 e5 Nf3 Nc6"), repertoire("1. d4 *")
    careless, careful = (suggest(here, own, judge, favouring("Bb5", reply))[0] for reply in ("Qg5", "Nf6"))
    assert careless.expected > 0.8 > careful.expected
    assert careless.trap.punishment.startswith(("4. Nxg5", "4. Bxg5"))


class LevelJudge(Judge):
    """Finds every move as good as any other."""

    def best(self, board, among=(), effort=1):
        return Valued((next(iter(among or board.legal_moves)),), Cp(0))


def test_of_equal_moves_one_into_known_lines_is_preferred(board, repertoire):
    known = repertoire("1. e4 e5 2. Nf3 Nc6 3. Nc3 Nf6 4. Bb5 *")
    first, *others = suggest(board("e4 e5 Nc3 Nc6"), known, LevelJudge(None), favouring("Nf6", "Bc4"))
    assert (first.san, first.known) == ("Nf3", 0.9)
    assert others
    assert not any(each.known for each in others)


def test_a_forecast_follows_a_change_of_habit_and_leans_on_peers_without_games(board):
    forecast = habits(("d4", 1, 40), ("e4", 1, 100)).forecast(evenly)
    start = forecast(board(""))
    assert [move.uci() for move in start][:2] == ["d2d4", "e2e4"]
    assert sum(start.values()) == pytest.approx(1)
    assert forecast(board("c4 e5")) == pytest.approx(evenly(board("c4 e5")))


def test_a_weak_line_is_told_once_and_luck_is_not_told():
    player = habits(("e4 c5 Nf3 d6", 0, 12), ("e4 e5 Nf3", 1, 20), ("e4 e5 Bc4", 0, 3), ("e4 e6 d4", 0.5, 10))
    assert [(line.place.line, line.games, line.score) for line in weak_lines(player, 5)] == [("1. e4 c5", 12, 0)]


def test_sparring_follows_peers_and_leaves_as_they_do(shop, board):
    editing.add_line(shop, "white", board("e4 e5 Nf3"))
    dice, here = random.Random(1), board("e4")
    played = Counter(book_move(shop, here, 1500, dice) for _ in range(300))
    with peers_of(shop, rating=1500) as peers:
        shares = peers(here)
    for reply in map(chess.Move.from_uci, ("e7e5", "c7c5")):
        assert played[reply] / 300 == pytest.approx(shares[reply], abs=0.1)
    assert len(played) > 3
    assert book_move(shop, board("e4 e5 Nf3"), 1500) is None
