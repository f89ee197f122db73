import chess
import numpy as np
import pytest

from kibitz.errors import FormatError
from kibitz.evaluation import classical, nnue
from kibitz.evaluation.activity import ACTIVITIES, Activity, list_activity
from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.features import FEATURES, ZONE_MAPS, feature_of, view_of
from kibitz.evaluation.head import HEAD_ROWS, HIDDEN
from kibitz.evaluation.scores import Scale
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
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


@pytest.mark.parametrize(
    ("count", "zones"), [(1, [0] * 8), (4, [0, 0, 1, 1, 2, 2, 3, 3]), (10, [0, 1, 2, 3, 4, 5, 6, 9])]
)
def test_a_king_s_zone_is_the_same_for_both_colours_and_wings(count, zones):
    for name, zone in zip(["a1", "g1", "c1", "e1", "h2", "d2", "b3", "f8"], zones, strict=True):
        square = chess.parse_square(name)
        for king, colour in ((square, 0), (chess.square_mirror(square), 1)):
            assert feature_of(11, 63, view_of(king, colour, ZONE_MAPS[count])) // FEATURES == zone


def test_activity_names_each_man_s_state():
    position, activity = position_of(chess.Board("6k1/8/2p5/3N4/P7/8/8/4K2R w - - 0 1")), Activity()
    list_activity(position, activity)
    found = {(chess.square_name(each % 64), each // FEATURES) for each in activity.features[: activity.count].tolist()}
    assert found == {
        *[("d5", 7), ("d5", 14)],  # mobile, and hanging to a pawn
        *[("h1", 6), ("h1", 17), ("h1", 19)],  # nine squares, two of them beside the king, and loose
        *[("a4", 0), ("c6", 0)],  # passed, with the way clear
        *[("e1", 3), ("e1", 4)],  # room to move, and no weak square
        *[("g8", 3), ("g8", 6), ("g8", 11)],  # two weak squares, and safe checks by knight and rook
    }


def test_packed_weights_keep_every_value(tmp_path):
    dice = np.random.default_rng(0)
    rows, activity = (dice.integers(-32_768, 32_768, (count, 64), np.int16) for count in (FEATURES + 3, ACTIVITIES))
    tensors = nnue.tensors_of(rows, activity, np.zeros(1), Scale(1, 2, 3))
    net = nnue.net_of(tensors, tmp_path)
    assert (net.weights == rows.ravel()).all()
    assert (net.activity == activity).all()
    with pytest.raises(FormatError, match="damaged"):
        nnue.net_of(tensors | {"rows": tensors["rows"][:-1000]}, tmp_path)


@pytest.mark.parametrize("shape", [(HEAD_ROWS - 1, HIDDEN), (HEAD_ROWS * HIDDEN,), (0, HIDDEN)])
def test_a_head_of_another_shape_is_refused(shape, tmp_path):
    tensors = load_weights(SHIPPED / "nnue.safetensors", nnue.KIND, nnue.VERSION)[0]
    with pytest.raises(FormatError, match="damaged"):
        nnue.net_of(tensors | {"head": np.zeros(shape, np.int16)}, tmp_path)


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
