import gzip

import chess
import numpy as np
import pytest

from kibitz.errors import FormatError
from kibitz.models.lc0.file import net_message
from kibitz.models.lc0.network import load_residual_net


@pytest.mark.parametrize("mirrored", [False, True])
def test_castling_and_each_promotion_have_an_output_of_their_own(lc0_file, mirrored):
    board = chess.Board("r3k2r/1P6/8/8/8/8/6p1/R3K2R w KQkq - 3 20")
    board = board.mirror() if mirrored else board
    assert len(set(load_residual_net(lc0_file).judge(board).moves.values())) == board.legal_moves.count()


def test_the_net_sees_the_earlier_positions(lc0_file, random_game):
    net, board = load_residual_net(lc0_file), random_game(1, 20)
    assert net.judge(board) == net.judge(board.copy(stack=9)) != net.judge(board.copy(stack=3))


def test_other_architectures_are_refused_by_name(lc0_file, tmp_path):
    message = net_message().FromString(gzip.decompress(lc0_file.read_bytes()))
    message.format.layout.policy = 3
    (path := tmp_path / "net.pb").write_bytes(message.SerializeToString())
    with pytest.raises(FormatError, match="attention"):
        load_residual_net(path)


def test_a_cut_file_is_refused(lc0_file, tmp_path):
    (path := tmp_path / "net.pb.gz").write_bytes(lc0_file.read_bytes()[:999])
    with pytest.raises(FormatError):
        load_residual_net(path)


def test_canonical_inputs_are_refused_as_such(lc0_file, tmp_path):
    message = net_message().FromString(gzip.decompress(lc0_file.read_bytes()))
    message.format.layout.input = 5
    (path := tmp_path / "net.pb").write_bytes(message.SerializeToString())
    with pytest.raises(FormatError, match=r"canonical input planes, which Kibitz does not support$"):
        load_residual_net(path)


def layers_of(message):
    if message.DESCRIPTOR.name == "Layer":
        yield message
        return
    for field, value in message.ListFields():
        for part in value if field.name == "blocks" else [value]:
            yield from layers_of(part)


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        (2, lambda values: values.astype("<f2")),
        (3, lambda values: (values.astype("<f4").view("<u4") >> 16).astype("<u2")),
        (4, lambda values: values.astype("<f4")),
    ],
    ids=["FLOAT16", "BFLOAT16", "FLOAT32"],
)
def test_layers_of_floats_give_the_same_net(lc0_file, tmp_path, encoding, pack):
    message = net_message().FromString(gzip.decompress(lc0_file.read_bytes()))
    for layer in layers_of(message.weights):
        values = layer.low + (layer.high - layer.low) * (np.frombuffer(layer.steps, "<u2") / 65535)
        layer.steps, layer.encoding, layer.low, layer.high = pack(values).tobytes(), encoding, 0, 0
    (path := tmp_path / "net.pb").write_bytes(message.SerializeToString())
    floats, steps = (load_residual_net(each).judge(chess.Board()).moves for each in (path, lc0_file))
    assert floats == pytest.approx(steps, rel=0.02)
