"""`kibitz openings`, `repertoire` and `prepare`, and the cards that follow from them."""

import runpy
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

import chess
import pytest

from kibitz.errors import KibitzError
from kibitz.library import cards, people
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Filter
from kibitz.services.openings import practising
from kibitz.services.openings.basis import owner_of
from kibitz.services.openings.explorer import explore
from kibitz.services.openings.preparing import import_opponent
from kibitz.services.progress import Progress

WHITE, BLACK = ("--colour", "white"), ("--color", "Black")
LINES = "1. e4 e5 (1... a5 2. d4) 2. Nf3 {Attacks e5.} Nc6 3. Bc4 *"
SCHOLAR = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"


@pytest.fixture
def add(command, tmp_path):
    def run(pgn, *options, encoding="utf-8"):
        (path := tmp_path / "lines.pgn").write_text(pgn, encoding)
        return command("repertoire", "add", path, *(options or WHITE))

    return run


def deck(shop):
    with shop.library() as library:
        return cards.of(library, people.user(library).id, "repertoire")


def test_the_explorer_counts_as_python_chess_does(command, games_file, shop, board):
    games = [
        ("d4 Nf6 c4 e6 Nc3", "1-0"),
        ("c4 e6 d4 Nf6 Nf3", "0-1"),
        ("Nf3 Nf6 Ng1 Ng8 d4 Nf6 c4 e6 Nc3", "1/2-1/2"),
        ("d4 Nf6 c4 e6", "*"),
        ("e4 Nf6 e5 d5 exd6", "1-0"),
        ("e4 d5 e5 Nf6 exf6", "0-1"),  # the same squares, without the right to take en passant
    ]
    command("import", games_file(games), games_file(["d4 Nf6"], colour="Black"))
    expected = defaultdict(Counter)
    for moves, result in games:
        replay, seen = chess.Board(), set()
        for san in (*moves.split(), None):
            if replay.epd() not in seen:
                seen.add(replay.epd())
                expected[replay.epd()][san, result] += 1
            if san:
                replay.push_san(san)
    with shop.library() as library:
        wanted = Filter(person=people.find(library, "Ana").id, colour="white")
    for epd, counts in expected.items():
        found = explore(shop, chess.Board(epd), wanted)
        assert found.games == counts.total()
        assert {move.san: (move.wins, move.draws, move.losses) for move in found.moves} == {
            san: tuple(counts[san, result] for result in ("1-0", "1/2-1/2", "0-1")) for san, _ in counts if san
        }
    (shown,) = command("openings", "--name", "ana", *WHITE, "--moves", "1.d4 Nf6, 2.c4 e6", "--json")
    assert (shown["games"], [(move["san"], move["games"]) for move in shown["moves"]]) == (4, [("Nc3", 2), ("Nf3", 1)])
    assert 0 < shown["moves"][1]["peers"] < 1
    (black,) = command("openings", *BLACK, "--fen", board("d4").fen(), "--json")
    assert (black["name"], black["moves"][0]["losses"]) == ("Ana", 1)
    assert command("openings", *WHITE, "--since", "2020-01-05", "--json")[0]["games"] == 2
    assert command("openings", "--everyone", "--speed", "rapid", "--json")[0]["games"] == 0


def test_bad_questions_name_their_cause(command):
    with pytest.raises(KibitzError, match="Ke3"):
        command("openings", "--moves", "e4 e5 Ke3")
    with pytest.raises(KibitzError, match="white or black"):
        command("repertoire", "gaps", "--colour", "red")
    with pytest.raises(KibitzError, match="no repertoire for White"):
        command("repertoire", "gaps", *WHITE)


def test_a_repeated_blunder_is_a_leak_and_is_not_built_in(command, games_file):
    command("import", games_file([SCHOLAR] * 3 + ["e4 e5 Nf3 Nc6"] * 2 + ["d4 f5"], colour="Black"))
    (found,) = command("openings", *BLACK, "--leaks", "--json")
    assert [(leak["move"], leak["games"]) for leak in found["leaks"]] == [("3... Nf6", 3)]
    assert found["leaks"][0]["points"] > 1
    (built,) = command("repertoire", "build", *BLACK, "--json")
    assert built["moves"] == 6
    assert "3. Qh5 Nf6, which is a blunder" in built["warnings"][0]


def test_gaps_come_likeliest_first_and_depend_on_the_rating(command, add):
    add(LINES)
    weak, strong = (
        command("repertoire", "gaps", *WHITE, "--rating", rating, "--limit", 1000, "--json") for rating in (800, 2400)
    )
    shares = [gap["share"] for gap in weak]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=0.01)
    sicilian = [next(gap["share"] for gap in gaps if gap["moves"] == ["e4", "c5"]) for gaps in (weak, strong)]
    assert sicilian[0] < sicilian[1]
    assert "1 game in " in command("repertoire", "gaps", *WHITE)


def test_what_opponents_of_that_rating_really_played_makes_a_gap_likelier(command, add, games_file):
    def modern(rating):
        gaps = command("repertoire", "gaps", *WHITE, "--rating", rating, "--json")
        return next(gap["share"] for gap in gaps if gap["moves"] == ["e4", "g6"])

    add(LINES)
    before = modern(1500)
    command("import", games_file(["e4 g6"] * 25))
    assert before < 0.1 < 0.2 < modern(1500)
    assert modern(2000) < 0.1


def test_gaps_are_at_the_users_rating_whoever_fills_the_library(command, add, games_file, shop):
    with shop.library() as library:
        people.set_user(library, "Zoe", 950)
    command("import", games_file(["e4 e5"]))
    add(LINES)
    assert "At 950" in command("repertoire", "gaps", *WHITE)


@pytest.mark.parametrize("typed", ["Bo", "Bob"])
def test_an_opponents_games_make_nobody_the_owner_of_an_empty_library(shop, games_file, typed):
    with suppress(NotFoundError):
        import_opponent(shop, typed, [games_file(["e4 e5"] * 3, "Bo")], Progress())
    with shop.library() as library:
        assert people.find(library, "Bo").games == 3
        assert owner_of(library) is None
        user = people.set_user(library, "Ana")
        assert owner_of(library) == user


def test_a_file_in_another_encoding_is_exported_whole_and_nothing_is_overwritten(command, add, tmp_path):
    add("1. e4 {Żółw} e5 2. Nf3 (2. f4) *", *WHITE, "--encoding", "cp1250", encoding="cp1250")
    command("repertoire", "export", path := tmp_path / "out.pgn", *WHITE)
    assert "1. e4 { Żółw } 1... e5 2. Nf3 ( 2. f4 ) *" in path.read_text("utf-8")
    with pytest.raises(KibitzError, match="--force"):
        command("repertoire", "export", path, *WHITE)
    assert "2. Nf3 or 2. f4" in command("repertoire", "add", path, *WHITE)
    assert command("repertoire", "choose", *WHITE, "--moves", "e4 e5 f4", "--json")[0]["choices"] == 0
    assert command("repertoire", "remove", *WHITE, "--moves", "e4 e5", "--json")[0]["moves"] == 1


def test_lines_come_likeliest_first_with_known_moves_played_for_you(add, shop):
    add(LINES)
    line = practising.next_line(shop, "white").line
    assert [(step.san, bool(step.card)) for step in line.steps][::2] == [("e4", True), ("Nf3", True), ("Bc4", True)]
    assert all(practising.answer(shop, step.card, step.uci) for step in line.steps[::2])
    rehearsal = practising.next_line(shop, "white")
    assert (rehearsal.new, rehearsal.known) == (1, 3)
    assert [(step.san, bool(step.card)) for step in rehearsal.line.steps] == [
        ("e4", False),
        ("a5", False),
        ("d4", True),
    ]
    assert not practising.answer(shop, rehearsal.line.steps[-1].card, "g1f3")


def test_cards_keep_their_schedule_until_their_answer_changes(command, add, shop):
    add(LINES)
    for card in deck(shop):
        practising.answer(shop, card.id, card.answers[0])
    command("repertoire", "choose", *WHITE, "--moves", "e4 e5 Bc4")
    assert [(card.answers, card.due is None) for card in deck(shop)] == [
        (["e2e4"], False),
        (["f1c4"], True),
        (["d2d4"], False),
    ]


def test_a_forgotten_move_comes_due_at_the_import_and_only_once(command, add, games_file, shop):
    add(LINES)
    for card in deck(shop):
        practising.answer(shop, card.id, card.answers[0])
    assert "you left it in 1" in command("import", games_file(["e4 e5 Nf3 Nc6 Bb5 a6", "e4 c5 Nf3"]))
    rehearsal = practising.next_line(shop, "white")
    assert (rehearsal.due, [step.san for step in rehearsal.line.steps if step.card]) == (1, ["Bc4"])
    practising.answer(shop, rehearsal.line.steps[-1].card, "f1c4")
    checked = command("repertoire", "check", *WHITE, "--json")
    assert [(each["left_by"], each["played"]) for each in checked] == [("opponent", "1... c5"), ("you", "3. Bb5")]
    assert checked[1]["prepared"] == ["3. Bc4"]
    assert practising.next_line(shop, "white").due == 0


def test_a_briefing_meets_the_repertoire_and_leaves_the_user_who_they_are(command, add, games_file, shop):
    command("import", games_file(["e4 e5"] * 2))
    add("1. e4 e5 2. Bc4 Nc6 3. Qh5 *")
    theirs = games_file([("e4 c5", "0-1")] * 8 + [SCHOLAR] * 16, "Bo", "Black")
    (found,) = command("prepare", "bo", *BLACK, "--games", theirs, "--json")
    assert (found["games"], found["caution"]) == (24, None)
    first = found["plays"][0]["moves"][0]
    assert (first["move"], first["games"], first["score"]) == ("1... e5", 16, 0)
    assert found["mistakes"][0]["move"] == "3... Nf6"
    tonight = {each["kind"]: each for each in found["tonight"]}
    assert "4. Qxf7#" in tonight["mistake"]["why"]
    assert ["e4", "c5"] in [gap["moves"] for gap in found["gaps"]]
    with shop.library() as library:
        assert people.choose(library, None).name == "Ana"


def test_a_briefing_from_few_games_says_so(command, monkeypatch):
    with runpy.run_path(str(Path(__file__).parents[1] / "library/mock_sites.py"))["mock_sites"](3) as site:
        for name, value in site.variables.items():
            monkeypatch.setenv(name, value)
        shown = command("prepare", "me", *WHITE, "--lichess")
    assert "Only 3 games with White" in shown
    assert "First move: 1. e4" in shown
    assert "No games with Black" in command("prepare", "me", *BLACK)
