"""The bytes of movetext as ASCII symbols, whatever a word processor or a code page has made of them."""

from kibitz.native import U8, Array, inline, kernel

(SPACE, TAB, LINE_FEED, RETURN, QUOTE, BACKSLASH, DOT, DASH, COLON, SLASH, STAR, DOLLAR, PERCENT, SEMICOLON) = (
    b' \t\n\r"\\.-:/*$%;'
)
(OPEN_TAG, CLOSE_TAG, OPEN_COMMENT, CLOSE_COMMENT, OPEN_VARIATION, CLOSE_VARIATION) = b"[]{}()"
(ZERO, ONE, TWO, EIGHT, NINE, LETTER_A, LETTER_H, LETTER_O, LETTER_X, LETTER_Z, HASH, PLUS, EQUALS, BANG, QUERY) = (
    b"01289ahoxz#+=!?"
)
HALF, ORNAMENT = 0xBD, ord("~")
FIGURINE = 1
"""FIGURINE + kind stands for a piece's picture."""
PADDING = 16
"""Zero bytes that must follow a text, so that looking ahead needs no check."""


@inline
def is_digit(symbol: int) -> bool:
    return ZERO <= symbol <= NINE


@inline
def lower(symbol: int) -> int:
    """Right for letters only."""
    return symbol | 32


@inline
def is_letter(symbol: int) -> bool:
    return LETTER_A <= lower(symbol) <= LETTER_Z


@inline
def is_line_end(symbol: int) -> bool:
    return symbol in (LINE_FEED, RETURN)


@kernel
def _foreign_symbol(text: Array[U8], at: int) -> tuple[int, int]:
    lead, second, third = text[at], text[at + 1], text[at + 2]
    code, size = lead, 1  # Windows-1252, unless the bytes are UTF-8
    if 0xC2 <= lead < 0xE0 and second >> 6 == 2:
        code, size = (lead & 31) << 6 | second & 63, 2
    elif 0xE0 <= lead < 0xF0 and second >> 6 == 2 and third >> 6 == 2:
        code, size = (lead & 15) << 12 | (second & 63) << 6 | third & 63, 3
    if 0x2654 <= code <= 0x265F:
        return FIGURINE + 5 - (code - 0x2654) % 6, size
    if 0x2010 <= code <= 0x2015 or code in (0x96, 0x97, 0x2212):
        return DASH, size
    if 0x2000 <= code <= 0x200F or code in (0xA0, 0x202F, 0x2028, 0x3000, 0xFEFF):
        return SPACE, size
    if code in (0x85, 0x2026):
        return DOT, size
    if code == 0xD7:
        return LETTER_X, size
    if code == HALF:
        return HALF, size
    is_foreign_letter = 0xC0 <= code < 0x2000
    return (LETTER_Z if is_foreign_letter else ORNAMENT), size


@inline
def symbol_at(text: Array[U8], at: int) -> tuple[int, int]:
    """The symbol and its length in bytes. All blanks and commas are SPACE."""
    byte = text[at]
    if byte < 128:
        return (SPACE if byte <= SPACE or byte == 44 else byte), 1
    return _foreign_symbol(text, at)


@inline
def spells(text: Array[U8], at: int, word: int) -> bool:
    """Whether the letters at `at` are those of `word`, made by `spelling`, in either case."""
    while word and lower(text[at]) == word & 255:
        word, at = word >> 8, at + 1
    return word == 0


def spelling(word: str) -> int:
    return int.from_bytes(word.encode(), "little")
