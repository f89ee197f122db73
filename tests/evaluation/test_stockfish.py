import struct

import chess
import numpy as np
import pytest

from kibitz.errors import FormatError
from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.nnue import load_net
from kibitz.evaluation.stockfish import raw_value
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player
from kibitz.rules.conversion import position_of
from kibitz.rules.position import Position


def features(board, colour):
    king = board.king(colour)
    turn = (0 if colour else 56) ^ (7 if chess.square_file(king) < 4 else 0)
    bucket = 4 * (7 - chess.square_rank(king ^ turn)) + 7 - chess.square_file(king ^ turn)
    return [
        704 * bucket + 64 * min(2 * piece.piece_type - 2 + (piece.color != colour), 10) + (square ^ turn)
        for square, piece in board.piece_map().items()
    ]


def plain_value(net, board):
    """The format's arithmetic, with nothing rearranged or updated."""
    views, stack = [features(board, board.turn), features(board, not board.turn)], (board.occupied.bit_count() - 1) // 4
    halves = [(2 * (net.biases + net.weights[view].sum(0))).clip(0, 254).reshape(2, -1) for view in views]
    (biases1, weights1), (biases2, weights2), (biases3, weights3) = net.stacks[stack]
    first = biases1 + weights1 @ np.concatenate([half.prod(0) // 512 for half in halves])
    hidden = np.concatenate([first[:15] ** 2 >> 19, first[:15] >> 6, [0, 0]]).clip(0, 127)
    output = (biases3 + weights3 @ (biases2 + weights2 @ hidden >> 6).clip(0, 127))[0] + int(first[15] * 9600 / 8128)
    material = int((net.material[views[0], stack].sum() - net.material[views[1], stack].sum()) / 2)
    return int(material / 16) + int(output / 16)


@pytest.mark.parametrize("seed", range(4))
def test_the_kernels_agree_with_the_format_s_arithmetic(stockfish_net, random_game, seed):
    evaluator, line = load_net(stockfish_net.path).equip(Evaluator()), np.zeros(150, Position.dtype)
    game = random_game(seed, 300, chess960=seed > 1)
    board = game.root()
    for index, move in enumerate(game.move_stack):
        board.push(move)
        position_of(board, Position.at(line, index % 150))
        assert raw_value(evaluator, line, index % 150) == plain_value(stockfish_net, board)


def test_the_engine_plays_with_one(stockfish_net):
    with make_player(f"engine,EvalFile={stockfish_net.path}") as engine:
        assert engine.play(chess.Board("7k/p7/6K1/8/8/8/8/1R6 w - - 0 1"), Limits(depth=4)).move.uci() == "b1b8"


def with_word(data, at, word):
    return data[:at] + struct.pack("<I", word) + data[at + 4 :]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\0", "goes on after"),
        (lambda data: data[:5000] + b"\xff" * 99 + data[5099:], "wrong number of weights"),
        (lambda data: b"<html>" + data, "not in a known format"),
        (lambda data: with_word(data, 0, 0x7AF3_2F16), "HalfKP"),
        (lambda data: with_word(data, 18, 0x5F23_4CB8 ^ 1024), "has HalfKAv2 inputs"),
        (lambda data: with_word(data, 18, 0x8F23_4CB8 ^ 2048), "has Full_Threats inputs"),
        (lambda data: with_word(data, 4, 1), "other layers"),
    ],
)
def test_a_cut_or_foreign_file_is_refused_by_name(stockfish_net, tmp_path, change, message):
    (tmp_path / "other.NNUE").write_bytes(change(stockfish_net.path.read_bytes()))
    with pytest.raises(FormatError, match=message):
        load_net(tmp_path / "other.NNUE")
