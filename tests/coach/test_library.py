import datetime
import sqlite3
from contextlib import closing

import chess
import pytest

from kibitz.coach import drills, schema
from kibitz.coach.library import Imported, Library
from kibitz.coach.report import TOO_FEW, make_report, review_missing
from kibitz.coach.review import Reviewer
from kibitz.formats.pgn.reading import read_games

NAME = "O'Neil\"); DROP TABLE games; --%"
MATED = r"""[White "Rival"]
[Black "O'Neil\"); DROP TABLE games; --%"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"""


@pytest.fixture
def library():
    with Library() as made:
        yield made


@pytest.fixture(scope="module")
def reviewer():
    with closing(Reviewer(500_000)) as made:
        yield made


def add(library, text):
    library.add_all(read_games(text.encode()), tally := Imported())
    return tally.added, tally.known


def test_a_game_is_kept_once_however_it_is_written(library):
    assert add(library, MATED) == (1, 0)
    assert add(library, MATED.replace("Rival", "RIVAL").replace("e5", "e5 {[%clk 0:01:00]}")) == (0, 1)
    assert add(library, '[Date "2024.05.06"]\n' + MATED) == (1, 0)


def test_search_export_and_delete(library, rated_games):
    add(library, rated_games(3) + MATED)
    (row,) = library.search("o'neil bishop's")
    assert (row["black"], library.count("%"), library.count("_")) == (NAME, 1, 0)
    assert add(library, "".join(library.export())) == (0, 4)
    library.delete(row["id"])
    assert library.count() == 3


def test_a_kill_during_import_or_review_loses_nothing(kibitz, library, tmp_path, rated_games, wait_until):
    path, game = tmp_path / "games.pgn", rated_games(1, 6)
    path.write_text("".join(game.replace('[Round "0"]', f'[Round "{number}"]') for number in range(8001)))
    with kibitz.start("import", path) as process:
        wait_until(library.count)
        process.kill()
    kept = library.count()
    assert kibitz.json("import", path) == [{"added": 8001 - kept, "known": kept, "total": 8001}]
    assert kept < 8001

    def reviews():
        return library.database.execute("SELECT count(*) FROM reviews").fetchone()[0]

    with kibitz.start("report", "--games", 500) as process:
        wait_until(reviews)
        process.kill()
    assert kibitz.json("report", "--games", 0)[0]["games"] == reviews() > 0


def test_migrations_keep_the_games_and_a_later_schema_is_refused(library, monkeypatch):
    add(library, MATED)
    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "ALTER TABLE games ADD extra; bad statement"])
        with pytest.raises(schema.LibraryError):
            Library()
        schema.MIGRATIONS[-1] = "ALTER TABLE games ADD extra"  # which fails unless the first try was undone
        with Library() as migrated:
            assert migrated.count() == 1
    with pytest.raises(schema.LibraryError, match="newer Kibitz"):
        Library()


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE things (name)")
    with pytest.raises(schema.LibraryError, match="not a Kibitz library"):
        Library(tmp_path / "other")


def test_a_review_is_made_once_and_few_games_give_no_verdict(library, reviewer):
    add(library, MATED)
    rows = library.games_of(NAME)
    review_missing(library, rows, reviewer, lambda _: None)
    review_missing(library, rows, None, lambda _: None)
    report = make_report(library, NAME)
    assert (report.overall.mistakes, report.overall.verdict, report.motifs[0].name) == (1, TOO_FEW, "mate allowed")


def test_any_good_move_solves_a_drill_and_it_comes_back_later(library, reviewer):
    add(library, MATED)
    review_missing(library, library.games_of(NAME), reviewer, lambda _: None)
    drill, now = drills.next_drill(library, NAME), datetime.datetime.now(datetime.UTC)
    answers = [drills.answer(library, reviewer, drill, drill.board.parse_san(san), now) for san in ("a6", "g6", "Qe7")]
    assert [each.solved for each in answers] == [False, True, True]
    assert "mate" in answers[0].reason
    assert now < answers[0].due < answers[2].due
    assert drills.next_drill(library, NAME, now) is None
    assert drills.next_drill(library, NAME, answers[2].due).number == drill.number
    (exported,) = read_games("".join(drills.export_drills(library, NAME, 9)).encode())
    assert (exported.start().turn, exported.tags["Black"]) == (chess.BLACK, NAME)


def test_the_commands(kibitz, tmp_path):
    assert "import some" in kibitz.error("report")
    kibitz("import", "-", input=MATED)
    done = kibitz("drill", "--name", NAME.lower(), input="Ke3\ng6\n")
    assert "not a legal move" in done.stdout
    assert "1 of 1 solved" in done.stdout
    assert "mate allowed" in kibitz("report", "--name", NAME, "--plot", tmp_path / "report.png").stdout
    assert (tmp_path / "report.png").stat().st_size
    assert kibitz.json("library", "rival")[0]["reviewed"]
