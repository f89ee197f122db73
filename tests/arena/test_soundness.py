"""A result is never surer than its games, nor that of other players."""

import io
import json
import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import chess.pgn
import pytest

from kibitz.apps.cli.main import main
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
from kibitz.parallel import Journal, JournalError, Workers, workers

RELEASED = Path(__file__).parents[1] / "released"
SHORT = "--nodes", 1, "--max-moves", 6


@pytest.fixture
def run(monkeypatch, capfd):
    """A command in this process, workers and all. Returns its lines of JSON, or else its error."""

    @contextmanager
    def inline(*_):
        with Workers(0) as pool:
            yield pool.executor

    monkeypatch.setattr(workers, "processes", inline)

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["kibitz", *map(str, words), "--json"])
        with pytest.raises(SystemExit) as exit:
            main()
        out, err = capfd.readouterr()
        return err if exit.value.code else [json.loads(line) for line in out.splitlines()]

    return call


def openings_in(pgn, plies):
    file = io.StringIO(pgn.read_text("utf-8"))
    return [tuple(game.mainline_moves())[:plies] for game in iter(lambda: chess.pgn.read_game(file), None)]


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_games_start_from_varied_openings(run, tmp_path, command):
    run(command, "classical", "classical", "--nodes", 20, "--max-moves", 9, "--games", 20, "--pgn", tmp_path / "g.pgn")
    games = openings_in(tmp_path / "g.pgn", 18)
    assert (len(games), len(set(games))) == (20, 10)


def test_repeats_do_not_narrow_an_interval(run, tmp_path):
    players = "classical,nodes=300", "classical,nodes=20", "--openings", "startpos", "--max-moves", 40
    (two,), (many,) = (run("match", *players, "--games", games) for games in (2, 12))
    assert (many["games"], many["repeats"], sum(many["pentanomial"])) == (12, 10, 6)
    assert [many[key] for key in ("low", "high", "los")] == [two[key] for key in ("low", "high", "los")]
    few, more = (run("tournament", *players, "--games", games, "--pgn", tmp_path / "g.pgn") for games in (2, 12))
    rated = run("tournament", "--rate", tmp_path / "g.pgn")
    assert (more[0]["games"], more[0]["error"], rated[0]["error"]) == (12, *[pytest.approx(few[0]["error"])] * 2)


def test_a_sequential_test_is_not_decided_by_repeats(run, tmp_path):
    (book := tmp_path / "book.epd").write_text("6k1/8/6K1/8/8/8/8/R7 w - -\n")
    (summary,) = run("match", "classical,depth=3", "classical,depth=2", "--openings", book, "--sprt", "0,100")
    assert (summary["sprt"]["verdict"], summary["games"] - summary["repeats"]) == (None, 2)


def test_a_journal_knows_a_net_by_its_content(run, tmp_path):
    net, pgn = Path(shutil.copy(RELEASED / "classical.safetensors", tmp_path)), tmp_path / "games.pgn"
    match = "match", f"classical,EvalFile={net}", "random", *SHORT, "--pgn", pgn, "--games"
    run(*match, 4)
    net.touch()
    assert run(*match, 2)[0]["games"] == 4
    before, (tensors, notes) = pgn.read_bytes(), load_weights(net, "classical", 1)
    save_weights(net, "classical", 1, {name: -each for name, each in tensors.items()}, notes)
    assert "classical.safetensors has changed" in run(*match, 2)
    assert pgn.read_bytes() == before
    assert run(*match, 2, "--force")[0]["games"] == len(openings_in(pgn, 0)) == 2


def test_a_player_names_its_program_and_its_nets(tmp_path):
    from kibitz.players.registry import files_of

    (net := tmp_path / "a net").touch()
    assert files_of("engine") == [SHIPPED / "nnue.safetensors"]
    for setting in (f"option.EvalFile={net}", f'Args=--threads 2 "--weights={net}"'):
        assert files_of(f"uci:{sys.executable},{setting}") == [Path(sys.executable), net]


def test_force_mends_a_changed_file_from_its_journal(run, tmp_path):
    match = "match", "random", "random", *SHORT, "--games", 4, "--pgn", (pgn := tmp_path / "games.pgn")
    run(*match)
    played = pgn.read_text()
    pgn.write_text("1. e4 *")
    assert "--force" in run(*match)
    assert pgn.read_text() == "1. e4 *"
    run(*match, "--force")
    assert pgn.read_text() == played


def test_games_pass_through_a_pipe(run):
    read, write = os.pipe()
    run("match", "random", "random", *SHORT, "--games", 2, "--pgn", f"/dev/fd/{write}")
    os.close(write)
    with os.fdopen(read) as pipe:
        assert pipe.read().count("[Event ") == 2


@pytest.mark.parametrize(("name", "first"), [("match.pgn", "random"), ("classical.pgn", "classical,nodes=200")])
def test_a_match_of_the_first_release_goes_on(run, tmp_path, name, first):
    for file in RELEASED.glob(f"{name}*"):
        shutil.copy(file, tmp_path)
    for games in (6, 8):
        assert run("match", first, "random", *SHORT, "--games", games, "--pgn", tmp_path / name)[0]["games"] == games
    assert (tmp_path / name).read_bytes().startswith((RELEASED / name).read_bytes())


def test_a_journal_of_the_first_release_refuses_a_net_that_is_newer(tmp_path):
    path = Path(shutil.copy(RELEASED / "match.pgn.journal", tmp_path))
    with Journal(path, None) as journal:
        settings = journal.settings
    (net := tmp_path / "net").touch()
    os.utime(path, (0, 0))
    with pytest.raises(JournalError, match="net has changed"):
        Journal(path, settings, [net])
