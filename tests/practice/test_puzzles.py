import json
import random
from collections import Counter

import chess
import numpy as np
import pytest

from kibitz.errors import KibitzError
from kibitz.formats.puzzle_screen import vouched_for
from kibitz.formats.puzzles import Puzzle, checked, csv_lines, read_puzzles
from kibitz.library import cards, people
from kibitz.library.imported import INDEXED
from kibitz.practice import mining, puzzles, skill, topics
from kibitz.practice.difficulty import rate
from kibitz.practice.oracle import Oracle
from kibitz.services import puzzles as service
from kibitz.services import solving
from kibitz.services.progress import Progress
from kibitz.services.solving import Try
from kibitz.training.puzzles import calibration

FORK = "4k3/pp3ppp/q7/3N4/8/8/PP3PPP/3R2K1 w - - 0 30"
BLUNDERED = """[White "Ann"]\n[Black "Bob"]\n[FEN "4k3/pp3ppp/7q/3N4/8/8/PP3PPP/3R2K1 b - - 0 29"]

29... Qa6 30. Ne3 Ke7 *"""


def card_for(library, fen, sans, themes=()):
    board = chess.Board(fen)
    line = tuple(board.push_san(san) for san in sans.split())
    card = puzzles.new_card(Puzzle("x", chess.Board(fen), line, 1200, themes), "imported")
    return cards.put(library, people.ensure_user(library).id, [card])[0]


def test_the_shipped_puzzles_are_legal_and_cover_ratings_and_motifs():
    rows = puzzles.shipped()
    assert len({row.id for row in rows}) == len(rows) >= 5000
    assert puzzles.SHIPPED_FILE.stat().st_size < 1_000_000
    assert vouched_for(rows).all()
    bands = Counter(row.rating // 200 * 200 for row in rows)
    assert min(bands[band] for band in range(600, 2400, 200)) >= 150
    motifs = Counter(topic for row in rows for topic in topics.topics_of(row.themes.split()))
    assert sum(count >= 100 for count in motifs.values()) >= 10
    assert motifs[topics.DEFENCE] > 0 < motifs[topics.TEMPTATION]
    assert set(topics.THEMES.values()) == set(INDEXED)


def test_the_shipped_ratings_are_those_of_the_shipped_model(shop):
    """If not, run `kibitz train puzzle-rating` and `kibitz train puzzle-labels` again."""
    sample = [checked(row) for row in random.Random(0).sample(puzzles.shipped(), 20)]
    with shop.model() as model:
        assert np.median([abs(rate(model, each.board, each.line) - each.rating) for each in sample]) < 25


def test_the_miner_wants_one_best_move_and_a_gain(shop):
    with shop.engine() as engine:
        oracle = Oracle(engine)
        line = mining.attack(oracle, chess.Board(FORK), 30_000).line
        assert [line[0].uci(), line[-1].uci()] == ["d5c7", "c7a6"]
        assert mining.attack(oracle, chess.Board(), 5000) is None
        assert mining.attack(oracle, chess.Board("4k3/pp6/8/8/8/8/PP6/RN2K3 w - - 0 1"), 5000) is None  # all wins


def test_a_quiet_sacrifice_is_rated_above_a_mate_in_one(run, tmp_path):
    (path := tmp_path / "two.csv").write_text(
        "PuzzleId,FEN,Moves,Rating,Themes\n"
        "easy,6k1/1p3ppp/8/8/8/8/5PPP/4R1K1 b - - 0 1,b7b6 e1e8,2900,fork\n"
        "hard,kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1,0000 a1a6 b7a6 b6b7,500,\n"
    )
    easy, hard = map(json.loads, run("puzzles", "rate", path).splitlines())
    assert (easy["id"], hard["id"]) == ("easy", "hard")
    assert easy["rating"] < 900 < 1300 < hard["rating"]
    assert "back rank" in easy["motifs"]


def test_any_mate_counts_but_a_mere_win_does_not(shop, library):
    card = card_for(library, "7k/8/5K2/8/8/8/8/R7 w - - 0 1", "Kg6 Kg8 Ra8#")
    other = solving.answer(shop, card, Try(0), "f6f7")
    assert (other.is_right, other.reply, other.solution) == (True, "h8h7", None)
    assert solving.hints(shop, card, ["f6f7", "h8h7"])[-1].move == "a1h1"
    assert solving.answer(shop, card, Try(0, ["f6f7", "h8h7"]), "a1h1").recorded.solved
    card = card_for(library, "6k1/1p3ppp/8/7n/8/7P/4BPP1/3R2K1 w - - 0 1", "Rd8#")
    assert "does not force mate" in solving.answer(shop, card, Try(0), "e2h5").why.text


@pytest.mark.parametrize("topic", [topics.DEFENCE, topics.TEMPTATION])
def test_a_defence_is_asked_for_and_explained(shop, library, topic):
    card = service.puzzle_card(library, people.ensure_user(library).id, topic, None, random.Random(1))
    assert "Take care" in solving.task_of(library, card).question
    assert solving.answer(shop, card.id, Try(0), card.answers[0]).solution.motifs == [topics.title(topic)]


def test_only_a_first_attempt_is_rated_and_only_a_miss_comes_back(shop, library):
    missed, known = card_for(library, FORK, "Nc7+ Ke7 Nxa6"), card_for(library, "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "Ra8#")
    first, again = (solving.give_up(shop, missed, Try(count)).recorded for count in range(2))
    solved = solving.answer(shop, known, Try(0), "a1a8").recorded
    assert (first.change < 0, again.change, solved.change > 0) == (True, None, True)
    assert (first.due is not None, solved.due) == (True, None)
    assert service.standing(library, people.ensure_user(library).id).skill.rating == solved.rating


def test_a_simulated_solver_is_rated_within_100_points_in_40_puzzles():
    """Forty wins and losses leave a deviation of 55 points at best, so about one solver in ten is further off."""
    dice, errors = random.Random(0), []
    for strength in [*range(800, 2300, 100)] * 4:
        results = []
        for _ in range(40):
            against = round(dice.gauss(skill.overall(results, None).rating - puzzles.EASIER, puzzles.SCATTER))
            results.append(skill.Result(against, dice.random() < 1 / (1 + 10 ** ((against - strength) / 400))))
        errors.append(abs(skill.overall(results, None).rating - strength))
    assert np.mean(np.array(errors) <= 100) > 0.8


def test_a_motif_has_its_own_rating():
    results = [skill.Result(1500, index % 2, ("pin" if index % 2 else "fork",)) for index in range(20)]
    general = skill.overall(results, None)
    fork, pin, skewer = (skill.by_topic(results, topic, general).rating for topic in ("fork", "pin", "skewer"))
    assert fork + 100 < skewer == general.rating < pin - 100


def test_puzzles_fit_the_rating_never_repeat_and_lean_to_what_the_games_miss(shop, library, reviewed):
    person, dice, chosen = people.set_user(library, "Ann", 1100).id, random.Random(0), []
    reviewed(BLUNDERED)
    assert list(service.weak_topics(library, person)) == ["fork"]
    for _ in range(40):
        chosen.append(card := service.puzzle_card(library, person, None, None, dice))
        cards.reschedule(library, card.id, 1, None)
    assert len({card.id for card in chosen}) == 40
    assert 950 < np.mean([card.source["rating"] for card in chosen]) < 1150
    assert sum("fork" in card.source["themes"] for card in chosen) >= 18
    assert service.next_puzzle(library, "mate allowed").task.question.endswith("mate.")
    assert service.next_puzzle(library) == service.next_puzzle(library)
    with pytest.raises(KibitzError, match="no puzzles on 'outpost'"):
        service.next_puzzle(library, "outpost")


def test_own_games_are_mined_once_and_exported(shop, library, run, tmp_path):
    run("import", "-", typed=BLUNDERED)
    assert json.loads(run("puzzles", "mine", "--name", "Bob", "--json")) == {"games": 1, "puzzles": 1}
    assert service.mine_library(shop, "Ann", 5, Progress()).games == 0
    assert service.next_puzzle(library, "fork", "own").task.last_move == "h6a6"
    run("puzzles", "export", path := tmp_path / "own.csv", "--source", "own")
    (puzzle,) = read_puzzles(path, pytest.fail)
    assert (puzzle.line[0].uci(), "fork" in puzzle.themes) == ("d5c7", True)


def test_the_recipes_run_and_resume(run, tmp_path):
    words = (
        "train",
        "puzzles",
        tmp_path / "journal",
        "--games",
        2,
        "--beginners",
        1,
        "--nodes",
        3000,
        "--force",
        "--out",
    )
    run(*words, tmp_path / "one.csv.gz")
    run(*words, tmp_path / "two.csv")
    one, two = (list(read_puzzles(tmp_path / name, pytest.fail)) for name in ("one.csv.gz", "two.csv"))
    run("train", "puzzle-labels", tmp_path / "two.csv", "--out", tmp_path / "three.csv")
    assert one == two == list(read_puzzles(tmp_path / "three.csv", pytest.fail)) != []
    (rated := tmp_path / "rated.csv").write_text("".join(csv_lines(puzzles.shipped()[:100])))
    tested, _ = map(json.loads, run("train", "puzzle-rating", rated, "--out", tmp_path / "fit", "--json").splitlines())
    assert tested["puzzles"] == sum(calibration.is_held_out(row.id) for row in puzzles.shipped()[:100])
    assert tested["correlation"] > 0.7
