"""Everything in PGN that is not a move: tags, comments, and the clocks and evaluations in comments."""

import math

from kibitz.formats.pgn.symbols import (
    BACKSLASH,
    CLOSE_COMMENT,
    CLOSE_TAG,
    COLON,
    DASH,
    DOT,
    HASH,
    OPEN_TAG,
    PERCENT,
    PLUS,
    QUOTE,
    SPACE,
    TAB,
    ZERO,
    is_digit,
    is_letter,
    is_line_end,
    spelling,
    spells,
)
from kibitz.native import U8, Array, inline, kernel

MATE_EVALUATION = 100_000
"""An evaluation is White's centipawns, or for a mate this less its number of moves."""
_CLOCK, _EVALUATION = spelling("clk"), spelling("eval")


@inline
def line_end(text: Array[U8], at: int, end: int) -> int:
    while at < end and not is_line_end(text[at]):
        at += 1
    return at


@inline
def after_blanks(text: Array[U8], at: int) -> int:
    while text[at] == SPACE or text[at] == TAB:
        at += 1
    return at


@kernel
def tag_value(text: Array[U8], at: int) -> int:
    """Where the value starts if a tag stands at `at`, else 0. Its quote may be a curly one."""
    if text[at] != OPEN_TAG or not is_letter(text[after_blanks(text, at + 1)]):
        return 0
    at = after_blanks(text, at + 1)
    while is_letter(text[at]) or is_digit(text[at]) or text[at] in (95, DASH):
        at += 1
    at = after_blanks(text, at)
    return at + 1 if text[at] == QUOTE or text[at] > 127 else 0


@kernel
def tag_end(text: Array[U8], at: int, end: int) -> int:
    """From a tag's value to after its bracket. Quotes inside values are often left unescaped."""
    closed = False
    while at < end and not is_line_end(text[at]):
        if closed and text[at] == CLOSE_TAG:
            return at + 1
        closed = text[at] == QUOTE or text[at] > 127 or (closed and text[at] == SPACE)
        at += 2 if text[at] == BACKSLASH and not is_line_end(text[at + 1]) else 1
    return min(at, end)


@kernel
def next_tags(text: Array[U8], at: int, end: int) -> int:
    """The next tag that starts a line, or `end`."""
    while at < end:
        at = after_blanks(text, line_end(text, at, end) + 1)
        if at < end and tag_value(text, at):
            return at
    return end


@kernel
def _decimal(text: Array[U8], at: int) -> tuple[float, int]:
    """A number without a sign, or NaN, and where it ends."""
    value, unit = 0.0 if is_digit(text[at]) else math.nan, 1.0
    while is_digit(text[at]):
        value, at = 10 * value + text[at] - ZERO, at + 1
    if text[at] == DOT:
        at += 1
        while is_digit(text[at]):
            value, unit, at = value + unit / 10 * (text[at] - ZERO), unit / 10, at + 1
    return value, at


@inline
def _after_space(text: Array[U8], at: int) -> int:
    while 0 < text[at] <= SPACE:
        at += 1
    return at


@inline
def _seconds(text: Array[U8], at: int) -> float:
    total, at = _decimal(text, at)
    while text[at] == COLON:
        part, at = _decimal(text, at + 1)
        total = 60 * total + part
    return total


@inline
def _evaluation(text: Array[U8], at: int) -> float:
    is_mate = text[at] == HASH
    at += int(is_mate)
    sign = -1 if text[at] == DASH else 1
    value, _ = _decimal(text, at + int(text[at] in (DASH, PLUS)))
    return sign * (MATE_EVALUATION - value if is_mate else 100 * value)


@kernel
def read_comment(text: Array[U8], at: int, end: int) -> tuple[int, float, float]:
    """Where a comment stops, with its clock and evaluation or NaN. One that is never closed stops at the next tags."""
    clock = evaluation = math.nan
    while at < end and text[at] != CLOSE_COMMENT:
        if text[at] == PERCENT and spells(text, at + 1, _CLOCK):
            clock = _seconds(text, _after_space(text, at + 4))
        elif text[at] == PERCENT and spells(text, at + 1, _EVALUATION):
            evaluation = _evaluation(text, _after_space(text, at + 5))
        elif text[at] == OPEN_TAG and is_line_end(text[at - 1]) and tag_value(text, at):
            break
        at += 1
    return at, clock, evaluation
