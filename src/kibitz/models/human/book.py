"""How many players have chosen each move in a known position, online and over the board."""

from typing import Any

from numpy.typing import NDArray

from kibitz.native import U8, U16, U32, Array, Struct, as_array, inline, kernel, signed
from kibitz.rules.position import Position


class Entry(Struct):
    key: U32
    move: U16
    online: U8  # 16 times the logarithm of one more than the count
    over_the_board: U8


class Book(Struct):
    entries: Array[Entry]  # in order of key
    size: int

    def open(self, entries: NDArray[Any]) -> None:
        self.entries, self.size = as_array(entries), len(entries)


@inline
def book_key(position: Position) -> int:
    return signed(position.key >> 32)


@kernel
def book_range(book: Book, position: Position) -> tuple[int, int]:
    key, low, high = book_key(position), 0, book.size
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if book.entries[middle].key < key else (low, middle)
    while high < book.size and book.entries[high].key == key:
        high += 1
    return low, high
