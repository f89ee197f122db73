"""The random numbers of Zobrist hashing. They never change, because stored opening books are indexed by them."""

import hashlib
from typing import Annotated

import numpy as np

from kibitz.native import U64, Array, Struct, exported


class Keys(Struct):
    piece: Annotated[Array[Array[U64]], 12, 64]
    castling: Annotated[Array[U64], 64]  # by the rook's square
    en_passant: Annotated[Array[U64], 64]
    black_to_move: U64


KEYS = exported(Keys())
KEYS.memory.view(np.uint64)[:] = np.frombuffer(hashlib.shake_128(b"Kibitz").digest(Keys.dtype.itemsize), "<u8")
