import io
import json

import chess.pgn
import pytest
from typer.testing import CliRunner

from kibitz.apps.cli.commands import review as command
from kibitz.errors import FormatError, OutputError

BLUNDER = '[White "A"]\n[Black "B"]\n\n1. e4 e5 2. Nf3 Qg5 3. Nxg5 *\n\n'
UNREADABLE = '[White "Broken"]\n\n1. e4 {keep me} e5 2. Ke3 *\n\n'


def run(*arguments, concurrency=1):
    words = [*map(str, arguments), "--nodes", "300000", "--concurrency", str(concurrency)]
    return CliRunner().invoke(command.app, words, catch_exceptions=False)


@pytest.fixture
def annotate(tmp_path):
    def write(text):
        (tmp_path / "in.pgn").write_text(text, "utf-8")
        assert run(tmp_path / "in.pgn", "--pgn", tmp_path / "out.pgn", "--force").exit_code == 0
        return (tmp_path / "out.pgn").read_text("utf-8")

    return write


def test_the_coachs_cases(annotate, annotate_case):
    once = annotate(annotate_case["input"])
    twice = annotate(once)
    assert twice == once
    assert {phrase: twice.count(phrase) for phrase in annotate_case["expected"]} == annotate_case["expected"]


def test_all_that_came_in_goes_out(annotate):
    mine = '[Annotator "Me"]\n\n1. e4 $1 {[%eval 9] my note} e5 2. Nf3 Qg5 $5 $18 {Blunder. Or not} '
    mine += "(2... d6 {solid}) *\n\n"
    written = annotate(annotate(UNREADABLE + mine + UNREADABLE))
    assert written.startswith(UNREADABLE)
    assert written.endswith(UNREADABLE)
    game = chess.pgn.read_game(io.StringIO(written.removeprefix(UNREADABLE)))
    first, *_, last = game.mainline()
    assert (game.headers["Annotator"], first.nags, last.nags) == ("Me", {1}, {5, 18})
    assert first.comments == ["[%eval 9] my note"]
    assert "solid" in last.parent.variations[1].comments
    assert (written.count("Blunder. Or not"), written.count("Blunder.")) == (1, 2)


def test_the_notes_of_the_first_version_are_replaced(annotate):
    note = "Mistake. This loses a pawn: 3.Nxg5 takes. a6 was best; 4% of players rated 1500 find it."
    written = annotate(f'[Annotator "Kibitz"]\n\n1. e4 e5 2. Nf3 Qg5 $2 {{mine}} {{{note}}} (2... a6 3. a3) 3. Nxg5 *')
    assert "Qg5 $4" in written
    assert "mine" in written
    assert not any(old in written for old in ("$2", "Mistake.", "a6 3. a3"))


def test_a_finished_game_is_on_disk_before_the_next_is_done(tmp_path, monkeypatch):
    (tmp_path / "in.pgn").write_text(BLUNDER * 2)
    seen = []
    monkeypatch.setattr(command, "_print", lambda *_: seen.append((tmp_path / "out.pgn").read_text("utf-8")))
    run(tmp_path / "in.pgn", "--pgn", tmp_path / "out.pgn")
    assert [text.count("Blunder.") for text in seen] == [1, 2]


def test_no_file_is_lost(tmp_path):
    games, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    games.write_text(UNREADABLE)
    out.write_text("precious")
    for arguments in (("--pgn", out), ("--html", out), ("--pgn", games, "--force")):
        with pytest.raises(OutputError):
            run(games, *arguments)
    with pytest.raises(FormatError, match="no good game"):
        run(games, "--pgn", out, "--force")
    assert (games.read_text(), out.read_text()) == (UNREADABLE, "precious")


def test_names_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "in.pgn").write_text(BLUNDER.replace('"A"', '"A\x1b]0;owned\x07"'))
    shown = run(tmp_path / "in.pgn", "--html", tmp_path / "out.html").output
    assert "\x1b]" not in shown
    assert "* 2...Qg5" in shown
    assert "Qg5" in (tmp_path / "out.html").read_text("utf-8")


def test_many_processes_give_the_same_reviews_in_the_same_order(tmp_path):
    (tmp_path / "in.pgn").write_text(f"{BLUNDER}1. d4 -- 2. c4 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n")
    alone, together = (run(tmp_path / "in.pgn", "--json", concurrency=count).stdout for count in (1, 2))
    assert alone == together
    first, with_pass, _ = map(json.loads, alone.splitlines())
    assert {"motif", "line", "squares", "text"} <= first["moves"][3]["reasons"][0].keys()
    assert with_pass["moves"][1]["judgement"] is None


def test_stored_games_are_reviewed_newest_first(kibitz, tmp_path):
    (tmp_path / "in.pgn").write_text("".join(f'[Date "{year}.01.01"]\n{BLUNDER}' for year in (2021, 2023, 2022)))
    assert kibitz("import", tmp_path / "in.pgn").returncode == 0
    shown = run("--library", "--name", "B", "--games", 2, "--json").stdout
    assert [json.loads(line)["tags"]["Date"][:4] for line in shown.splitlines()] == ["2023", "2022"]


@pytest.mark.parametrize("arguments", [(), ("games.pgn", "--library"), ("games.pgn", "--name", "A")])
def test_files_and_the_library_are_not_mixed(arguments):
    assert run(*arguments).exit_code == 2
