"""Colours, pieces and squares as numbers. Squares are python-chess's: a1 is 0, h1 is 7, h8 is 63."""

from kibitz.native import U64, inline, unsigned

WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_KIND = range(7)
EMPTY = 2 * NO_KIND
NO_SQUARE = 64

NOWHERE = unsigned(0)
EVERYWHERE = unsigned(-1)
FILE_A = unsigned(0x0101_0101_0101_0101)
FILE_H = unsigned(0x8080_8080_8080_8080)
RANK_1 = unsigned(0xFF)
BACK_RANKS = unsigned(0xFF00_0000_0000_00FF)
DARK_SQUARES = unsigned(0xAA55_AA55_AA55_AA55)


@inline
def piece_of(kind: int, colour: int) -> int:
    return 2 * kind + colour


@inline
def kind_of(piece: int) -> int:
    return piece >> 1


@inline
def colour_of(piece: int) -> int:
    return piece & 1


@inline
def relative(square: int, colour: int) -> int:
    """The square as `colour` sees it, playing up the board."""
    return square ^ (56 * colour)


@inline
def relative_rank(rank: int, colour: int) -> U64:
    """The squares of a rank, counted from 0 on the side of `colour`."""
    return RANK_1 << relative(8 * rank, colour)


@inline
def forward(colour: int) -> int:
    """What a pawn's step adds to its square."""
    return 8 - 16 * colour


@inline
def distance(one: int, other: int) -> int:
    """In king moves."""
    return max(abs((one & 7) - (other & 7)), abs((one >> 3) - (other >> 3)))
