import chess
import pytest

from kibitz.rules.conversion import encode, position_of
from kibitz.rules.exchange import exchange_at_least, exchange_value

CASES = [
    ("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "exd5", 100),
    ("4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1", "Qxd5", -800),
    ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", 100),  # the second rook joins from behind
    ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", -400),
    ("4k3/4n3/8/3p4/8/8/8/3RR1K1 w - - 0 1", "Rxd5", 100),  # the defender is pinned
    ("8/8/4k3/3p4/8/8/8/3RK3 w - - 0 1", "Rxd5", -400),
    ("8/8/4k3/3p4/8/8/6B1/3RK3 w - - 0 1", "Rxd5", 100),  # a king cannot take a defended piece
    ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6 0 1", "exd6", 100),  # en passant opens the file
    ("1r2k3/P7/8/8/8/8/8/4K3 w - - 0 1", "axb8=Q+", 1300),
    ("1r2k3/P7/8/8/8/8/8/4K3 w - - 0 1", "a8=Q", -100),
    ("4k3/8/8/8/8/8/p7/1n1RK3 w - - 0 1", "Rxb1", -1000),  # the recapture promotes
    ("4k3/8/2p5/8/8/2N5/8/4K3 w - - 0 1", "Nd5", -300),
    ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "O-O", 0),
]


@pytest.mark.parametrize(("fen", "san", "value"), CASES)
def test_exchange_value_and_its_threshold_form(fen, san, value):
    board = chess.Board(fen)
    position, move = position_of(board), encode(board, board.parse_san(san))
    assert exchange_value(position, move) == value
    for threshold in range(-1400, 1500, 50):
        assert exchange_at_least(position, move, threshold) == (value >= threshold)
