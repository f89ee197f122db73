import io

import chess
import chess.pgn
import pytest
from chess.engine import Cp, Mate

from kibitz.coach.explaining import explain_move
from kibitz.coach.judging import chance, game_accuracy, judgement, move_accuracy
from kibitz.coach.lines import lead, play_out
from kibitz.coach.old_motifs import find_tactic
from kibitz.players.protocol import Line

TRAP = "1. e4 {[%eval 9] my note} e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1"


def moves_of(board, sans):
    board = board.copy()
    return tuple(board.push_san(san) for san in sans.split())


def test_lichess_formulas():
    assert [chance(Cp(cp)) for cp in (100, 300, 1000, 5000)] == pytest.approx([59.10, 75.11, 97.54, 97.54], abs=0.01)
    assert [move_accuracy(60, 60 - lost) for lost in (-1, 5, 10)] == pytest.approx([100, 80.82, 64.58], abs=0.01)
    assert game_accuracy([50, 40, 40], True) == {"white": pytest.approx(64.58, abs=0.01), "black": 100}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (Cp(0), Cp(-50), None),
        (Cp(0), Cp(-60), "inaccuracy"),
        (Cp(0), Cp(-115), "mistake"),
        (Cp(0), Cp(-170), "blunder"),
        (Mate(2), Mate(9), None),
        (Mate(2), Cp(1200), "inaccuracy"),
        (Mate(2), Cp(800), "mistake"),
        (Cp(-1200), Mate(-3), "inaccuracy"),
        (Cp(-100), Mate(-3), "blunder"),
        (Mate(-9), Mate(-1), None),
    ],
)
def test_judgements(before, after, expected):
    assert judgement(before, after) == expected


@pytest.mark.parametrize(
    ("fen", "sans", "motif"),
    [
        ("4k3/8/8/3n4/8/8/8/3RK3 w", "Rxd5 Ke7", "hanging piece"),
        ("r3k3/8/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nxa8 Kc6", "fork"),
        ("6k1/8/4p3/3q4/2P5/8/8/4K3 w", "cxd5 exd5 Kd2", "lost exchange"),
        ("q7/8/8/3k4/8/8/8/4KB2 w", "Bg2+ Kd4 Bxa8 Ke3", "skewer"),
        ("4k3/3p4/4q3/8/8/8/5K2/R7 w", "Re1 Qxe1+ Kxe1 d5", "pin"),
        ("4k3/8/1q6/8/4N3/8/8/4R2K w", "Nc3+ Kd8 Kg2 Kc8", None),
        ("3q2k1/7p/8/8/8/3B4/8/3R2K1 w", "Bxh7+ Kxh7 Rxd8 Kg7", "discovered attack"),
        ("6k1/8/8/8/8/1P6/b1P5/2K5 w", "Kb2 Kf7 Kxa2 Ke6", "trapped piece"),
        ("6k1/6p1/5n2/3b2B1/8/8/8/3R2K1 w", "Bxf6 gxf6 Rxd5 Kf7", "removed defender"),
        ("3r2k1/6p1/5n2/3p2B1/8/2N5/8/3R2K1 w", "Bxf6 gxf6 Nxd5 Kf7", "lost exchange"),
        ("6k1/8/2p5/3N4/3n4/2P1P3/4P3/6K1 w", "cxd4 cxd5 Kf2 Kf7", None),
        ("r5k1/6p1/5n2/6B1/1b6/2N5/1P6/6K1 w", "Bxf6 Bxc3 Bxc3 Kf7", "lost exchange"),
        ("7k/P7/8/8/8/8/8/K7 w", "a8=Q+ Kh7 Kb2", "promotion"),
        ("3rk3/8/8/8/8/8/8/3RK3 w", "Rxd8+ Kxd8 Ke2", None),
    ],
)
def test_motifs(fen, sans, motif):
    board = chess.Board(fen)
    tactic = find_tactic(play_out(board, moves_of(board, sans)), lead(board, board.turn))
    assert (tactic and tactic.motif) == motif


def test_a_back_rank_mate_is_named_only_when_it_is_one():
    for pawns, motif in (("5ppp/8", "back rank"), ("8/6K1", "mate missed")):
        board = chess.Board(f"6k1/{pawns}/8/8/8/8/3R{'2K1' if motif == 'back rank' else '4'} w")
        best = Line(moves=moves_of(board, "Rd8#"), score=Mate(1))
        assert explain_move(board, board.parse_san("Ra1"), best, Line(moves=(), score=Cp(-500))).motif == motif


def test_the_command_judges_explains_and_annotates(kibitz, tmp_path):
    games = f"{TRAP}\n\n1. d4 -- 2. c4 *"
    review, with_pass = kibitz.json("review", "-", "--nodes", 2_000_000, "--pgn", tmp_path / "out.pgn", input=games)
    moves = {move["san"]: move for move in review["moves"]}
    assert review["accuracy"]["white"] < review["accuracy"]["black"]
    assert (moves["Nxf7"]["judgement"], moves["Nxf7"]["best"], moves["e5"]["judgement"]) == ("blunder", "Bxf7+", None)
    assert (moves["Be2"]["motif"], moves["Be2"]["refutation"]) == ("mate allowed", ["Nf3#"])
    assert 0 < moves["Nxf7"]["found_by"] < 1
    assert with_pass["moves"][1]["judgement"] is None
    annotated = chess.pgn.read_game(io.StringIO((tmp_path / "out.pgn").read_text("utf-8")))
    assert not annotated.errors
    assert "my note" in str(annotated)
    assert "5. Nxf7 $4" in str(annotated)
