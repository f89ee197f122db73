"""Quiet reasons, from given lines, so that no net's taste matters."""

from contextlib import closing

import chess
import pytest
from chess.engine import Cp

from kibitz.coach.lines import moved, play_out
from kibitz.coach.probing import Prober
from kibitz.coach.reasons.aftermath import aftermath
from kibitz.coach.reasons.concessions import concessions, own_fault
from kibitz.coach.reasons.costs import costs
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.plans import Contrast, findings
from kibitz.coach.reasons.ranking import ranked
from kibitz.coach.reasons.tactics import Frame
from kibitz.players.protocol import Line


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


class Scripted(Prober):
    """It follows a line no further than it was given."""

    def followed(self, board, line):
        return play_out(board, line.moves)


@pytest.fixture(scope="module")
def inquiry():
    def case(fen, better, played, scores=(100, 100)):
        board = chess.Board(fen)
        move, *rest = moves_of(board, played)
        lines = zip((moves_of(board, better), rest), scores, strict=True)
        return Inquiry(prober, board, move, *(Line(moves=tuple(each), score=Cp(cp)) for each, cp in lines), None)

    with closing(Scripted()) as prober:
        yield case


@pytest.fixture(scope="module")
def told(inquiry):
    def sentences(*given):
        case = inquiry(*given)
        return " ".join(reason.text for _, reason in (*costs(case), *concessions(case), *aftermath(case)))

    return sentences


OPEN_GAME = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -"


@pytest.mark.parametrize(
    ("fen", "better", "played", "words"),
    [
        (OPEN_GAME, "Nc6 Bb5 a6", "b6 Nxe5 Bb7 Nc3 a6", "leaves the pawn on e5 to be taken"),
        (OPEN_GAME, "Nc6 Bb5 a6", "f6 Nxe5 Qe7 Nf3 Qxe4+", "it does not pay to take back"),
        (OPEN_GAME, "Nc6 Bb5 a6", "Bd6 Bc4 Nf6", "blocks the pawn on d7"),
        (OPEN_GAME, "Nc6 Bb5 a6", "Na6 Nc3 d6", "puts the knight on the edge"),
        (OPEN_GAME, "Nc6 Bb5 a6", "Qf6 Nc3 c6", "out before the minor pieces"),
        (OPEN_GAME, "Nc6 Bb5 a6", "Bb4 c3 Be7", "loses time: 2.c3 drives the bishop away"),
        ("r3k3/pp3ppp/8/2b1p3/3N4/8/PP3PPP/4KB2 w", "Nb3 Bb6", "Bb5+ Ke7 Nb3", "leaves the knight on d4 under attack"),
        ("6k1/5p1p/6p1/5n2/4P1B1/8/5PPP/6K1 w", "exf5 gxf5", "Bxf5 gxf5 f3", "should have been taken with the pawn"),
    ],
)
def test_what_a_move_costs_or_gives_up_is_named(told, fen, better, played, words):
    assert words in told(fen, better, played)


def test_a_trade_is_not_told_as_a_loss(told):
    fen = "rnbqk1nr/pppp1ppp/4p3/8/1b1P4/2N5/PPPBPPPP/R2QKBNR w KQkq -"
    assert "c3" not in told(fen, "e4 d5", "h3 Bxc3 Bxc3 Nf6").replace("Bxc3", "")


@pytest.mark.parametrize(
    ("fen", "better", "played", "motif", "words"),
    [
        ("4k3/1b6/8/8/4N3/8/8/4K3 w", "Nd6+ Kd7", "Kf2 Ke7", "fork", "forks Black's king and the bishop on b7"),
        ("4r1k1/3q1ppp/8/8/P7/3B4/5PPP/3R2K1 w", "Bb5 Qe7", "h3 h6", "skewer", "the queen on d7 to the rook on e8"),
    ],
)
def test_a_device_on_the_board_is_named_though_the_line_stops_short(fen, better, played, motif, words):
    assert words in missed(fen, better, played)[motif]


def test_a_king_that_walks_up_to_a_pawn(told):
    text = told("6k1/7p/8/1p6/8/2K5/1P6/8 b", "Kf7 Kd4 Ke6 Ke4 Kd6", "Kh8 Kb4 Kg8 Kxb5 Kf7 b4 Ke6 Kc6")
    assert "1...Kh8 lets White's king go after the pawn on b5: 2.Kb4 Kg8 3.Kxb5." in text


def test_the_last_pieces_come_off_in_one_line_only(told):
    fen, traded = "8/r3k3/8/8/8/6P1/5PKP/5R2 b", "Kd8 Rd1+ Rd7 Rxd7+ Kxd7 h4"
    assert "1...Kd8 2.Rd1+ Rd7 3.Rxd7+ Kxd7 trades into a lost pawn ending" in told(fen, "Ra2 h4", traded, (-300, 900))
    assert "pawn ending" not in told(fen, "Rd7 Rd1 Ke6 Rxd7 Kxd7", traded, (-300, 900))


def test_a_recapture_that_isolates_a_pawn(told):
    fen = "r1bqkbnr/ppp2ppp/2nP4/8/5P2/8/PPP1P1PP/RNBQKBNR b"
    assert "leaves Black with an isolated pawn on d6" in told(fen, "Bxd6 Nc3 Nf6", "cxd6 Nc3 Nf6")
    assert "isolated" not in told(fen, "cxd6 Nc3 Nf6", "Bxd6 Nc3 Nf6")


def test_a_piece_that_is_taken_after_a_check_in_between(told):
    fen = "r1bq1rk1/pp1n2pp/3ppp2/3p2P1/3Pn2P/3BP3/PPP2P2/RN1QK1NR b"
    assert "puts the knight where it is lost" in told(fen, "fxg5 Bxe4 dxe4", "Nxf2 Bxh7+ Kf7 Kxf2 g6 Qd3")


def test_reasons_are_ranked_and_none_is_padding(inquiry):
    case = inquiry(chess.STARTING_FEN, "e4 e5 Nf3 Nc6", "Nh3 e5 g3 d5")
    rim, slow = (own_fault(case, "piece activity", form) for form in ("rim", "dawdles"))
    centre = case.missed.reason("centre", "takes centre", case.better, 1)
    assert ranked(case, [(100, slow), (300, rim), (80, centre)], []) == [rim, centre]
    assert ranked(case, [(300, rim), (10, centre)], []) == [rim]
    assert ranked(case, [(5, rim), (5, centre)], []) == []
