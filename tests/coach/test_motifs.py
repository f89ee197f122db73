import chess
import pytest

from kibitz.coach import motifs, phrases
from kibitz.coach.lines import play_out, traded
from kibitz.coach.reasons.tactics import Frame, gain_reasons, solution_motifs, solution_reasons
from kibitz.coach.wording import material


def moves_of(board, sans):
    board = board.copy()
    return [board.push_san(san) for san in sans.split()]


def reasons_in(fen, sans):
    board = chess.Board(fen)
    line = play_out(board, moves_of(board, sans))
    gain = line.gain()
    return gain_reasons(Frame(board, "found"), line, gain) if gain else []


@pytest.mark.parametrize(
    ("fen", "sans", "motif", "words"),
    [
        ("4k3/8/8/3n4/8/8/8/3RK3 w", "Rxd5 Ke7", "hanging piece", "the knight on d5, which has no defender"),
        ("4k3/8/8/3p4/8/8/8/3RK3 w", "Rxd5 Ke7", "hanging pawn", "wins a pawn"),
        ("r3k3/8/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nxa8 Kc6", "fork", "forks Black's king and the rook on a8"),
        ("6k1/8/4p3/3q4/2P5/8/8/4K3 w", "cxd5 exd5 Kd2", "lost exchange", "the queen for a pawn"),
        ("q7/8/8/3k4/8/8/8/4KB2 w", "Bg2+ Kd4 Bxa8 Ke3", "skewer", "to the queen on a8"),
        ("4k3/3p4/4q3/8/8/8/5K2/R7 w", "Re1 Qxe1+ Kxe1 d5", "pin", "pins the queen on e6"),
        ("4k3/8/4n3/3p4/8/8/8/3RR1K1 w", "Rxd5 Ke7", "hanging pawn", "the pawn on d5"),
        ("4k3/4n3/8/3p4/8/8/8/3RR1K1 w", "Rxd5 Kf7", "pin", "the knight on e7 is pinned"),
        ("3q2k1/7p/8/8/8/3B4/8/3R2K1 w", "Bxh7+ Kxh7 Rxd8 Kg7", "discovered attack", "by the rook on d1"),
        ("6k1/8/8/8/8/1P6/b1P5/2K5 w", "Kb2 Kf7 Kxa2 Ke6", "trapped piece", "traps the bishop on a2"),
        ("6k1/6p1/5n2/3b2B1/8/8/8/3R2K1 w", "Bxf6 gxf6 Rxd5 Kf7", "removed defender", "removes the knight on f6"),
        ("3r2k1/6p1/5n2/3p2B1/8/2N5/8/3R2K1 w", "Bxf6 gxf6 Nxd5 Kf7", "removed defender", "wins a pawn"),
        ("3qk3/5p2/8/8/2B5/8/8/3Q2K1 w", "Bxf7+ Kxf7 Qxd8", "deflection", "away from guarding the queen on d8"),
        ("6k1/8/4p3/3n1b2/8/1B6/8/5RK1 w", "Bxd5 exd5 Rxf5", "overloaded piece", "both d5 and f5"),
        ("6k1/3q4/8/4P3/6N1/8/8/K6R w", "Nf6+ Kf7 Nxd7", "fork", "wins the queen"),
        ("7k/P7/8/8/8/8/8/K7 w", "a8=Q+ Kh7 Kb2", "promotion", "promotes"),
        ("r5k1/6p1/5n2/6B1/1b6/2N5/1P6/6K1 w", "Bxf6 Bxc3 Bxc3 Kf7", "combination", "wins a"),
    ],
)
def test_a_line_is_told_by_its_device(fen, sans, motif, words):
    first = reasons_in(fen, sans)[0]
    assert first.motif == motif
    assert words in first.text
    assert first.squares
    assert first.arrows[0].colour == "green"


@pytest.mark.parametrize(
    ("fen", "sans"),
    [
        ("4k3/8/1q6/8/4N3/8/8/4R2K w", "Nc3+ Kd8 Kg2 Kc8"),
        ("6k1/8/2p5/3N4/3n4/2P1P3/4P3/6K1 w", "cxd4 cxd5 Kf2 Kf7"),
        ("3rk3/8/8/8/8/8/8/3RK3 w", "Rxd8+ Kxd8 Ke2"),
        ("3rk3/8/8/8/8/8/8/3RK3 w", "Rxd8+"),  # cut off before the recapture
    ],
)
def test_an_even_trade_wins_nothing(fen, sans):
    assert reasons_in(fen, sans) == []


@pytest.mark.parametrize(
    ("fen", "last", "sans", "motif"),
    [
        ("6k1/8/3q4/4N3/8/8/8/K6R w", None, "Rh8+ Kxh8 Nf7+ Kg7 Nxd6", "decoy"),
        ("3r2k1/8/8/8/3n4/8/4P3/K2R4 w", None, "e3 Kf7 exd4", "pin"),
        ("1r4k1/8/8/2P5/1n6/P7/8/6K1 w", None, "axb4 Rxb4", "lost exchange"),
        ("6k1/8/2r5/8/8/2N2B2/1P6/6K1 b", "Rxc3", "Bd5+ Kg7 bxc3", "in-between move"),
        ("r5k1/8/8/2N5/8/8/n6R/6K1 w", None, "Na4 Kf7 Rxa2", "interference"),
        ("6k1/5ppp/8/8/8/8/8/3R2K1 w", None, "Rd8#", "back rank"),
        ("6k1/8/6K1/8/8/8/8/3R4 w", None, "Rd8#", "mate"),
    ],
)
def test_the_motifs_of_a_solution(fen, last, sans, motif):
    board = chess.Board(fen)
    if last:
        board.push_san(last)
    found = solution_motifs(board, moves_of(board, sans))
    assert motif in found


def test_a_rook_that_arrives_by_castling_was_not_uncovered():
    board = chess.Board("4k2r/4n3/8/8/1N6/B7/8/4K3 w k - 0 1")
    assert "discovered attack" not in solution_motifs(board, moves_of(board, "Nd3 O-O Ke2 Nf5 Bxf8"))


@pytest.mark.parametrize(
    ("won", "given", "words"),
    [
        ("R", "N", "the exchange"),
        ("RP", "B", "the exchange and a pawn"),
        ("R", "BP", "the exchange for a pawn"),
        ("R", "PP", "a rook for two pawns"),
        ("Q", "R", "the queen for a rook"),
        ("NB", "R", "a bishop and a knight for a rook"),
        ("M", "", "a piece"),
    ],
)
def test_material_is_told_in_a_players_words(won, given, words):
    assert material(won, given) == words


def test_a_promoted_pawn_is_not_a_lost_one():
    before, after = chess.Board("1n5k/P7/8/8/8/8/8/K7 w"), chess.Board("1Q5k/8/8/8/8/8/8/K7 b")
    assert traded(before, after, chess.WHITE) == ("N", "")


def test_every_move_in_a_sentence_leads_to_its_position():
    board = chess.Board("6k1/8/3q4/4N3/8/8/8/K6R w - - 0 30")
    fork = solution_reasons(board, moves_of(board, "Rh8+ Kxh8 Nf7+ Kg7 Nxd6"))[0]
    clickable = {part.text: part.line for part in fork.parts() if part.line}
    assert clickable == {"30.Rh8+": ["Rh8+"], "30...Kxh8": ["Rh8+", "Kxh8"], "31.Nf7+": ["Rh8+", "Kxh8", "Nf7+"]}
    assert (fork.shown, fork.squares) == (2, ["h8", "d6"])
    assert [(arrow.start, arrow.end) for arrow in fork.arrows] == [("e5", "f7"), ("f7", "h8"), ("f7", "d6")]


def test_every_hinted_motif_has_a_title():
    assert set(phrases.IDEAS) <= set(motifs.TACTICS)
    assert motifs.title("removed defender") == "Removing the defender"
    assert motifs.tip("fork", "missed") != motifs.tip("fork", "allowed")
