"""A table's values: Huffman codes in blocks, for symbols that each stand for a value or for two other symbols."""

from typing import Annotated

from kibitz.native import I32, U8, Array, Struct, inline, kernel

LONGEST_CODE, MOST_SYMBOLS = 32, 4096
DAMAGED = -1
_LEAF, _LONGEST_RUN = MOST_SYMBOLS - 1, 1 << 16


class Packing(Struct):
    """Offsets are into `data`, the whole file. Every read is checked against them, as the file may be damaged."""

    data: Array[U8]
    constant: int  # the only value, where there are no blocks
    size: int
    span_bits: int  # the index has an entry for every 2 ** span_bits values
    block_bytes: int
    blocks: int
    lengths: int  # those of the blocks, and a few more that the index may point at
    symbols: int
    shortest: int
    index_at: int
    lengths_at: int
    blocks_at: int
    pairs_at: int
    least_codes: Annotated[Array[int], LONGEST_CODE + 1]  # by length, and padded to the longest
    first_symbols: Annotated[Array[int], LONGEST_CODE + 1]
    runs: Array[I32]  # how many values each symbol stands for


@inline
def _short(data: Array[U8], at: int) -> int:
    return data[at] | data[at + 1] << 8


@inline
def _halves(packing: Packing, symbol: int) -> tuple[int, int]:
    at = packing.pairs_at + 3 * symbol
    return _short(packing.data, at) & 0xFFF, _short(packing.data, at + 1) >> 4


@kernel
def measure_runs(packing: Packing) -> bool:
    """Fill in `runs`, which begin at zero. False if the symbols do not make trees."""
    waiting = packing.symbols
    while waiting:
        before = waiting
        for symbol in range(packing.symbols):
            if not packing.runs[symbol]:
                left, right = _halves(packing, symbol)
                if right == _LEAF:
                    packing.runs[symbol] = 1
                elif max(left, right) < packing.symbols and packing.runs[left] and packing.runs[right]:
                    run = packing.runs[left] + packing.runs[right]
                    packing.runs[symbol] = run if run <= _LONGEST_RUN else 0
                waiting -= packing.runs[symbol] > 0
        if waiting == before:
            return False
    return True


@inline
def _locate(packing: Packing, number: int) -> tuple[int, int]:
    """The block that holds a value, and its place there. An entry of the index is for the middle of its span."""
    data, span, entry = packing.data, 1 << packing.span_bits, packing.index_at + 6 * (number >> packing.span_bits)
    block = _short(data, entry) | _short(data, entry + 2) << 16
    place = _short(data, entry + 4) + number % span - span // 2
    while place < 0 < block <= packing.lengths:
        block -= 1
        place += _short(data, packing.lengths_at + 2 * block) + 1
    while block < packing.lengths and place > _short(data, packing.lengths_at + 2 * block):
        place -= _short(data, packing.lengths_at + 2 * block) + 1
        block += 1
    return block, place


@inline
def _expand(packing: Packing, symbol: int, place: int) -> int:
    left, right = _halves(packing, symbol)
    while right != _LEAF:
        symbol, place = (left, place) if place < packing.runs[left] else (right, place - packing.runs[left])
        left, right = _halves(packing, symbol)
    return left


@kernel
def value_at(packing: Packing, number: int) -> int:
    """Or DAMAGED."""
    if not packing.blocks:
        return packing.constant
    if not 0 <= number < packing.size:
        return DAMAGED
    block, place = _locate(packing, number)
    if block >= packing.blocks or place < 0:
        return DAMAGED
    cursor = 8 * (packing.blocks_at + block * packing.block_bytes)
    end = cursor + 8 * packing.block_bytes
    while cursor < end:
        code = 0
        for offset in range(5):
            code = code << 8 | packing.data[(cursor >> 3) + offset]
        code, length = code >> (8 - (cursor & 7)) & 0xFFFF_FFFF, packing.shortest
        while code < packing.least_codes[length]:
            length += 1
        symbol = packing.first_symbols[length] + ((code - packing.least_codes[length]) >> (LONGEST_CODE - length))
        if symbol >= packing.symbols:
            return DAMAGED
        if place < packing.runs[symbol]:
            return _expand(packing, symbol, place)
        place, cursor = place - packing.runs[symbol], cursor + length
    return DAMAGED
