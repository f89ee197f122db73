import gzip
import time
from pathlib import Path

import chess
import pytest

from kibitz.errors import OutputError, PositionError
from kibitz.formats.pgn.reading import read_games
from kibitz.library import cards, games, people
from kibitz.practice.oracle import Oracle
from kibitz.practice.solving import is_as_good
from kibitz.services import solving
from kibitz.services.solving import Try

NAME = "O'Neil\"); DROP TABLE games; --%"
MATED = r"""[White "Rival"]
[Black "O'Neil\"); DROP TABLE games; --%"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"""
MISSED_MATE = '[White "Ann"]\n[Black "Bob"]\n[FEN "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 30"]\n\n30. h3 h6 *'
MISSED_FORK = '[White "Ann"]\n[Black "Bob"]\n[FEN "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 30"]\n\n30. Ne3 Kd7 *'


def task_for(library, name, motif=None):
    return solving.next_mistake(library, people.choose(library, name).id, motif).task


def test_the_cases(drill_case, reviewed, run):
    reviewed(drill_case["input"])
    expected = drill_case["expected"]
    said = run("drill", "--name", expected["player"], "--count", 1, typed=expected["answer"] + "\n")
    assert ("Right." in said, "1 of 1 solved" in said) == (expected["accepted"],) * 2


def test_any_good_move_solves_a_drill_and_it_comes_back_later(shop, library, reviewed):
    reviewed(MATED)
    task = task_for(library, NAME)
    answers = [solving.answer(shop, task.card, Try(count), uci) for count, uci in enumerate(["a7a6", "g7g6", "d8e7"])]
    assert [each.recorded.solved for each in answers] == [False, True, True]
    assert "Qxf7#" in answers[0].why.text
    assert answers[0].solution is None
    assert time.time() < answers[0].recorded.due < answers[2].recorded.due
    assert task_for(library, NAME) is None
    person = people.choose(library, NAME).id
    assert [card.id for card in cards.next_cards(library, person, answers[2].recorded.due)] == [task.card]
    (exported,) = read_games("".join(solving.export_mistakes(library, person, 9)).encode())
    assert (exported.start().turn, exported.tags["Black"]) == (chess.BLACK, NAME)


def test_one_showing_is_one_attempt(shop, library, reviewed):
    reviewed(MISSED_MATE)
    task = task_for(library, "Ann")
    assert solving.answer(shop, task.card, Try(0), "h2h3").recorded.solved is False
    assert solving.answer(shop, task.card, Try(0), "e2e8").reply == "a8e8"
    last = solving.answer(shop, task.card, Try(0, ["e2e8", "a8e8"]), "e1e8")
    assert (last.recorded, last.solution.line) == (None, ["Re8+", "Rxe8", "Rxe8#"])
    assert [each.solved for each in cards.attempts(library, people.choose(library, "Ann").id)] == [False]
    with pytest.raises(PositionError):
        solving.answer(shop, task.card, Try(0, ["e2e8"]), "a8e8")


def test_a_missed_fork_is_played_to_its_gain_with_hints_by_steps(shop, library, reviewed):
    reviewed(MISSED_FORK)
    assert task_for(library, "Ann", "pin") is None
    task = task_for(library, "Ann", "fork")
    idea, piece, move = solving.hints(shop, task.card, [])
    assert ("fork" in idea.text, idea.square, piece.square, piece.move, move.move) == (True, None, "d5", None, "d5c7")
    reply = solving.answer(shop, task.card, Try(0), "d5c7").reply
    done = solving.answer(shop, task.card, Try(0, ["d5c7", reply], hints=3), "c7a8")
    assert done.is_right
    assert not done.recorded.solved  # the move was given away


def test_a_move_that_is_better_than_the_answer_is_accepted(shop):
    board = chess.Board("6k1/pb1n1pp1/2q1p2p/2p5/1PP1p3/P1N4P/2Q1BPP1/6K1 b - - 0 24")
    with shop.engine() as engine:
        oracle = Oracle(engine)
        answer = oracle.best(board, 100_000, set(board.legal_moves) - {board.parse_san("f5")}).moves[0]
        assert is_as_good(oracle, board, board.parse_san("f5"), answer)
        assert not is_as_good(oracle, board, board.parse_san("Qb5"), answer)


def test_a_second_review_keeps_schedules_and_dropped_cards(shop, library, reviewed):
    number = reviewed(MISSED_MATE)
    reviewed(MISSED_FORK)
    tried = next(card for card in cards.of_game(library, number, "mistake") if card.ply == 0)
    due = solving.give_up(shop, tried.id, Try(0)).recorded.due
    solving.drop(library, task_for(library, "Ann").card)
    reviewed(MISSED_MATE), reviewed(MISSED_FORK)
    assert games.count(library) == 2
    assert (cards.get(library, tried.id).due, task_for(library, "Ann")) == (due, None)


def test_positions_where_almost_any_move_will_do_come_last():
    priority = cards.mistake_priority
    assert priority(0.7, 30, True) > priority(0.7, 30) > priority(0.7, 12) > priority(0.99, 40)
    assert priority(0.7, 30) > priority(0.1, 30)


def test_the_command(reviewed, run, tmp_path):
    reviewed(MATED)
    said = run("drill", "--name", NAME.lower(), typed="Ke3\ng6\n")
    assert "not a legal move" in said
    assert "1 of 1 solved" in said
    reviewed(MISSED_MATE)
    said = run("drill", "--name", "ann", "--lines", typed="h\nRe8+\nRxe8\n")
    assert all(words in said for words in ("mate in 2", "The reply is Rxe8", "1 of 1 solved"))
    run("drill", "--name", "ann", "--export", path := tmp_path / "drills.pgn")
    assert "30. Re8+" in path.read_text()
    with pytest.raises(OutputError):
        run("drill", "--name", "ann", "--export", path)


def test_the_first_releases_drills_are_set_and_exported(home, run, tmp_path):
    home.mkdir()
    old = Path(__file__).parents[1] / "library/fixtures/library-1.sqlite.gz"
    (home / "library.sqlite").write_bytes(gzip.decompress(old.read_bytes()))
    assert "In the game you played" in run("drill", "--games", 0, "--count", 2, typed="h\n?\n?\n")
    run("drill", "--games", 0, "--export", path := tmp_path / "drills.pgn")
    assert all(game.moves for game in [next(read_games(path)), *read_games(path)])
