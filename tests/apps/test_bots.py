"""What bots, match runners and testing frameworks expect of a UCI engine."""

import queue
import re
import sys
import threading

import chess
import pytest

from kibitz import Context, Limits, make_player
from kibitz.apps.uci import main, session
from kibitz.players.random_mover import RandomMover


@pytest.mark.parametrize("style", ["Realistic", "Typical"])
def test_the_human_score_is_the_positions_whatever_the_ratings(style):
    level, queen_up = chess.Board(), chess.Board("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 0 1")
    level.push_san("e4")
    with make_player(f"human:800,style={style}") as human:
        even, ahead = (human.play(board, Limits(), Context(opponent_rating=2800)) for board in (level, queen_up))
    assert abs(even.score.score()) < 150
    assert ahead.score.score() > 400


def test_a_move_without_a_search_has_a_score():
    said = []
    talk = session.Session(make_player("random"), said.append)
    for line in ("position fen 4k3/8/8/8/8/8/8/R3K3 b - - 0 1", "go nodes 1"):
        talk.handle(line)
    assert talk.close(was_told=False)
    assert re.fullmatch(r"info depth 1 score cp -500 .*\nbestmove e8..", said[-1])


def test_a_slow_first_compile_is_answered_in_time_and_finished_after_quit(monkeypatch):
    compiled, said = threading.Event(), queue.Queue()

    class Slow(RandomMover):
        def prepare(self):
            compiled.wait(60)

    talk = session.Session(Slow(), said.put)
    with monkeypatch.context() as patch:
        patch.setattr(session, "LONGEST_SILENCE", 0.01)
        talk.handle("isready")
    assert said.get(timeout=30) == "readyok"
    monkeypatch.setattr(session, "FAREWELL", 0)
    talk.handle("quit")
    threading.Timer(0.1, compiled.set).start()
    assert talk.close(was_told=True)
    assert said.empty()


def test_kibitz_uci_bench_prints_what_openbench_reads(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["kibitz-uci", "bench", "--depth", "3"])
    with pytest.raises(SystemExit, match="0"):
        main.main()
    assert re.fullmatch(r"[1-9]\d* nodes \d+ nps\n", capsys.readouterr().out)


def test_an_outside_engine_does_not_get_the_lichess_token(monkeypatch, tmp_path):
    monkeypatch.setenv("LICHESS_TOKEN", "secret")
    monkeypatch.setenv("ENGINE_LICENCE", "passed on")
    (script := tmp_path / "engine").write_text(
        f"#!/bin/sh\necho \"$LICHESS_TOKEN|$ENGINE_LICENCE\" > '{tmp_path}/seen'\n"
        "while read word; do case $word in uci) echo uciok;; isready) echo readyok;; quit) exit;; esac; done\n"
    )
    script.chmod(0o755)
    with make_player(f"uci:{script}") as engine:
        engine.prepare()
    assert (tmp_path / "seen").read_text() == "|passed on\n"
