import gzip
import random
import sqlite3

import pytest

from kibitz.errors import FormatError
from kibitz.formats.puzzle_screen import vouched_for
from kibitz.formats.puzzles import COLUMNS, Row, checked, csv_lines, read_puzzles
from kibitz.library import people
from kibitz.library.errors import LibraryError
from kibitz.library.imported import ImportedPuzzles
from kibitz.practice import puzzles
from kibitz.services import puzzle_files
from kibitz.services.progress import Progress, StoppedError
from kibitz.services.puzzles import puzzle_card

HEADER = ",".join(COLUMNS)
ROWS = [
    "a1,6k1/1p3ppp/8/8/8/8/5PPP/4R1K1 b - - 0 1,b7b6 e1e8,1650,80,90,12,backRankMate mate,https://example.org/a#1,",
    "b2,3rk3/pp3ppp/8/3N4/8/8/PP3PPP/3RK3 b - - 0 29,d8a8 d5c7 e8e7 c7a8,905,80,90,12,advantage fork,,",
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
SAVED = {
    "semicolons": CLEAN.replace(",", ";").encode(),
    "separator line": b"sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()).encode(),
    "title and empty rows": f"My puzzles,,,\n,,,\n{HEADER}\n\n{ROWS[0]}\n,,,,,,,,,\n{ROWS[1]}".encode(),
    "no header": "\n".join(ROWS).encode(),
    "other headings": CLEAN.replace("PuzzleId,FEN,Moves", "Puzzle ID, fen, MOVES").encode(),
    "formatted numbers": CLEAN.replace("1650", '"1,650"').replace("905", "905.0").encode(),
    "scientific": CLEAN.replace("1650", "1.65E+03").encode(),
    "other order": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()).encode(),
    "old line ends": CLEAN.replace("\n", "\r").encode(),
    "packed": gzip.compress(CLEAN.encode()),
}


def imported(shop, text, name="file.csv"):
    warnings = []
    tally = puzzle_files.import_puzzles(shop, text.encode(), name, Progress(warn=warnings.append))
    return tally, warnings, [checked(row) for row in puzzle_files.stored_rows(shop, "imported")]


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_a_spreadsheet_saves_it_reads_the_same(form):
    first, second = read = list(read_puzzles(SAVED[form], pytest.fail))
    assert read == list(read_puzzles(CLEAN.encode(), pytest.fail))
    assert (first.id, first.rating, second.rating, second.themes) == ("a1", 1650, 905, ("advantage", "fork"))


def test_a_damaged_row_is_named_and_passed_over(shop):
    faults = [("e1e8", "e1d8"), ("6k1", "8"), ("1650", "hard"), (" 0 1,", ' 0 1,"'), (ROWS[0][30:], "")]
    damaged = [ROWS[0].replace(*fault) for fault in faults]
    tally, warnings, kept = imported(shop, "\n".join([HEADER, ROWS[0], *damaged, ROWS[1], ROWS[1]]))
    assert (tally.added, tally.known, tally.damaged, [each.id for each in kept]) == (2, 1, 5, ["a1", "b2"])
    assert [each.split(":")[0] for each in sorted(warnings)] == [f"file.csv, line {line}" for line in range(3, 8)]
    assert "e1d8 is not a legal move" in min(warnings)
    with pytest.raises(FormatError, match="no columns named FEN and Moves"):
        imported(shop, "name,score\nAnn,3\n")


def test_the_kernel_vouches_only_for_what_python_chess_accepts():
    dice, rows = random.Random(0), []
    for row in puzzles.shipped()[:200] * 15:
        field = dice.choice(["fen", "moves"])
        text, letter = getattr(row, field), dice.choice([*"12345678abcdefghkKqQpPw/ -,é", ""])
        at = dice.randrange(len(text))
        rows.append(row._replace(**{field: text[:at] + letter + text[at + dice.randrange(2) :]}))
    sound = [row for row, is_sound in zip(rows, vouched_for(rows), strict=True) if is_sound]
    assert 100 < len(list(map(checked, sound))) < 1000
    special = Row(0, "", "r3k2r/1P6/8/8/3p4/8/4P3/R3K2R w KQkq - 0 1", "e2e4 d4e3 e1g1 h8h7 b7a8n", 1, "", "")
    assert vouched_for([special, special._replace(moves="e2e4 d4e3 e1g1 e8g8")]).tolist() == [True, False]


def test_an_import_that_is_stopped_goes_on_where_it_was(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(puzzle_files, "BATCH", 40)
    (path := tmp_path / "many.csv").write_text("".join(csv_lines(puzzles.shipped()[:100])))

    def stop(*_):
        raise StoppedError

    with pytest.raises(StoppedError):
        puzzle_files.import_puzzles(shop, path, path.name, Progress(stop))
    tally = puzzle_files.import_puzzles(shop, path, path.name, Progress())
    assert (tally.added, tally.known, tally.total) == (60, 0, 100)
    assert puzzle_files.import_puzzles(shop, path, path.name, Progress()).known == 100


def test_imported_puzzles_are_set_by_motif_and_stay_out_of_the_library(shop, library, home):
    imported(shop, CLEAN)
    assert not library.database.execute("SELECT * FROM cards").fetchall()
    person = people.ensure_user(library).id
    chosen = [puzzle_card(library, person, topic, "imported") for topic in ("fork", "back rank", "pin")]
    assert [card and card.source["id"] for card in chosen] == ["b2", "a1", None]
    (home / "puzzles.sqlite").unlink()
    sqlite3.connect(home / "puzzles.sqlite").execute("CREATE TABLE other (thing)").connection.close()
    with pytest.raises(LibraryError, match="import again"):
        ImportedPuzzles(home)


def test_pgn_and_epd_collections_are_rated_and_answered(shop):
    pgn = """[FEN "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 30"]\n\n{Look closely.} 30. Nc7+ Kd7 31. Nxa8 Kc8 *

[FEN "6k1/1p3ppp/8/8/8/8/5PPP/4R1K1 b - - 0 1"]\n\n1... b6 2. Re8# 1-0\n\n[White "A whole game"]\n\n1. e4 e5 *"""
    _, warnings, (fork, mate) = imported(shop, pgn, "book.PGN")
    assert (len(fork.line), fork.note, "fork" in fork.themes, fork.rating > 0) == (3, "Look closely.", True, True)
    assert ([move.uci() for move in mate.line], mate.board.peek().uci()) == (["e1e8"], "b7b6")
    assert "game 3 has no position" in warnings[0]
    epd = '7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id "one";\n7k/8/6K1/8/8/8/8/1R6 w - - dm 1;\n'
    *_, given, found = imported(shop, epd, "mates.epd")[2]
    assert (given.id, given.line[0].uci(), found.line[0].uci()) == ("one", "a1a8", "b1b8")


@pytest.mark.parametrize("name", ["out.csv", "out.pgn"])
def test_an_export_reads_back_and_holds_no_formula(run, shop, tmp_path, name):
    *_, before = imported(shop, CLEAN.replace("a1,", "=1+1,"))
    run("puzzles", "export", path := tmp_path / name, "--source", "imported")
    assert "\n=" not in path.read_text()
    after = puzzle_files.puzzles_in(shop, path, name, pytest.fail, puzzle_files.DETECTED)
    facts = [
        [(each.id, each.board.epd(), each.line, each.rating, each.themes) for each in one] for one in (before, after)
    ]
    assert facts[0] == facts[1]
