import json

import chess
import pytest

from kibitz.errors import FormatError, KibitzError
from kibitz.library import cards, people
from kibitz.library import sets as stored
from kibitz.services import sets, solving
from kibitz.services.progress import Progress

NAME = 'Week <b>1</b>: "Réti"'
FORK, MATE = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 30", "7k/8/6K1/8/8/8/8/R7 w - - 0 1"


def test_a_set_goes_to_a_pupil_and_the_results_come_back(run, tmp_path, home, monkeypatch):
    run("sets", "add", NAME, FORK, "--answer", "30. Nc7+ Kd7 31.Nxa8", "--note", "<script>Two at once</script>")
    assert "2 positions" in run("sets", "add", NAME.upper(), MATE)
    run("sets", "export", NAME, pgn := tmp_path / "week.pgn")
    run("sets", "export", NAME, sheet := tmp_path / "week.html")
    page = sheet.read_text("utf-8")
    assert (page.count("<svg"), "<script" in page, "<b>" in page) == (2, False, False)
    assert page.index("Two at once") < page.index("Answers") < page.index("1. Ra8#")

    monkeypatch.setenv("KIBITZ_HOME", str(tmp_path / "pupil"))
    assert NAME in run("sets", "import", pgn)
    assert "Two at once" in run("sets", "solve", NAME, typed="Ne3\nRa8\n")
    run("sets", "results", NAME, results := tmp_path / "results.json")

    monkeypatch.setenv("KIBITZ_HOME", str(home))
    with pytest.raises(KibitzError, match="give the pupil's name"):
        run("sets", "open", results)
    assert "Added 2 of Zoë's" in run("sets", "open", results, "--pupil", "Zoë")
    assert "Added 0" in run("sets", "open", results, "--pupil", "zoë")
    (marks,) = json.loads(run("sets", "show", NAME, "--json"))["results"]
    assert (marks["name"], [(each["solved"], each["move"]) for each in marks["marks"]]) == (
        "Zoë",
        [(False, "Ne3"), (True, None)],
    )


def test_cards_follow_their_set(shop, library):
    made = sets.add_position(shop, "Mine", chess.Board(MATE), ["a1a8"], "")
    task = sets.next_in_set(library, made.id).task
    (item,) = stored.items(library, made.id)
    sets.set_note(library, item.id, "Easy")
    sets.rename(library, made.id, "Ours")
    now = solving.task_of(library, cards.get(library, task.card))
    assert (now.note, now.title) == ("Easy", "Ours")
    stored.remove(library, item.id)
    assert cards.of(library, people.ensure_user(library).id) == []


def test_a_chess960_answer_survives_the_trip(shop, library):
    board = chess.Board("6k1/8/8/8/8/8/8/RK6 w A - 0 1", chess960=True)
    pgn = "".join(sets.as_pgn(library, sets.add_position(shop, "Castle", board, ["b1a1"], "").id))
    task = sets.next_in_set(library, sets.import_set(shop, pgn.encode(), "x.pgn", Progress(), "Copy").id).task
    assert solving.answer(shop, task.card, solving.Try(0), "b1a1").solution.line == ["O-O-O"]


@pytest.mark.parametrize("text", ["", "1. e4 *", "[]", '{"set": "a", "pupil": "b", "attempts": [{"fen": 1}]}'])
def test_another_file_is_not_taken_for_results(library, text):
    with pytest.raises(FormatError, match="not a file of results"):
        sets.open_results(library, text.encode(), "x.json")
    assert people.search(library) == []
