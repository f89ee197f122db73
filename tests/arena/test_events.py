import json
import shlex
import signal
import socket
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import chess
import chess.pgn
import pytest

from kibitz.arena.adjudication import Adjudication
from kibitz.arena.endings import by_rules
from kibitz.arena.entrants import Pace, enter
from kibitz.arena.event import Event, play_event
from kibitz.arena.game import Rules
from kibitz.arena.starts import Start
from kibitz.formats.time_control import TimeControl
from kibitz.parallel import Workers

MOCK = Path(__file__).parents[1] / "players" / "mock_engine.py"
RANDOM_MATCH = "match", "random", "random", "--nodes", 1, "--max-moves", 60, "--games", 120, "--json", "--pgn"


def games_in(path):
    with path.open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games


def recount(games, first):
    wins = {"1-0": "White", "0-1": "Black"}
    winners = [game.headers[wins[result]] if (result := game.headers["Result"]) in wins else None for game in games]
    counts = Counter("draws" if name is None else "wins" if name == first else "losses" for name in winners)
    return {name: counts[name] for name in ("wins", "draws", "losses")}


def assert_each_game_once(path, summary):
    games = games_in(path)
    assert sorted(game.headers["Round"] for game in games) == sorted(f"{n + 1}.{m}" for n in range(60) for m in (1, 2))
    assert recount(games, summary["first"]).items() <= summary.items()


def play(specs, pace, games=1, **options):
    outcomes = []
    with Workers(0) as workers:
        event = Event([tuple(enter(specs, pace))], **options)
        play_event(event, games, workers, None, lambda _, outcome: outcomes.append(outcome))
    return outcomes


def test_the_summary_equals_a_recount_of_the_pgn(kibitz, tmp_path):
    openings, pgn = tmp_path / "openings.pgn", tmp_path / "games.pgn"
    openings.write_text("1. e4 c5 *\n\n1. d4 f5 *\n")
    specs = 'engine,nodes=300,tc=40/900+1,name=A "b" \\', "random"
    (summary,) = kibitz.json("match", *specs, "--tc", "600+1", "--games", 8, "--openings", openings, "--pgn", pgn)
    games = games_in(pgn)
    assert recount(games, summary["first"]) == {name: summary[name] for name in ("wins", "draws", "losses")}
    assert summary["wins"] > 5
    starts = Counter((game.headers["Opening"].split()[0], game.headers["White"] == "random") for game in games)
    assert starts == {(name, colour): 2 for name in ("Sicilian", "Dutch") for colour in chess.COLORS}
    for game in games:
        assert by_rules(game.end().board()).result == game.headers["Result"]
        assert game.end().clock() > 500
        assert game.end().eval() or game.end().parent.eval()


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_match_that_is_killed_resumes(kibitz, tmp_path, wait_until, blow):
    pgn = tmp_path / "games.pgn"
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore Ctrl-C
    with kibitz.start(*RANDOM_MATCH, pgn, "--concurrency", 2, preexec_fn=heed) as process:
        wait_until(lambda: pgn.exists() and pgn.stat().st_size > 5000)
        process.send_signal(blow)
    before = pgn.read_bytes()[:-100]
    pgn.write_bytes(before)  # as if the last write had been cut short
    assert before.count(b"[Event") < 120
    assert_each_game_once(pgn, json.loads(kibitz(*RANDOM_MATCH, pgn).stdout))
    assert pgn.read_bytes().startswith(before)
    assert "another run" in kibitz.error(*RANDOM_MATCH, pgn, "--seed", 2)


def test_someone_elses_file_is_left_alone(kibitz, tmp_path):
    (pgn := tmp_path / "mine.pgn").write_text("1. e4 *")
    assert "exists" in kibitz.error(*RANDOM_MATCH, pgn)
    assert pgn.read_text() == "1. e4 *"


def test_a_cluster_that_loses_a_worker(kibitz, tmp_path, wait_until):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, pgn = f"tcp://127.0.0.1:{port}", tmp_path / "games.pgn"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    commands = [("scheduler", "--port", str(port)), *[("worker", address, "--nthreads", "1", "--no-nanny")] * 2]
    processes = [subprocess.Popen([sys.executable, "-m", "dask", *each, *local], cwd=tmp_path) for each in commands]
    try:
        from distributed import Client

        with Client(address, timeout=120) as client:
            client.wait_for_workers(2)
        with kibitz.start(*RANDOM_MATCH, pgn, "--cluster", address, stdout=subprocess.PIPE) as match:
            wait_until(lambda: pgn.exists() and pgn.stat().st_size > 5000)
            processes[1].kill()
            assert pgn.read_bytes().count(b"[Event") < 120
            assert_each_game_once(pgn, json.loads(match.stdout.read()))
        kibitz("train", "nnue", tmp_path, "--positions", 1, "--nodes", 20, "--epochs", 0, "--cluster", address)
        assert next(tmp_path.glob("*.selfplay")).stat().st_size > 300_000
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    ("behaviour", "cause"), [("crash", "crash"), ("hang", "hang"), ("flood", "flood"), ("plays-e2e5", "illegal move")]
)
def test_a_faulty_engine_forfeits_and_is_restarted(tmp_path, behaviour, cause):
    (script := tmp_path / "engine").write_text(
        f"#!/bin/sh\nexec {shlex.join([sys.executable, str(MOCK), str(tmp_path / 'log'), behaviour])}\n"
    )
    script.chmod(0o755)
    first, _, third = play([f"uci:{script}", "random"], Pace(movetime=10), 3)
    assert (first.points, first.cause) == (0, cause)
    assert first.reason in first.pgn
    assert "1. e4" in third.pgn


@pytest.mark.parametrize(
    ("fen", "points"), [("7k/8/8/8/8/8/8/KQ6 w - - 0 1", 0.5), ("7k/7p/8/8/8/8/8/KQ6 w - - 0 1", 0)]
)
def test_a_flag_loses_only_to_material_that_can_mate(fen, points):
    (outcome,) = play(["random", "random"], Pace(TimeControl(1e-9)), starts=[Start(fen)])
    assert (outcome.cause, outcome.points) == ("time", points)


def test_adjudication_by_score_and_by_length():
    odds = [Start("1nb1kbn1/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1")]
    (won,) = play(["engine", "engine"], Pace(depth=3), starts=odds, rules=Rules(Adjudication(win=300)))
    (long,) = play(["engine", "engine"], Pace(depth=3), rules=Rules(Adjudication(most_moves=5)))
    assert [(each.cause, each.points) for each in (won, long)] == [("score", 1), ("length", 0.5)]


def test_a_sequential_test_stops_by_itself(kibitz):
    (summary,) = kibitz.json("match", "engine", "random", "--nodes", 200, "--chess960", "--sprt", "0,200")
    assert summary["sprt"]["verdict"] == "H1"
    assert summary["games"] < 100


def test_a_tournament_and_the_rating_of_its_file(kibitz, tmp_path):
    pgn, plot = tmp_path / "games.pgn", tmp_path / "ratings.svg"
    specs = "random", "engine,nodes=50,name=$weak$", "engine,nodes=3000,name=strong"
    options = "--anchor", "RANDOM=100"
    played = kibitz.json(
        "tournament", *specs, "--nodes", 1, "--games", 6, "--chess960", "--pgn", pgn, "--plot", plot, *options
    )
    assert [each["name"] for each in played] == ["strong", "$weak$", "random"]
    assert (played[-1]["rating"], played[-1]["games"]) == (100, 12)
    rated = kibitz.json("tournament", "--rate", pgn, *options)
    assert [each["rating"] for each in rated] == pytest.approx([each["rating"] for each in played])
    assert "$weak$" in plot.read_text()
