import chess
import numpy as np
import pytest

from kibitz.errors import FormatError
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
from kibitz.models.learners import encoding
from kibitz.models.learners.encoding import encode_positions, mirrored, move_at
from kibitz.models.learners.zero import load_zero
from kibitz.models.planes import recents_of
from kibitz.rules.conversion import decode, encode, position_of
from kibitz.rules.recent import Question

SPECIAL = ["r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 20", "n1n4k/1P6/8/8/8/8/8/Q6K w - - 0 1"]


def recent_of(board):
    root, codes = board.root(), []
    start = position_of(root).memory
    for move in board.move_stack:
        codes.append(encode(root, move))
        root.push(move)
    return recents_of(np.array([(0, 0, len(codes), 0)], Question.dtype), start, np.array(codes, np.uint16))


def test_every_legal_move_survives_encoding_and_decoding(random_game):
    boards = [*map(chess.Board, SPECIAL), *(random_game(seed, 3 * seed, chess960=seed % 4 == 0) for seed in range(80))]
    for board in [*boards, *(each.mirror() for each in boards)]:
        recents = recent_of(board)
        places = [place for place in encode_positions(recents).places[0].tolist() if place >= 0]
        moves = [decode(code, board.chess960) for code in recents["moves"][0, : len(places)].tolist()]
        assert [move_at(place, board) for place in places] == moves
        assert set(moves) == set(board.legal_moves)
        assert max(places, default=0) < 73 * 64


def test_the_planes_are_the_papers():
    board = chess.Board()
    for san in ["e4", "Nf6", "Ke2", "Ng8", "Ke1", "Nf6", "Ke2"]:
        board.push_san(san)
    planes = encode_positions(recent_of(board)).dense()[0]
    assert planes.shape == (64, 119)
    assert planes[:, 1].nonzero()[0].tolist() == [chess.B1, chess.F3]  # Black's knights, from Black's side
    assert [planes[:, 14 * back + 11].argmax() for back in range(3)] == [chess.E7, chess.E8, chess.E8]
    assert planes[0, [12, 13, 26]].tolist() == [1, 0, 0]  # only this position has stood before
    assert planes[0, encoding.COLOUR :].tolist() == pytest.approx([1, 7 / 512, 1, 1, 0, 0, 0.06])


def test_mirroring_exchanges_the_wings_unless_someone_can_castle():
    board, wanted = chess.Board(SPECIAL[1]), np.array([True])
    ours = mirrored(encode_positions(recent_of(board)), wanted)
    theirs = encode_positions(recent_of(board.transform(chess.flip_horizontal)))
    assert (ours.masks == theirs.masks).all()
    assert sorted(ours.places[0]) == sorted(theirs.places[0])
    castling = encode_positions(recent_of(chess.Board(SPECIAL[0])))
    assert (mirrored(castling, wanted).masks == castling.masks).all()


def test_weights_that_do_not_fit_are_refused(tmp_path):
    tensors, _ = load_weights(SHIPPED / "zero.safetensors", "zero", 1)
    for name, tensor in tensors.items():
        save_weights(tmp_path / "net", "zero", 1, tensors | {name: tensor[:-1]})
        with pytest.raises(FormatError, match="damaged"):
            load_zero(tmp_path / "net")
    with pytest.raises(FormatError, match="holds: cnn"):
        load_zero(SHIPPED / "cnn.safetensors")
