"""A position with its labels, in 32 bytes."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.native import I16, U8, U64, Array, Struct, bit, inline, kernel, lowest, without_lowest
from kibitz.parallel import Journal
from kibitz.rules.conversion import set_up
from kibitz.rules.pieces import NO_SQUARE, NOWHERE, colour_of, kind_of
from kibitz.rules.position import Position, occupancy

FORMAT = "self-play samples 1"
SUFFIX = ".selfplay"


class Sample(Struct):
    occupied: U64
    pieces: Annotated[Array[U8], 16]  # two to a byte, in the order of their squares
    score: I16  # the mover's, by search
    result: U8  # the mover's, in half points
    side: U8
    halfmoves: U8


@inline
def piece_at(sample: Sample, index: int) -> int:
    return sample.pieces[index >> 1] >> 4 * (index & 1) & 15


@kernel
def pack(position: Position, score: int, sample: Sample) -> None:
    """Fill in a zeroed sample, but for its result."""
    sample.occupied, sample.score = occupancy(position), score
    sample.side, sample.halfmoves = position.side, position.halfmoves
    rest, index = sample.occupied, 0
    while rest:
        sample.pieces[index >> 1] |= position.board[lowest(rest)] << 4 * (index & 1)
        rest, index = without_lowest(rest), index + 1


@inline
def place_men(sample: Sample, position: Position) -> None:
    """Set the side to move, the bitboards and the occupied squares, and nothing else."""
    position.side, position.colours[0], position.colours[1] = sample.side, NOWHERE, NOWHERE
    for kind in range(6):
        position.kinds[kind] = NOWHERE
    rest, index = sample.occupied, 0
    while rest:
        piece = position.board[lowest(rest)] = piece_at(sample, index)
        position.kinds[kind_of(piece)] |= bit(lowest(rest))
        position.colours[colour_of(piece)] |= bit(lowest(rest))
        rest, index = without_lowest(rest), index + 1


@kernel
def unpack(sample: Sample, position: Position) -> None:
    """A sample knows nothing of castling and en passant."""
    men = Position()
    place_men(sample, men)
    set_up(position, men.kinds, men.colours[1], sample.side, NOWHERE, NO_SQUARE)
    position.halfmoves = sample.halfmoves


def read_samples(paths: Iterable[Path], first: bytes | bytearray = b"") -> NDArray[Any]:
    """The samples in `first` and in these files, in the order of their games. Raises FormatError and JournalError."""
    data = bytearray(first)
    for path in paths:
        with Journal(path, None) as journal:
            if journal.settings.get("format") != FORMAT:
                raise FormatError(f"{path} does not hold {FORMAT}")
            for _, chunk in journal.items():
                data += chunk
    return np.frombuffer(data, Sample.dtype)
