"""Lc0's weight files: gzipped protobuf, with each layer as floats or as 16-bit steps between its extremes."""

import gzip
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from kibitz.errors import FormatError
from kibitz.files import replacing
from kibitz.models.activations import Floats
from kibitz.models.layers import EPSILON, Affine

MAGIC, LARGEST = 0x1C0, 1 << 30
FLOAT16, BFLOAT16, FLOAT32 = 2, 3, 4
_MESSAGES = {
    "Layer": {"low": (1, "float"), "high": (2, "float"), "steps": (3, "bytes"), "encoding": (4, "uint32")},
    "Convolution": {
        name: (number, "Layer")
        for number, name in enumerate(("weights", "biases", "means", "variances", "gammas", "betas"), 1)
    },
    "Excitation": {name: (number, "Layer") for number, name in enumerate(("w1", "b1", "w2", "b2"), 1)},
    "Block": {"first": (1, "Convolution"), "second": (2, "Convolution"), "excitation": (3, "Excitation")},
    "Weights": {
        "input": (1, "Convolution"),
        "blocks": (2, "Block"),
        "policy": (3, "Convolution"),
        "value": (6, "Convolution"),
        "policy1": (11, "Convolution"),
        **{
            name: (number, "Layer")
            for name, number in {
                "policy_w": 4,
                "policy_b": 5,
                "value_w1": 7,
                "value_b1": 8,
                "value_w2": 9,
                "value_b2": 10,
            }.items()
        },
    },
    "Layout": {
        name: (number, "uint32")
        for number, name in enumerate(("input", "output", "body", "policy", "value", "moves_left", "activation"), 1)
    },
    "Format": {"encoding": (1, "uint32"), "layout": (2, "Layout")},
    "Version": {"major": (1, "uint32"), "minor": (2, "uint32"), "patch": (3, "uint32")},
    "Net": {"magic": (1, "fixed32"), "least": (3, "Version"), "format": (4, "Format"), "weights": (10, "Weights")},
}
# For each part of a layout: the last kind that is supported, and the names of later ones.
_LIMITS = {
    "body": (4, {5: "an ONNX model", 6: "an attention body", 7: "an attention body", 134: "an attention body"}),
    "policy": (2, {3: "an attention policy head"}),
    "value": (2, {3: "a parametric value head"}),
    "input": (
        1,
        {2: "input planes with castling squares", **dict.fromkeys((3, 4, 5, 132, 133), "canonical input planes")},
    ),
    "activation": (0, {1: "Mish activations"}),
}


@dataclass(frozen=True)
class Block:
    first: Affine
    second: Affine
    excitation: tuple[Affine, Affine] | None


@dataclass(frozen=True)
class Weights:
    input: Affine
    blocks: list[Block]
    policy: tuple[Affine, Affine]
    """Two convolutions or, in a classical head, one and a dense layer."""
    value: tuple[Affine, Affine, Affine]


@cache
def net_message() -> Any:
    """The class of a file's one message."""
    file, field = descriptor_pb2.FileDescriptorProto(name="lc0.proto"), descriptor_pb2.FieldDescriptorProto
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for key, (number, kind) in fields.items():
            typed = (
                {"type": field.TYPE_MESSAGE, "type_name": kind}
                if kind in _MESSAGES
                else {"type": getattr(field, f"TYPE_{kind.upper()}")}
            )
            message.field.add(
                name=key,
                number=number,
                label=field.LABEL_REPEATED if key == "blocks" else field.LABEL_OPTIONAL,
                **typed,
            )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Net"))


def _values(layer: Any) -> Floats:
    if layer.encoding == BFLOAT16:  # the upper half of a float
        return (np.frombuffer(layer.steps, "<u2").astype(np.uint32) << 16).view(np.float32)
    if layer.encoding in (FLOAT16, FLOAT32):
        return np.frombuffer(layer.steps, "<f2" if layer.encoding == FLOAT16 else "<f4").astype(np.float32)
    if layer.encoding > FLOAT32:
        raise NotImplementedError(f"an unknown encoding of its layers ({layer.encoding})")
    return np.asarray(layer.low + (layer.high - layer.low) / 65535 * np.frombuffer(layer.steps, "<u2"), np.float32)


def _dense(weights: Any, biases: Any) -> Affine:
    return Affine(_values(weights).reshape(len(_values(biases)), -1), _values(biases))


def _convolution(message: Any, inputs: int, size: int) -> Affine:
    weights = _values(message.weights).reshape(-1, inputs, size, size)
    biases, gammas, betas = (
        _values(layer) if layer.steps else np.full(len(weights), usual, np.float32)
        for layer, usual in ((message.biases, 0), (message.gammas, 1), (message.betas, 0))
    )
    if not message.means.steps:
        return Affine(weights, biases)
    scales = gammas / np.sqrt(_values(message.variances) + np.float32(EPSILON))
    return Affine(weights * scales[:, None, None, None], betas + scales * (biases - _values(message.means)))


def _weights(stored: Any) -> Weights:
    first = _convolution(stored.input, 112, 3)
    width, blocks = len(first.biases), []
    for block in stored.blocks:
        gate = block.excitation
        excitation = (_dense(gate.w1, gate.b1), _dense(gate.w2, gate.b2)) if block.HasField("excitation") else None
        blocks.append(Block(_convolution(block.first, width, 3), _convolution(block.second, width, 3), excitation))
    if stored.HasField("policy1"):
        early = _convolution(stored.policy1, width, 3)
        policy = early, _convolution(stored.policy, len(early.biases), 3)
    else:
        policy = _convolution(stored.policy, width, 1), _dense(stored.policy_w, stored.policy_b)
    value = (
        _convolution(stored.value, width, 1),
        _dense(stored.value_w1, stored.value_b1),
        _dense(stored.value_w2, stored.value_b2),
    )
    return Weights(first, blocks, policy, value)


def read_weights(path: Path) -> Weights:
    """Raises FormatError."""
    try:
        with path.open("rb") as file:
            data = (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file).read(LARGEST)
        net = net_message().FromString(data)
    except (DecodeError, EOFError, zlib.error, gzip.BadGzipFile):
        net = None
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from None
    if net is None or net.magic != MAGIC:
        raise FormatError(f"{path} is not an Lc0 net of up to {LARGEST >> 30} GB in protobuf, or is damaged")
    try:
        for part, (last, names) in _LIMITS.items():
            if (kind := getattr(net.format.layout, part)) > last:
                raise NotImplementedError(names.get(kind, f"an unknown {part} ({kind})"))
        return _weights(net.weights)
    except NotImplementedError as error:
        raise FormatError(f"{path} has {error}, which Kibitz does not support") from None
    except ValueError as error:
        raise FormatError(f"{path} is damaged: {error}") from None


def _store(affine: Affine, weights: Any, biases: Any) -> None:
    for layer, values in ((weights, affine.weights), (biases, affine.biases)):
        layer.low, layer.high = float(values.min()), float(values.max())
        layer.steps = ((values - layer.low) / (layer.high - layer.low or 1) * 65535).round().astype("<u2").tobytes()


def write_weights(path: Path, weights: Weights) -> None:
    net = net_message()(magic=MAGIC, least={"major": 0, "minor": 21, "patch": 0})
    stored, is_convolutional, is_wdl = (
        net.weights,
        weights.policy[1].weights.ndim == 4,
        len(weights.value[2].biases) == 3,
    )
    net.format.encoding, layout = 1, net.format.layout
    layout.input, layout.body = 1, 4 if any(block.excitation for block in weights.blocks) else 3
    layout.policy, layout.value, layout.output = 1 + is_convolutional, 1 + is_wdl, 1 + is_wdl
    convolutions = [(weights.input, stored.input), (weights.value[0], stored.value)]
    for block in weights.blocks:
        message = stored.blocks.add()
        convolutions += [(block.first, message.first), (block.second, message.second)]
        if block.excitation:
            _store(block.excitation[0], message.excitation.w1, message.excitation.b1)
            _store(block.excitation[1], message.excitation.w2, message.excitation.b2)
    if is_convolutional:
        convolutions += [(weights.policy[0], stored.policy1), (weights.policy[1], stored.policy)]
    else:
        convolutions.append((weights.policy[0], stored.policy))
        _store(weights.policy[1], stored.policy_w, stored.policy_b)
    for affine, message in convolutions:
        _store(affine, message.weights, message.biases)
    _store(weights.value[1], stored.value_w1, stored.value_b1)
    _store(weights.value[2], stored.value_w2, stored.value_b2)
    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(net.SerializeToString(), 6, mtime=0))
