import subprocess
import sys

import chess
import pytest
from chess.engine import Mate

from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player


@pytest.mark.parametrize("selection", ["PUCT", "Gumbel"])
def test_lines_show_visits_and_priors(selection):
    decision = make_player(f"zero,multipv=20,selection={selection}").play(chess.Board(), Limits(nodes=200))
    assert decision.nodes == 200 == 1 + sum(line.visits for line in decision.lines)
    assert sum(line.prior for line in decision.lines) == pytest.approx(1)
    assert decision.lines[0].visits == max(line.visits for line in decision.lines)


def test_the_tree_lasts_to_the_next_move_and_not_to_the_next_game():
    player, board = make_player("zero,multipv=99"), chess.Board()
    for move in player.play(board, Limits(nodes=2000)).lines[0].moves[:2]:
        board.push(move)
    assert sum(line.visits for line in player.play(board, Limits(nodes=10)).lines) > 10
    player.new_game()
    assert sum(line.visits for line in player.play(board, Limits(nodes=10)).lines) == 9


def test_depth_and_mate_end_a_search():
    player = make_player("zero")
    assert len(player.play(chess.Board(), Limits(depth=4)).lines[0].moves) >= 4
    assert player.play(chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), Limits(mate=2)).score == Mate(2)
    assert player.play(chess.Board("kbK5/pp6/RP6/8/8/8/8/8 b - - 0 1"), Limits(nodes=5000)).score == Mate(-1)


def test_lc0_plays_its_likeliest_move_at_one_node_and_searches_beyond(lc0_file):
    player, board = make_player(f"lc0:{lc0_file}"), chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    decision = player.play(board, Limits(nodes=1))
    assert (decision.move, decision.score.is_mate()) == (next(iter(decision.probabilities)), False)
    assert player.play(board, Limits(nodes=4000)).move.uci() == "a1a6"


@pytest.mark.parametrize("spec", ["zero", "cnn"])
def test_the_learners_speak_uci_without_pytorch(spec):
    script = "import sys; sys.modules['torch'] = None; from kibitz.apps.cli.main import main; main()"
    command = [sys.executable, "-c", script, "uci", spec]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=240, stderr=subprocess.DEVNULL) as engine:
        board = chess.Board("4k3/8/8/3q4/4P3/8/5PPP/4K2R w K - 0 1")
        assert engine.play(board, chess.engine.Limit(nodes=100)).move.uci() == "e4d5"
