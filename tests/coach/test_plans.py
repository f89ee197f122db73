"""Quiet reasons, from given lines, so that no net's taste matters."""

import chess
import pytest

from kibitz.coach.lines import moved, play_out
from kibitz.coach.plans import Contrast, findings
from kibitz.coach.tactics import Frame


def moves_of(board, sans):
    board = board.copy()
    return [board.push_san(san) for san in sans.split()]


def missed(fen, better, played):
    """The sentences for what the better line achieves, by motif."""
    board = chess.Board(fen)
    line, (move, *rest) = play_out(board, moves_of(board, better)), moves_of(board, played)
    found = findings(Contrast(line, play_out(moved(board, move), rest), board))
    return {
        each.motif: Frame(board, "missed")
        .reason(each.motif, each.form, line, max(each.end, each.ply + 1), each.ply, men=each.men)
        .text
        for each in found
    }


@pytest.mark.parametrize(
    ("fen", "better", "played", "motif", "words"),
    [
        ("6k1/pp3ppp/3p4/4p3/4P3/2N5/PP3PPP/6K1 w", "Nd5 Kf8 Kf1 Ke8", "a3 Kf8 b3 Ke8", "outpost", "no pawn can"),
        ("6k1/pp3ppp/8/8/8/8/PP3PPP/R5K1 w", "Rd1 Kf8 Kf1 Ke8", "a3 Kf8 b3 Ke8", "open file", "open d-file"),
        ("6k1/6pp/8/P7/8/8/6PP/6K1 w", "a6 Kf7 a7 Ke7", "h3 Kf7 g3 Ke7", "passed pawn", "on the a-file"),
        ("8/8/4k3/8/8/4K3/4P3/8 w", "Ke4 Kd6 Kf5", "Kd2 Ke5 Ke3", "opposition", "takes the opposition"),
        ("6k1/pp3ppp/5n2/6B1/8/8/PP3PPP/6K1 w", "Bxf6 gxf6 a3 a6", "Be3 a6 a3 b5", "pawn structure", "f-file"),
        (chess.STARTING_FEN, "Nf3 d5 d4 e6", "a3 d5 h3 e5", "development", "the knight on g1"),
        ("3q2k1/pp3ppp/5n2/8/8/4B3/PP3PPP/2Q3K1 w", "Bg5 h6 Bh4 a6", "a3 a6 h3 h6", "initiative", "pins the knight"),
    ],
)
def test_what_only_the_better_line_achieves_is_named(fen, better, played, motif, words):
    assert words in missed(fen, better, played)[motif]


def test_what_both_lines_achieve_is_not():
    fen = "6k1/pp3ppp/3p4/4p3/4P3/2N5/PP3PPP/6K1 w"
    assert "outpost" not in missed(fen, "Nd5 Kf8 a3 Ke8", "a3 Kf8 Nd5 Ke8")
