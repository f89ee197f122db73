"""What self-play's kernels make of a finished search."""

from dataclasses import replace

import chess
import numpy as np
import pytest

from kibitz.models.activations import softmax
from kibitz.models.learners.zero import load_zero
from kibitz.rules.conversion import encode, position_of
from kibitz.training.zero.buffer import TAUGHT_MOVES
from kibitz.training.zero.recipe import PRESETS
from kibitz.training.zero.room import DRAWN, GOES_ON, MATED, Room

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MATE_OR_STALEMATE = "7k/5K2/8/6Q1/8/8/8/8 w - - 0 1"


def room_of(fens, selection="Gumbel"):
    room = Room(replace(PRESETS["laptop"], selection=selection), len(fens), np.random.default_rng(0))
    for search, fen in zip(room.forest.searches, fens, strict=True):
        search.set_up(position_of(chess.Board(fen)))
    return room, np.arange(len(fens))


@pytest.mark.parametrize(("selection", "explores"), [("Gumbel", True), ("Gumbel", False), ("PUCT", False)])
def test_the_move_is_the_players_and_the_largest_shares_are_taught(selection, explores):
    room, games = room_of([chess.STARTING_FEN, KIWIPETE] * 3, selection)
    for search, found in zip(room.forest.searches, room.think(games, load_zero(), explores), strict=True):
        root = search.choices()
        shares = softmax(root.logits.astype(np.float32)) if selection == "Gumbel" else root.visits / root.visits.sum()
        assert found["move"] == root.moves[search.ranking(root, selection)[0]]
        assert found["value"] == pytest.approx(shares @ root.values, abs=1e-5)
        taught = {move: share for move, share in zip(found["moves"], found["shares"], strict=True) if share}
        largest = [index for index in (-shares).argsort()[:TAUGHT_MOVES] if shares[index]]
        assert taught == pytest.approx(dict(zip(root.moves[largest], shares[largest], strict=True)), rel=1e-4)


def test_puct_draws_its_early_moves_by_their_visits():
    room, games = room_of([chess.STARTING_FEN] * 300, "PUCT")
    moves, played, expected = room.think(games, load_zero())["move"], [], []
    for search, move in zip(room.forest.searches, moves, strict=True):
        root = search.choices()
        shares = root.visits / root.visits.sum()
        played.append(shares[root.moves == move].item())
        expected.append(shares @ shares)
    assert min(played) > 0
    assert np.mean(played) == pytest.approx(np.mean(expected), abs=0.03)


def test_a_mate_is_all_that_is_taught_and_games_end_by_the_rules():
    room, games = room_of([MATE_OR_STALEMATE] * 3)
    (found,), board = room.think(games[:1], load_zero()), chess.Board(MATE_OR_STALEMATE)
    assert (found["moves"][found["shares"] == 1].tolist(), found["value"]) == ([found["move"]], 1)
    moves = [found["move"], *(encode(board, board.parse_san(each)) for each in ("Qg6", "Qa5"))]
    assert room.play(games, np.array(moves, np.uint16)).tolist() == [MATED, DRAWN, GOES_ON]
