import chess
import numpy as np
import pytest

from kibitz.errors import FormatError
from kibitz.evaluation import classical, nnue
from kibitz.evaluation.evaluator import Evaluator
from kibitz.formats.weights import SHIPPED, save_weights
from kibitz.native import as_array
from kibitz.rules.conversion import position_of
from kibitz.rules.position import Position


def scores(evaluation, boards):
    """Of a line of positions, each after the first by updating."""
    evaluator = evaluation.equip(Evaluator())
    line = np.frombuffer(bytearray(b"".join(position_of(board).memory.tobytes() for board in boards)), Position.dtype)
    return [evaluation.function(evaluator, as_array(line), ply) for ply in range(len(boards))]


def boards_of(board):
    replay = board.root()
    return [replay.copy(), *(replay.push(move) or replay.copy() for move in board.move_stack)]


@pytest.mark.parametrize("seed", range(10))
def test_updated_sums_equal_fresh_ones(seed, random_game):
    net, boards = nnue.load_net(), boards_of(random_game(seed, 180, chess960=seed > 3))
    assert scores(net, boards) == [scores(net, [board])[0] for board in boards]


def test_a_king_s_zone_is_the_same_for_both_colours_and_wings():
    zones = {"a1": 0, "g1": 0, "c1": 1, "e1": 1, "h2": 2, "d2": 2, "b3": 3, "f8": 3}
    for name, zone in zones.items():
        square = chess.parse_square(name)
        for king, colour in ((square, 0), (chess.square_mirror(square), 1)):
            assert nnue.feature_of(0, 0, nnue.view_of(king, colour, nnue.ZONES)) // nnue.FEATURES == zone
            assert nnue.feature_of(11, 63, nnue.view_of(king, colour, 1)) < nnue.FEATURES


@pytest.mark.parametrize("load", [nnue.load_net, classical.load_terms])
def test_colours_are_alike_and_a_queen_counts(load, random_game):
    evaluation = load()
    for board in boards_of(random_game(1)):
        assert scores(evaluation, [board]) == scores(evaluation, [board.mirror()])
    odds = chess.Board("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    assert scores(evaluation, [odds])[0] > 3 * evaluation.scale.pawn


def test_the_topics_add_up_to_the_evaluation(random_game):
    terms, board = classical.load_terms(), random_game(2, 40)
    assert sum(classical.explain(board).values()) == pytest.approx(
        100 * scores(terms, [board])[0] / terms.scale.pawn, abs=1
    )


def test_files_of_another_kind_or_a_later_version_are_refused(tmp_path):
    with pytest.raises(FormatError, match="it holds: classical"):
        nnue.load_net(SHIPPED / "classical.safetensors")
    for version, message in ((nnue.VERSION + 1, "newer Kibitz"), (nnue.VERSION, "damaged")):
        save_weights(tmp_path / "net", nnue.KIND, version, {"rows": np.zeros((3, 3), np.int16)})
        with pytest.raises(FormatError, match=message):
            nnue.load_net(tmp_path / "net")
