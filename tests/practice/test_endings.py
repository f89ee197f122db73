import chess
import pytest

from kibitz.errors import FormatError
from kibitz.evaluation.tablebases import Verdict
from kibitz.library import cards, people
from kibitz.practice.course import lessons
from kibitz.practice.oracle import Oracle
from kibitz.practice.playout import Referee
from kibitz.services import endings
from kibitz.services.solving import Try


def first_move(shop, library, key, uci):
    return endings.play(shop, endings.open_lesson(library, key).card, Try(0), uci)


def play_well(shop, playout):
    played = []
    while True:
        move = endings.best_move(shop, playout.card, Try(playout.attempts, played))
        exchange = endings.play(shop, playout.card, Try(playout.attempts, played), move)
        if exchange.state != "playing":
            return exchange
        played += move, exchange.reply


def test_the_course_is_long_ordered_and_varied():
    ratings = [each.rating for each in lessons().values()]
    assert len(ratings) >= 40
    assert ratings == sorted(ratings)
    for lesson in lessons().values():
        boards = [lesson.board(turn) for turn in range(4 * len(lesson.positions))]
        assert len({board.fen() for board in boards}) >= 8, lesson.key
        assert all(board.is_valid() and not board.is_game_over() for board in boards), lesson.key


def test_an_ending_is_won_and_then_set_in_another_position(shop, library):
    playout = endings.open_lesson(library, "outrun")
    exchange = play_well(shop, playout)
    assert (exchange.state, exchange.recorded.solved) == ("achieved", True)
    assert endings.open_lesson(library, "outrun").fen != playout.fen
    assert [each.key for each in endings.course(library).lessons if each.state == "known"] == ["outrun"]


def test_a_draw_is_held(shop, library):
    assert play_well(shop, endings.open_lesson(library, "catch")).state == "achieved"


@pytest.mark.parametrize(
    ("key", "uci", "words"),
    [
        ("outrun", "h1g2", ["lets the win go", "a5 keeps the win"]),
        ("catch", "f6f5", ["Kf5 loses", "Ke5 holds the draw"]),
        ("straight-back", "e2d1", ["Kd1 loses", "takes the opposition", "Ke1"]),
    ],
)
def test_the_move_that_throws_the_result_away_is_stopped_with_the_reason(shop, library, key, uci, words):
    exchange = first_move(shop, library, key, uci)
    assert (exchange.state, exchange.reply, exchange.recorded.solved) == ("spoilt", None, False)
    said = " ".join(each.text for each in exchange.sayings)
    assert all(each in said for each in words), said


def test_going_back_once_does_not_spoil_a_win(shop):
    board = lessons()["rook"].board(0)
    for san in ("Rb1", "Kd5", "Ra1", "Ke5"):
        board.push_san(san)
    with shop.engine() as engine:
        assert not Referee(Oracle(engine)).spoils(board, board.parse_san("Rb1"), "mate")


def test_stalemate_spoils_a_win(shop):
    board = chess.Board("7k/8/5K2/6Q1/8/8/8/8 w - - 0 1")
    with shop.engine() as engine:
        referee, move = Referee(Oracle(engine)), board.parse_san("Qg6")
        assert referee.spoils(board, move, "mate")
        assert referee.why(board, move, "mate")[0].text == "Qg6 is stalemate."


def test_tables_overrule_the_engine(shop, library, tmp_path):
    class AllDrawn:
        def judge(self, _, moves):
            return Verdict(tuple(moves), 0, len(moves))

    board = lessons()["queen"].board(0)
    with shop.engine() as engine:
        verdicts = [
            Referee(Oracle(engine), each).spoils(board, board.parse_san("Kf2"), "mate") for each in (None, AllDrawn())
        ]
    assert verdicts == [False, True]
    with pytest.raises(FormatError, match="no Syzygy tables"):
        endings.use_tables(library, str(tmp_path))


def test_a_spoilt_win_is_played_again_against_the_opponents_rating(shop, library, reviewed):
    people.set_user(library, "Ann")
    tags = '[White "Ann"]\n[Black "Bob"]\n[BlackElo "1320"]\n[FEN "3r2k1/5pp1/7p/8/8/7P/2Q2PP1/6K1 w - - 0 30"]\n\n'
    reviewed(tags + "30. Qc8 Rxc8 0-1")
    reviewed(tags + "30. Qd1 Rxd1+ 1-0")  # on time
    (spoilt,) = endings.course(library).spoilt
    assert "rated 1320" in endings.playout_of(library, cards.get(library, spoilt.card)).text
    assert endings.play(shop, spoilt.card, Try(0), "c2c7").reply
    again = endings.play(shop, spoilt.card, Try(0), "c2c8")
    assert again.state == "spoilt"
    assert "queen" in again.sayings[-1].text
