"""The human model's file of weights. It also holds an NNUE, an opening book and, once calibrated, the dial."""

import math
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.formats.weights import Tensors, load_weights, save_weights

KIND, VERSION = "human", 2
"""Version 1 lacked some layers and the dial, and did not pack its tables."""
_STEPS_A_DEVIATION = 10
_LARGEST_TABLE = 1 << 24
_DIAL = {"blitz": (8,), "rapid": (8,)}


@dataclass(frozen=True)
class Contents:
    network: Tensors
    """Named as in the trainer's module."""
    net: Tensors
    book: NDArray[np.uint8]
    notes: dict[str, str]
    dial: Tensors = field(default_factory=dict)
    """By speed."""


def _under(prefix: str, tensors: Tensors) -> Tensors:
    return {name.removeprefix(prefix): each for name, each in tensors.items() if name.startswith(prefix)}


def _unpacked(packed: NDArray[Any], shape: list[int]) -> NDArray[np.int8]:
    if not 0 < math.prod(shape) <= _LARGEST_TABLE:
        raise ValueError("a table is too large")
    return np.frombuffer(zlib.decompressobj().decompress(packed.data, math.prod(shape)), np.int8).reshape(shape)


def read_model(path: Path) -> Contents:
    """Raises FormatError."""
    tensors, notes = load_weights(path, KIND, VERSION)
    try:
        network = _under("model/", tensors)
        for name, shape in _under("shape/", tensors).items():
            network[name] = _unpacked(network[name], shape.tolist())
        for name, steps in _under("steps/", tensors).items():
            network[name] = network[name] * steps.astype(np.float32)
        dial = _under("dial/", tensors)
        if {speed: table.shape[1:] for speed, table in dial.items()} not in ({}, _DIAL):
            raise ValueError("its dial is not whole")
        return Contents(network, _under("net/", tensors), tensors["book"], notes, dial)
    except (KeyError, TypeError, ValueError, zlib.error) as error:
        raise FormatError(f"{path} is damaged: {error}") from None


def write_model(path: Path, contents: Contents) -> None:
    """Tables are stored as small multiples of a step, which zlib packs to five bits or so."""
    tensors: Tensors = {"book": contents.book} | {f"net/{name}": each for name, each in contents.net.items()}
    for name, weight in contents.network.items():
        if name.endswith("_table"):
            step = np.float32(max(weight.std() / _STEPS_A_DEVIATION, abs(weight).max() / 127, 1e-6))
            multiples = (weight / step).round().astype(np.int8)
            tensors[f"model/{name}"] = np.frombuffer(zlib.compress(multiples.tobytes()), np.uint8)
            tensors[f"shape/{name}"], tensors[f"steps/{name}"] = np.array(weight.shape), np.array([step])
        else:
            tensors[f"model/{name}"] = weight.astype(np.float16)
    tensors |= {f"dial/{speed}": each for speed, each in contents.dial.items()}
    save_weights(path, KIND, VERSION, tensors, contents.notes)


def amend_model(source: Path, tensors: Tensors, notes: dict[str, str], path: Path) -> None:
    """Write the file `source` with these additions. The rest is not rounded again."""
    kept, noted = load_weights(source, KIND, VERSION)
    save_weights(path, KIND, VERSION, kept | tensors, noted | notes)
