import os
import queue
import shlex
import subprocess
import sys
import threading
import time

import chess
import chess.engine
import chess.pgn
import pytest

from kibitz.arena.endings import by_rules
from kibitz.files import cache_home

LICHESS_BOT = {"Move Overhead": 30, "Threads": 2, "Hash": 32, "SyzygyPath": "", "UCI_ShowWDL": True}


class Gui:
    def __init__(self, process):
        self.process, self.lines = process, queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line.strip()) for line in process.stdout], daemon=True).start()

    def send(self, text):
        print(text, file=self.process.stdin, flush=True)

    def until(self, word):
        heard = [self.lines.get(timeout=240)]
        while not heard[-1].startswith(word):
            heard.append(self.lines.get(timeout=240))
        return heard

    def ask(self, text, word="bestmove"):
        self.send(text)
        return self.until(word)


@pytest.fixture(scope="module")
def gui(kibitz):
    with kibitz.start("uci", stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        gui = Gui(process)
        gui.ask("uci\nisready", "readyok")
        yield gui
        gui.send("position startpos\ngo infinite\nquit")
        assert process.wait(60) == 0


def test_input_cases(gui, uci_case):
    """Their limits of time are checked by benchmarks/engine.py."""
    expected = uci_case["expected"]
    gui.send("setoption name UCI_Chess960 value false")
    for line in uci_case["input"].splitlines():
        if line.startswith("#wait"):
            time.sleep(int(line.split()[1]) / 1000)
        elif line == expected.get("no_bestmove_before"):
            assert not any(each.startswith("bestmove") for each in gui.until("readyok") + list(gui.lines.queue))
        if not line.startswith("#"):
            gui.send(line)
    move, fen = gui.until("bestmove")[-1].split()[1], gui.ask("d", "Fen")[-1].removeprefix("Fen: ")
    legal = [each.uci() for each in chess.Board(fen).legal_moves]
    assert move in (legal if expected["bestmove"] == "legal" else expected["bestmove"])
    assert fen == expected.get("fen", fen)
    declared = "\n".join(gui.ask("uci", "uciok"))
    for name, value in expected.get("options", {}).items():
        assert any(f"name {name} type" in line and f"default {value}" in line for line in declared.splitlines())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("position fen 8/8/8/8/8/8/8/8 w - - 0 1", "no king"),
        ("position startpos moves e2e5", "illegal move e2e5"),
        ("position", "not a FEN"),
        ("setoption name Hash value lots", "whole number"),
        ("setoption name Colour value red", "no option"),
        ("setoption", "needs: name"),
        ("dance", "unknown command"),
        ("go perft 99", "perft needs a depth"),
    ],
)
def test_a_bad_line_gets_its_cause_and_play_goes_on(gui, command, cause):
    assert cause in gui.ask(f"position startpos\n{command}", "info string")[-1]
    assert gui.ask("position startpos\ngo depth 1 searchmoves a2a3")[-1].startswith("bestmove a2a3")


def test_no_move_is_given_for_an_illegal_position(gui):
    assert gui.ask("position startpos moves e2e5\ngo depth 1")[-1] == "bestmove 0000"


def test_pondering_waits_for_the_hit(gui):
    gui.ask("position startpos\ngo ponder depth 2", "info depth 2")
    assert not any(line.startswith("bestmove") for line in gui.ask("isready", "readyok"))
    assert gui.ask("ponderhit")[-1].startswith("bestmove")


def test_mate_and_perft(gui):
    assert "score mate 1" in gui.ask("position fen 7k/8/6K1/8/8/8/8/1R6 w - - 0 1\ngo mate 1")[-2]
    assert gui.ask("position startpos\ngo perft 4", "Nodes")[-1] == "Nodes searched: 197281"


@pytest.mark.parametrize(("spec", "chess960"), [("engine", False), ("classical", True), ("human:1200", False)])
def test_whole_games_under_python_chess_with_the_options_of_lichess_bot(kibitz, spec, chess960):
    board = chess.Board.from_chess960_pos(100) if chess960 else chess.Board()
    limit = chess.engine.Limit(white_clock=60, black_clock=60, white_inc=1, black_inc=1, nodes=3000)
    with chess.engine.SimpleEngine.popen_uci(kibitz.words("uci", spec), timeout=240) as engine:
        engine.configure(LICHESS_BOT)
        engine.send_opponent_information(opponent=chess.engine.Opponent("A name", None, 1300, False))
        while not by_rules(board):
            result = engine.play(board, limit, info=chess.engine.INFO_ALL, ponder=board.ply() < 20)
            assert {"score", "wdl", "pv", "nodes"} <= result.info.keys()
            board.push(result.move)
    assert board.ply() > 6


def test_a_whole_game_in_xboard_through_polyglot(program, tmp_path):
    settings, games = tmp_path / "kibitz.ini", tmp_path / "games.pgn"
    settings.write_text(f"[PolyGlot]\nEngineCommand = {shlex.quote(sys.executable)} -m kibitz uci\n[Engine]\n")
    engine = f"{program('polyglot')} {settings}"
    subprocess.run(
        [
            *(program("xvfb-run"), "-a", program("xboard"), "-fcp", engine, "-scp", engine, "-mg", "1", "-sgf", games),
            *(
                "-depth",
                "5",
                "-xponder",
                "-xanimate",
                "-xexit",
                "-adjudicateDrawMoves",
                "500",
                "-saveSettingsOnExit",
                "false",
            ),
        ],
        env={**os.environ, "HOME": str(tmp_path), "KIBITZ_CACHE": str(cache_home())},
        check=True,
        timeout=240,
        capture_output=True,
    )
    with games.open() as file:
        game = chess.pgn.read_game(file)
    assert by_rules(game.end().board()).result == game.headers["Result"]
