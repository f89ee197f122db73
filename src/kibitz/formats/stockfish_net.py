"""The `.nnue` files of Stockfish 17.1: HalfKAv2_hm inputs, then eight stacks of three layers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.native import I32, U8, Array, as_array, kernel

VERSION, INPUTS_HASH, COMPRESSED = 0x7AF3_2F20, 0x7F23_4CB8, b"COMPRESSED_LEB128"
KING_SQUARES, PLANES, STACKS = 32, 11, 8
FIRST_OUTPUTS, SECOND_OUTPUTS = 16, 32
MAX_WIDTH, MAX_BYTES = 4096, 300 << 20
_HALFKP_VERSION = 0x7AF3_2F16
_WIDTH_BITS = 14
"""The inputs' hash has twice the width XORed into these."""
_OTHER_INPUTS = {0x5F23_4CB8: "HalfKAv2", 0x8F23_4CB8: "Full_Threats"}


@dataclass(frozen=True)
class Layer:
    biases: NDArray[np.int32]
    weights: NDArray[np.int8]
    """By output, then input."""


@dataclass(frozen=True)
class StockfishNet:
    biases: NDArray[np.int16]
    weights: NDArray[np.int16]
    """By king square, plane, square and neuron. Kings go h8, g8, f8, e8, h7...; both kings share the last plane."""
    material: NDArray[np.int32]
    """Likewise, but by stack in place of neuron: what Stockfish calls PSQT."""
    stacks: list[tuple[Layer, Layer, Layer]]


def stack_hash(width: int) -> int:
    """Stockfish's digest of the layers' kinds and sizes."""
    digest = 0xEC42_E90D ^ 2 * width
    for outputs in (FIRST_OUTPUTS, SECOND_OUTPUTS, 1):
        digest = (0xCC03_DAE4 + outputs) ^ digest >> 1 ^ (digest & 1) << 31
        digest = (digest + 0x538D_24C7 * (outputs > 1)) % 2**32
    return digest


@kernel
def _decode(data: Array[U8], start: int, end: int, numbers: Array[I32], count: int) -> int:
    """Read `count` signed LEB128 numbers. Returns where they end, or -1 if that is past `end`."""
    for index in range(count):
        value, shift, byte = 0, 0, 128
        while byte & 128:
            if start == end or shift > 28:
                return -1
            byte, start = data[start], start + 1
            value, shift = value | (byte & 127) << shift, shift + 7
        numbers[index] = value - ((byte & 64) << shift - 6)
    return start


class _Reader:
    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_BYTES:
            raise FormatError(f"{path} is not a net of Stockfish 17.1: it is over {MAX_BYTES >> 20} MB")
        self.path, self.data, self.at = path, np.fromfile(path, np.uint8), 0

    def take(self, count: int, dtype: str = "u1") -> NDArray[Any]:
        start, self.at = self.at, self.at + count * np.dtype(dtype).itemsize
        if self.at > len(self.data):
            raise FormatError(f"{self.path} is cut short")
        return self.data[start : self.at].view(dtype)

    def word(self) -> int:
        return int(self.take(1, "<u4")[0])

    def foreign(self, what: str) -> FormatError:
        return FormatError(f"{self.path} {what}: only nets shaped like Stockfish 17.1's (HalfKAv2_hm) can be read")

    def compressed(self, dtype: type, *shape: int) -> NDArray[Any]:
        if self.take(len(COMPRESSED)).tobytes() != COMPRESSED:
            raise self.foreign("is not compressed with LEB128")
        block, at = self.take(self.word()), 0
        numbers: NDArray[Any] = np.empty(shape, dtype)
        part = np.empty(numbers[0].size, np.int32)
        for index in range(len(numbers)):  # a part at a time, so as not to hold them all in 32 bits
            if (at := _decode(as_array(block), at, len(block), as_array(part), len(part))) < 0:
                break
            numbers[index] = part.reshape(shape[1:])
        if at != len(block):
            raise FormatError(f"{self.path} is damaged: a block has the wrong number of weights")
        return numbers

    def layer(self, outputs: int, inputs: int) -> Layer:
        return Layer(self.take(outputs, "<i4").copy(), self.take(outputs * inputs, "i1").reshape(outputs, -1).copy())

    def stack(self, width: int) -> tuple[Layer, Layer, Layer]:
        if self.word() != stack_hash(width):
            raise FormatError(f"{self.path} is damaged: a stack of layers has the wrong hash")
        return self.layer(FIRST_OUTPUTS, width), self.layer(SECOND_OUTPUTS, 32), self.layer(1, SECOND_OUTPUTS)

    def header(self) -> int:
        """Returns the width."""
        if (version := self.word()) != VERSION:
            raise self.foreign("is a HalfKP net" if version == _HALFKP_VERSION else "is not in a known format")
        whole = self.word()
        self.take(self.word())  # a description
        inputs = self.word()
        if (inputs ^ INPUTS_HASH) >> _WIDTH_BITS:
            names = [name for known, name in _OTHER_INPUTS.items() if not (inputs ^ known) >> _WIDTH_BITS]
            raise self.foreign(f"has {names[0] if names else 'unknown'} inputs")
        width = (inputs ^ INPUTS_HASH) // 2
        if not 0 < width <= MAX_WIDTH or width % 128 or whole != inputs ^ stack_hash(width):
            raise self.foreign("has other layers")
        return width


def read_net(path: Path) -> StockfishNet:
    """Raises FormatError."""
    try:
        reader = _Reader(path)
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from None
    width = reader.header()
    biases = reader.compressed(np.int16, 1, width)[0]
    weights = reader.compressed(np.int16, KING_SQUARES, PLANES, 64, width)
    material = reader.compressed(np.int32, KING_SQUARES, PLANES, 64, STACKS)
    stacks = [reader.stack(width) for _ in range(STACKS)]
    if reader.at != len(reader.data):
        raise FormatError(f"{path} is damaged: it goes on after its last layer")
    return StockfishNet(biases, weights, material, stacks)
