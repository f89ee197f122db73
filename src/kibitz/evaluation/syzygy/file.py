"""Reading the header of a .rtbw file. The rest stays on disk until it is probed."""

import struct
from itertools import groupby
from math import comb
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from kibitz.errors import FormatError
from kibitz.evaluation.syzygy.numbering import KING_PAIRS, TRIPLES, Layout, pawn_placings
from kibitz.evaluation.syzygy.unpacking import LONGEST_CODE, MOST_SYMBOLS, Packing, measure_runs
from kibitz.native import Array, Struct, as_array, as_numpy
from kibitz.rules.pieces import PAWN, kind_of, piece_of

MAGIC = b"\x71\xe8\x23\x5d"
_IS_CONSTANT, _CHECKSUM_BYTES = 0x80, 16


class Table(Struct):
    """One ending, as its name gives it: White's men first. Its parts go by the leading pawn's file, then by mover."""

    layouts: Annotated[Array[Layout], 8]
    packings: Annotated[Array[Packing], 8]
    is_symmetric: bool  # then only White's moves are stored
    is_damaged: bool


def men_of(name: str) -> list[int]:
    """From a name such as KRPvKR."""
    sides = enumerate(name.upper().split("V"))
    return [piece_of("PNBRQK".index(letter), colour) for colour, side in sides for letter in side]


class _Header:
    def __init__(self, data: np.ndarray) -> None:
        self.data, self.at = data, 0

    def read(self, form: str) -> tuple[Any, ...]:
        return struct.unpack_from(f"<{form}", self.data.data, self.skip(struct.calcsize(f"<{form}")))

    def skip(self, size: int, alignment: int = 1) -> int:
        """Returns where those bytes begin."""
        self.at += -self.at % alignment + size
        if self.at + _CHECKSUM_BYTES > len(self.data):
            raise ValueError("it is cut short")
        return self.at - size


def _lay_out(layout: Layout, men: list[int], orders: list[int], file: int) -> int:
    """`orders` say which digits are the first group's and the other side's pawns'. Returns the number of positions."""
    has_pawns = kind_of(men[0]) == PAWN
    leading = men.count(men[0]) if has_pawns else 3 if sum(men.count(each) == 1 for each in men) > 2 else 2
    sizes = [leading, *(len(list(run)) for _, run in groupby(men[leading:]))]
    placings = [pawn_placings(leading, file) if has_pawns else TRIPLES if leading == 3 else KING_PAIRS]
    for group in range(1, len(sizes)):
        placings.append(comb((48 if group < len(orders) else 64) - sum(sizes[:group]), sizes[group]))
    digits, size = list(range(len(orders), len(sizes))), 1
    for order, group in sorted((order, group) for group, order in enumerate(orders)):
        digits.insert(order, group)
    for group in digits:
        layout.factors[group], layout.group_sizes[group] = size, sizes[group]
        size *= placings[group]
    as_numpy(layout.men)[: len(men)], layout.count, layout.group_count = men, len(men), len(sizes)
    return size


def _read_codes(header: _Header, packing: Packing) -> None:
    packing.data = as_array(header.data)
    if header.read("B")[0] & _IS_CONSTANT:
        (packing.constant,) = header.read("B")
        return
    block_bits, packing.span_bits, spare, packing.blocks, longest, shortest = header.read("BBBIBB")
    if not (0 < shortest <= longest <= LONGEST_CODE and block_bits < 20 and packing.span_bits < 32 and packing.blocks):
        raise ValueError("its header is wrong")
    packing.block_bytes, packing.lengths, packing.shortest = 1 << block_bits, packing.blocks + spare, shortest
    *firsts, packing.symbols = header.read(f"{longest - shortest + 2}H")
    as_numpy(packing.first_symbols)[shortest : longest + 1], least = firsts, 0
    for length in range(longest - 1, shortest - 1, -1):  # a canonical code, in which the longer ones are the lower
        least = (least + firsts[length - shortest] - firsts[length + 1 - shortest]) // 2
        packing.least_codes[length] = least << (LONGEST_CODE - length)
    packing.pairs_at = header.skip(3 * packing.symbols + packing.symbols % 2)
    packing.runs = as_array(np.zeros(packing.symbols, np.int32))
    if packing.symbols > MOST_SYMBOLS or not measure_runs(packing):
        raise ValueError("its symbols are wrong")


def _read(path: Path, table: Table) -> None:
    header, named = _Header(np.memmap(path, np.uint8, "r")), men_of(path.stem)
    if header.read("4sx")[0] != MAGIC:
        raise ValueError("it does not begin as a Syzygy table does")
    pawn_sides, (white, black) = len({each for each in named if kind_of(each) == PAWN}), path.stem.upper().split("V")
    table.is_symmetric = white == black
    layouts, packings, parts = table.layouts, table.packings, []
    for file in range(4 if pawn_sides else 1):
        orders, codes = header.read(f"{max(pawn_sides, 1)}B"), header.read(f"{len(named)}B")
        for mover in range(2 - table.is_symmetric):
            men = [piece_of((code >> 4 * mover & 7) - 1, code >> 4 * mover + 3 & 1) for code in codes]
            if sorted(men) != sorted(named):
                raise ValueError("it holds another ending")
            parts.append(packing := packings[2 * file + mover])
            packing.size = _lay_out(layouts[2 * file + mover], men, [each >> 4 * mover & 15 for each in orders], file)
    header.skip(0, 2)
    for packing in parts:
        _read_codes(header, packing)
    packed = [packing for packing in parts if packing.blocks]
    for packing in packed:
        packing.index_at = header.skip(6 * -(-packing.size >> packing.span_bits))
    for packing in packed:
        packing.lengths_at = header.skip(2 * packing.lengths)
    for packing in packed:
        packing.blocks_at = header.skip(packing.blocks * packing.block_bytes, 64)
    table.targets["packings"] = parts  # which keep the file mapped


def read_table(path: Path, table: Table) -> None:
    """Raises FormatError."""
    try:
        _read(path, table)
    except (OSError, ValueError) as error:
        table.is_damaged = True
        raise FormatError(f"the table for {path.stem} is damaged: {getattr(error, 'strerror', error)}") from None
