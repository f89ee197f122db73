import math

import chess
import numpy as np
import pytest

from kibitz.rules.conversion import decode, encode, position_of
from kibitz.rules.moves import MAX_MOVES
from kibitz.search.mcts.forest import Forest
from kibitz.search.mcts.selection import tries_due
from kibitz.search.mcts.tree import UNPROVEN, Tuning

THREE_MOVES = "7k/7p/8/8/8/8/8/K7 w - - 0 1"


class Judge:
    """Gives the root `priors`, and every position under the root's nth move the value `values[n]` for White."""

    def __init__(self, priors=(), values=()):
        self.priors, self.values, self.batches, self.kings = priors, values, [], None

    def __call__(self, recents):
        logits, chances = np.zeros((len(recents), MAX_MOVES), "f4"), np.zeros((len(recents), 3), "f4")
        self.batches.append(len(recents))
        for row, recent in enumerate(recents):
            value = 0
            if recent["ply"] == 0:
                logits[row, : len(self.priors)] = np.log(self.priors)
                self.kings = [1 << decode(code, False).to_square for code in recent["moves"][:3].tolist()]
            elif self.values:
                white = int(recent["positions"][recent["ply"] - 1]["colours"][0])
                value = self.values[self.kings.index(white)] * (-1) ** int(recent["ply"])
            chances[row] = (1 + value) / 2, 0, (1 - value) / 2
        return logits, chances


def planted(fen, selection="PUCT", nodes=5000, leaves=1, trees=1, **settings):
    tuning = Tuning()
    for name, value in settings.items():
        setattr(tuning, name, value)
    forest = Forest(trees, nodes, tuning, leaves, selection)
    for search in forest.searches:
        search.set_up(position_of(chess.Board(fen)))
    return forest, forest.searches[0]


def grow(forest, judge, simulations, noise=0, leaves=1):
    for search in forest.searches:
        search.begin(simulations, noise)
    forest.finish(judge, leaves)
    return forest.searches[0].choices()


def padded(*numbers):
    return np.pad(np.array(numbers, float), (0, MAX_MOVES - len(numbers)))


def test_puct_by_hand():
    """Priors .5, .3, .2, and values from 0 to 1 of .1, .4, .9. A score is Q + 1.25 P sqrt(N) / (1 + n).

    N   scores               takes
    0   0     0     0        the likeliest
    1   .413  .375  .250     first
    2   .395  .530  .354     second
    3   .461  .725  .433     second
    4   .517  .650  .500     second
    5   .566  .610  .559     second
    6   .610  .584  .612     third
    7   .651  .598  1.231    third
    """
    forest, _ = planted(THREE_MOVES)
    judge, taken, before = Judge((0.5, 0.3, 0.2), (-0.8, -0.2, 0.8)), [], np.zeros(3)
    grow(forest, judge, 1)
    for _ in range(8):
        root = grow(forest, judge, 1)
        taken.append(int((root.visits - before).argmax()))
        before = root.visits
    assert taken == [0, 0, 1, 1, 1, 1, 2, 2]
    assert root.values == pytest.approx([-0.8, -0.2, 0.8])


def test_the_first_simulation_takes_the_likeliest_move():
    forest, _ = planted(THREE_MOVES)
    assert grow(forest, Judge((0.2, 0.3, 0.5)), 2).visits.tolist() == [0, 0, 1]


def test_dirichlet_noise_is_a_quarter_of_the_prior():
    """With all the noise on the third move, the priors become .375, .225, .4."""
    forest, _ = planted(THREE_MOVES, noise_share=0.25)
    assert grow(forest, Judge((0.5, 0.3, 0.2)), 2, padded(0, 0, 7)).visits.tolist() == [0, 0, 1]


def test_sequential_halving_by_hand():
    """Four moves and sixteen simulations make two rounds: twice each of four, then four times each of two."""
    assert [tries_due(4, 16, number) for number in range(16)] == [0] * 4 + [1] * 4 + [2, 2, 3, 3, 4, 4, 5, 5]


def test_gumbel_by_hand():
    """Noise 0, -1, .5 on logits -.69, -1.20, -1.61 samples the first and the third, which get two visits each.

    The second is taken as (0 + 4 * (.5 * -.8 + .2 * .8) / .7) / 5 = -.274, or .329 between the least and the most.
    Sigma is .1 * (50 + 2) = 5.2 times that.
    """
    forest, search = planted(THREE_MOVES, "Gumbel", considered=2)
    judge = Judge((0.5, 0.3, 0.2), (-0.8, -0.2, 0.8))
    root = grow(forest, judge, 5, padded(0, -1, 0.5))
    assert root.visits.tolist() == [2, 0, 2]
    assert root.values == pytest.approx([-0.8, -0.2743, 0.8], abs=1e-3)
    assert root.logits == pytest.approx([math.log(0.5), math.log(0.3) + 5.2 * 0.3286, math.log(0.2) + 5.2], abs=1e-3)
    assert search.ranking(root, "Gumbel").tolist() == [2, 0, 1]


@pytest.mark.parametrize("selection", ["PUCT", "Gumbel"])
@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("fen", "mate", "plies"),
    [("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8", 1), ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6", 3)],
)
def test_mates_are_proven_with_uniform_priors(selection, mirrored, fen, mate, plies):
    board, move = chess.Board(fen), chess.Move.from_uci(mate)
    if mirrored:
        board, move = board.mirror(), chess.Move(move.from_square ^ 56, move.to_square ^ 56)
    forest, search = planted(board.fen(), selection, caution=0.1)
    root = grow(forest, Judge(), 4000)
    assert decode(int(root.moves[search.ranking(root, selection)[0]]), False) == move
    assert search.root.mate == plies
    assert search.root.visits < 4000


@pytest.mark.parametrize(
    "fen",
    [
        pytest.param("6rk/6pp/8/6N1/8/8/8/K7 w - - 0 1", id="smothered"),
        pytest.param("6rk/7p/8/8/8/8/1P6/B6K w - - 0 1", id="a discovered check that a rook can block"),
        pytest.param("6bk/7p/8/8/8/8/1P6/B6K w - - 0 1", id="discovered"),
        pytest.param("4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1", id="castling"),
    ],
)
def test_a_mate_in_one_is_seen_at_the_first_visit(fen):
    board, (forest, search), mates = chess.Board(fen), planted(fen), []
    for move in board.legal_moves:
        board.push(move)
        mates.append(board.is_checkmate())
        board.pop()
    grow(forest, Judge(), 1)
    assert (search.root.mate == 1) == any(mates)


def test_a_third_repetition_is_a_draw():
    board, (forest, search) = chess.Board(THREE_MOVES), planted(THREE_MOVES, caution=0)
    for word in ["a1b1", "h8g8", "b1a1", "g8h8", "a1b1", "h8g8", "b1a1"]:
        search.play([encode(board, chess.Move.from_uci(word))])
        board.push_uci(word)

    def white_wins(recents):
        chances = np.where(recents["ply"][:, None] % 2, [0, 0, 1], [1, 0, 0]).astype("f4")
        return np.zeros((len(recents), MAX_MOVES), "f4"), chances

    root = grow(forest, white_wins, 100)
    best = search.ranking(root, "PUCT")[0]
    assert (decode(int(root.moves[best]), False).uci(), root.values[best]) == ("g8h8", 0)


def test_the_subtree_is_kept_and_the_cache_spares_the_net():
    forest, search = planted(chess.STARTING_FEN, caution=0)
    root = grow(forest, judge := Judge(), 2000)
    below = search.choices(int(root.children[7]))
    search.play([int(root.moves[7])])
    assert search.root.visits == root.visits[7] == search.tree.node_count > 50
    assert search.choices().visits.tolist() == below.visits.tolist()
    asked = sum(judge.batches)
    search.set_up(position_of(chess.Board()))
    assert grow(forest, judge, 2000).visits.tolist() == root.visits.tolist()
    assert sum(judge.batches) - asked < 0.7 * asked


def test_leaves_are_batched_within_a_search_and_across_games():
    forest, search = planted(chess.STARTING_FEN, leaves=8, trees=3, caution=0)
    assert grow(forest, judge := Judge(), 300, leaves=8).visits.sum() == 299
    assert max(judge.batches) == 24
    assert not search.nodes["pending"].any()


def test_a_full_tree_ends_the_search():
    forest, search = planted(chess.STARTING_FEN, nodes=100)
    assert 90 < grow(forest, Judge(), 10**9).visits.sum() <= 101
    assert search.root.mate == UNPROVEN
