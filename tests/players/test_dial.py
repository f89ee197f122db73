"""The dial was calibrated by thousands of games, so a change to its choices must be one that is meant."""

import chess
import numpy as np
import pytest

from kibitz.players.human_dial import notch_for, weigh
from kibitz.players.registry import make_player

PEOPLE, LOST = np.array([0.4, 0.25, 0.2, 0.1, 0.05]), np.array([3.0, 0, 14, 6, 40])


@pytest.mark.parametrize(
    ("rating", "shares"),
    [
        (600, [0.3107, 0.2236, 0.2449, 0.1178, 0.103]),
        (1350, [0.4377, 0.2589, 0.2098, 0.0457, 0.0479]),
        (1500, [0.4551, 0.2671, 0.2138, 0.0228, 0.0412]),
        (2000, [0.2738, 0.5568, 0.166, 0.0033, 0.0001]),
        (2600, [0.0901, 0.8941, 0.0152, 0.0006, 0.0]),
    ],
)
def test_how_often_each_move_is_played(rating, shares):
    assert weigh(PEOPLE, LOST, notch_for(rating)).tolist() == pytest.approx(shares, abs=1e-4)


def test_a_seed_repeats_a_game_and_another_seed_does_not():
    def game(human, seed):
        human.set_option("Seed", seed)
        board = chess.Board()
        while board.ply() < 12 and not board.is_game_over():
            board.push(human.play(board).move)
        return board.move_stack

    with make_player("human:1200") as one, make_player("human:1200") as other:
        assert game(one, 8) != game(one, 7) == game(other, 7)
