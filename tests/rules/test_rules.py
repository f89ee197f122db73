"""Seeded random games, with python-chess as the oracle."""

import os
import random
import subprocess
import sys

import chess
import numpy as np
import pytest

from kibitz.native import U8, Array, kernel
from kibitz.rules.conversion import board_of, decode, encode, keys_before, position_of
from kibitz.rules.draws import is_dead, is_fifty_moves, is_repetition
from kibitz.rules.making import advance, pass_turn
from kibitz.rules.movegen import add_noisy_moves, add_quiet_moves, is_legal, legal_moves
from kibitz.rules.moves import MoveList
from kibitz.rules.perft import divide
from kibitz.rules.position import Position, is_direct_check

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
STARTS = [
    chess.STARTING_FEN,
    KIWIPETE,
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",  # en passant along a pin
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 90 1",
]


def positions(seed, plies=150):
    """A random game, as python-chess's board and our position side by side."""
    rng = random.Random(seed)
    if seed % 2:
        board = chess.Board(STARTS[seed // 2 % len(STARTS)])
    else:
        board = chess.Board.from_chess960_pos(rng.randrange(960))
        for square in chess.SquareSet(board.knights | board.bishops):  # so that castling comes early
            board.remove_piece_at(square)
    position = position_of(board)
    for _ in range(plies):
        yield board, position
        if not (moves := list(board.legal_moves)):
            return
        special = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        move = rng.choice(special if special and rng.random() < 0.5 else moves)
        advance(position, encode(board, move))
        board.push(move)


def generated(generator, position, *start):
    found = MoveList()
    return found.moves[: generator(position, found.moves, *start)].tolist()


@pytest.mark.parametrize("seed", range(30))
def test_moves_and_state_agree_with_python_chess(seed):
    for board, position in positions(seed):
        codes = generated(legal_moves, position)
        assert sorted(codes) == sorted(encode(board, move) for move in board.legal_moves), board.fen()
        assert {decode(code, board.chess960) for code in codes} == set(board.legal_moves)
        noisy = [encode(board, move) for move in board.legal_moves if board.is_capture(move) or move.promotion]
        assert sorted(generated(add_noisy_moves, position, 0)) == sorted(noisy)
        assert set(generated(add_quiet_moves, position, 0)) == set(codes) - set(noisy)
        assert position.memory.tobytes() == position_of(board).memory.tobytes(), "incremental state differs"
        assert position.checkers == board.checkers_mask()
        assert board_of(position, chess960=board.chess960, fullmove_number=board.fullmove_number).fen() == board.fen()
        assert is_dead(position) == board.is_insufficient_material()
        assert is_fifty_moves(position) == (board.halfmove_clock >= 100 and not board.is_checkmate())


@pytest.mark.parametrize("seed", range(6))
def test_a_direct_check_is_one_by_the_piece_that_moves(seed):
    for board, position in positions(seed):
        for move in list(board.legal_moves):
            if not move.promotion and not board.is_castling(move):
                said = is_direct_check(position, encode(board, move))
                board.push(move)
                assert said == (move.to_square in board.checkers()), board.fen()
                board.pop()


@kernel
def mark_legal(position: Position, marks: Array[U8]) -> None:
    for code in range(1 << 16):
        marks[code] = is_legal(position, code)


@pytest.mark.parametrize("seed", range(10))
def test_of_all_16_bit_codes_only_the_legal_moves_pass(seed):
    marks = np.zeros(1 << 16, np.uint8)
    for board, position in positions(seed, 80):
        mark_legal(position, marks)
        assert np.flatnonzero(marks).tolist() == sorted(generated(legal_moves, position)), board.fen()


def test_a_null_move_gives_the_same_state_as_setting_up():
    for board, position in positions(3):
        if not board.is_check():
            after, passed = Position(), board.copy(stack=False)
            pass_turn(position, after)
            passed.push(chess.Move.null())
            assert after.memory.tobytes() == position_of(passed).memory.tobytes()


def test_threefold_repetition_agrees_with_python_chess():
    rng, found = random.Random(1), 0
    for _ in range(10):
        board = chess.Board("r3k3/1p1p1p1p/1P1P1P1P/8/8/1p1p1p1p/1P1P1P1P/4K2R w Kq - 0 1")
        for _ in range(40):
            back = board.move_stack[-2:-1] and chess.Move(
                board.move_stack[-2].to_square, board.move_stack[-2].from_square
            )
            moves = list(board.legal_moves)
            if not moves:
                break
            board.push(back if back in moves and rng.random() < 0.8 else rng.choice(moves))
            keys = np.append(keys_before(board, 100), np.uint64(position_of(board).key))
            now = len(keys) - 1
            assert is_repetition(keys, now, board.halfmove_clock, now) == board.is_repetition(3)
            assert is_repetition(keys, now, board.halfmove_clock, -1) == board.is_repetition(2)
            found += board.is_repetition(3)
    assert found > 20


@pytest.mark.parametrize(
    ("fen", "dead"),
    [
        ("8/8/4k3/8/8/3BK3/8/1b6 w - - 0 1", True),
        ("8/8/4k3/8/8/3BK3/8/2b5 w - - 0 1", False),
        ("8/8/4k3/8/8/3NK3/8/8 w - - 0 1", True),
        ("8/8/4k3/8/8/3NK3/8/2n5 w - - 0 1", False),
        ("8/8/4k3/8/8/2NNK3/8/8 w - - 0 1", False),
    ],
)
def test_dead_material(fen, dead):
    assert is_dead(position_of(chess.Board(fen))) == dead


def test_a_mate_on_the_hundredth_halfmove_is_no_draw():
    assert not is_fifty_moves(position_of(chess.Board("R3k3/8/4K3/8/8/8/8/8 b - - 100 80")))
    assert is_fifty_moves(position_of(chess.Board("R3k3/8/8/4K3/8/8/8/8 b - - 100 80")))


def test_a_composed_position_may_have_more_moves_than_any_game():
    board = chess.Board("Q6Q/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1")
    assert len(divide(board, 1)) == board.legal_moves.count() > 218


def test_perft():
    assert sum(divide(chess.Board(), 5).values()) == 4_865_609
    assert sum(divide(chess.Board(KIWIPETE), 4).values()) == 4_085_603


def test_perft_with_magics_in_place_of_pext():
    script = f"""
import chess
from kibitz.native import FAST_PEXT
from kibitz.rules.perft import divide
print(FAST_PEXT, sum(divide(chess.Board({KIWIPETE!r}), 4).values()))
"""
    output = subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "KIBITZ_NO_PEXT": "1"})
    assert output.split() == [b"False", b"4085603"]
