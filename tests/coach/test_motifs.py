import chess

from kibitz.coach.lines import lead, play_out
from kibitz.coach.old_motifs import DISCOVERY, find_tactic


def test_a_rook_that_arrives_by_castling_was_not_uncovered():
    board = chess.Board("4k2r/4n3/8/8/1N6/B7/8/4K3 w k - 0 1")
    game = board.copy()
    moves = [game.push_san(san) for san in ("Nd3", "O-O", "Ke2", "Nf5", "Bxf8", "Kh7", "Ke1")]
    found = find_tactic(play_out(board, moves), lead(board, chess.WHITE))
    assert found is None or found.motif != DISCOVERY
