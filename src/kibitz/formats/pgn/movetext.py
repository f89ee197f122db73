"""The moves of one game, with its variations, comments and glyphs, each move checked."""

import math
from typing import Annotated

import numpy as np

from kibitz.formats.pgn.notation import LONGEST_WORD, UNREADABLE, Word, add_symbol, read_move
from kibitz.formats.pgn.scanner import line_end, read_comment, tag_value
from kibitz.formats.pgn.symbols import (
    BANG,
    CLOSE_COMMENT,
    CLOSE_TAG,
    CLOSE_VARIATION,
    COLON,
    DASH,
    DOLLAR,
    DOT,
    EQUALS,
    HALF,
    LINE_FEED,
    ONE,
    OPEN_COMMENT,
    OPEN_TAG,
    OPEN_VARIATION,
    ORNAMENT,
    PERCENT,
    PLUS,
    QUERY,
    SEMICOLON,
    SLASH,
    SPACE,
    STAR,
    TWO,
    ZERO,
    is_digit,
    is_letter,
    is_line_end,
    spelling,
    spells,
    symbol_at,
)
from kibitz.native import F32, I32, U8, U16, Array, Struct, inline, kernel
from kibitz.rules.making import copy_position, make, pass_turn
from kibitz.rules.moves import NO_MOVE
from kibitz.rules.position import Position

MAX_NESTING = 200
MAX_PLIES = 20_000
"""The rules allow no game of 18,000."""

# Faults, beside those of a move, which are negative.
FINE, UNCLOSED_COMMENT, UNBALANCED, TOO_DEEP, TOO_LONG, BAD_START = range(6)
NO_RESULT, WHITE_WINS, BLACK_WINS, DRAW, UNFINISHED = range(5)
MOVE, COMMENT, GLYPH, BRANCH, RETURN, SIGN = range(6)
_EN_PASSANT, _NOVELTY = spelling("ep"), spelling("n")
# Most words hold only bytes that stand for themselves, and are copied without a closer look.
_IS_PLAIN = np.array([bytes([byte]).isalnum() and byte not in b"xX" for byte in range(256)], np.int64)


class Token(Struct):
    """One part of a game's tree."""

    kind: U16
    value: U16  # a move, a glyph, or whether the move before a sign checks
    start: I32  # the text of a comment, or of a word that may end in a sign
    end: I32


class Entry(Struct):
    """Where one game is, in the text and in the arrays."""

    start: I32
    movetext: I32
    end: I32
    first_ply: I32
    plies: I32
    first_token: I32
    tokens: I32
    result: I32
    fault: I32
    fault_at: I32
    fault_ply: I32


class Branch(Struct):
    """A line that is being read: the position now, and the one that a variation would start from."""

    positions: Annotated[Array[Position], 2]
    turn: int  # which of them is now
    ply: int
    moved: bool


class Reader(Struct):
    text: Array[U8]
    length: int
    codes: Array[U16]  # the main lines of all games so far, as are the next two
    clocks: Array[F32]
    evaluations: Array[F32]
    tokens: Array[Token]
    depth: int
    branches: Annotated[Array[Branch], MAX_NESTING + 1]


@inline
def _add_token(reader: Reader, entry: Entry, kind: int, value: int, start: int, end: int) -> None:
    token = reader.tokens[entry.first_token + entry.tokens]
    token.kind, token.value, token.start, token.end = kind, value, start, end
    entry.tokens += 1


@inline
def _ends_word(symbol: int) -> bool:
    if symbol <= SPACE:
        return symbol == SPACE
    return symbol in (
        DOT,
        OPEN_COMMENT,
        CLOSE_COMMENT,
        OPEN_VARIATION,
        CLOSE_VARIATION,
        DOLLAR,
        SEMICOLON,
        OPEN_TAG,
        STAR,
    )


@kernel
def read_word(text: Array[U8], at: int, word: Word) -> tuple[int, int, int]:
    """Fill in `word`. Returns where it ends, its glyph such as `!?` or 0, and its other symbols packed in bytes."""
    word.length, marks, packed = 0, 0, 0
    while _IS_PLAIN[text[at]] and word.length < LONGEST_WORD and text[at + 1] != OPEN_VARIATION:
        word.symbols[word.length], word.length = text[at], word.length + 1
        at, packed = at + 1, packed << 8 | text[at]
    symbol, size = symbol_at(text, at)
    while not _ends_word(symbol):
        add_symbol(word, symbol)
        if symbol in (BANG, QUERY):
            marks = (3 * marks + 1 + int(symbol == QUERY)) & 63
        else:
            packed = packed << 8 | (DASH if symbol == COLON else symbol)
        at += size
        if text[at] == OPEN_VARIATION and is_letter(text[at + 1]) and text[at + 2] == CLOSE_VARIATION:  # as in e8(Q)
            add_symbol(word, text[at + 1])
            at += 3
        symbol, size = symbol_at(text, at)
    return at, (0, 1, 2, 0, 3, 5, 0, 6, 4)[marks] if marks < 9 else 0, packed


def _packed(*symbols: int) -> int:
    return int.from_bytes(bytes(symbols), "big")


_WHITE_WINS, _BLACK_WINS, _NULL_MOVE = _packed(ONE, DASH, ZERO), _packed(ZERO, DASH, ONE), _packed(DASH, DASH)
_DRAWS = tuple(
    _packed(*symbols)
    for symbols in ((ONE, SLASH, TWO, DASH, ONE, SLASH, TWO), (ONE, SLASH, TWO), (HALF, DASH, HALF), (HALF,))
)


@inline
def _is_number(word: Word) -> bool:
    """Castling with zeros is no number."""
    digits = 0
    while digits < word.length and is_digit(word.symbols[digits]):
        digits += 1
    return digits == word.length and word.length > 0 and word.symbols[0] != ZERO


@inline
def _is_aside(word: Word, packed: int) -> bool:
    """A move number, a verdict such as `+-`, a novelty's N, or `e.p.` or one of its letters."""
    if word.length == 0:
        return packed != _NULL_MOVE
    if word.length == 1 and word.symbols[0] in (101, 112):
        return True
    is_spelled = spells(word.symbols, 0, _EN_PASSANT if word.length == 2 else _NOVELTY)
    return (word.length <= 2 and is_spelled) or _is_number(word)


@inline
def _may_end_in_sign(word: Word, packed: int) -> bool:
    """A novelty's N, or any last symbol of a sign but a check's lone plus. `signs` reads them, when they are wanted."""
    last, before = packed & 255, packed >> 8 & 255
    if last == PLUS:
        return before in (DASH, EQUALS, SLASH, PLUS)
    return last in (DASH, EQUALS, ORNAMENT) or (word.length == 1 and spells(word.symbols, 0, _NOVELTY))


@inline
def _trim(word: Word) -> None:
    """Drop a move number that has no dot, and an `ep` or the `e` of an `e.p.` that has no space."""
    while word.length > 3 and word.symbols[word.length - 1] in (101, 112) and word.symbols[word.length - 2] != ZERO:
        word.length -= 1
    digits = 0
    while digits < word.length - 2 and is_digit(word.symbols[digits]) and word.symbols[0] != ZERO:
        digits += 1
    for index in range(digits, word.length if digits else 0):
        word.symbols[index - digits] = word.symbols[index]
    word.length -= digits


@inline
def _play(reader: Reader, entry: Entry, word: Word, alphabet: int) -> int:
    branch = reader.branches[reader.depth]
    position, after = branch.positions[branch.turn], branch.positions[branch.turn ^ 1]
    _trim(word)
    move = read_move(position, word, alphabet)
    if move < 0:
        return move
    if move == NO_MOVE:
        pass_turn(position, after)
    else:
        make(position, move, after)
    branch.turn, branch.ply, branch.moved = branch.turn ^ 1, branch.ply + 1, True
    _add_token(reader, entry, MOVE, move, 0, 0)
    if reader.depth == 0:
        ply = entry.first_ply + entry.plies
        reader.codes[ply], reader.clocks[ply], reader.evaluations[ply] = move, math.nan, math.nan
        entry.plies += 1
    return FINE if branch.ply <= MAX_PLIES else TOO_LONG


@inline
def _branch_off(reader: Reader, entry: Entry) -> int:
    if reader.depth == MAX_NESTING:
        return TOO_DEEP
    parent, branch = reader.branches[reader.depth], reader.branches[reader.depth + 1]
    copy_position(parent.positions[parent.turn ^ int(parent.moved)], branch.positions[0])
    branch.turn, branch.ply, branch.moved = 0, parent.ply - int(parent.moved), False
    reader.depth += 1
    _add_token(reader, entry, BRANCH, 0, 0, 0)
    return FINE


@inline
def _comment(reader: Reader, entry: Entry, at: int) -> int:
    """Returns where it stops."""
    stop, clock, evaluation = read_comment(reader.text, at + 1, reader.length)
    _add_token(reader, entry, COMMENT, 0, at + 1, stop)
    if reader.depth == 0 and entry.plies:
        if not math.isnan(clock):
            reader.clocks[entry.first_ply + entry.plies - 1] = clock
        if not math.isnan(evaluation):
            reader.evaluations[entry.first_ply + entry.plies - 1] = evaluation
    return stop


@inline
def _glyph(reader: Reader, entry: Entry, at: int) -> int:
    value, at = 0, at + 1
    while is_digit(reader.text[at]):
        value, at = (10 * value + reader.text[at] - ZERO) & 0xFFF, at + 1
    _add_token(reader, entry, GLYPH, value, 0, 0)
    return at


@inline
def _starts_again(reader: Reader, entry: Entry, at: int, line_feeds: int) -> bool:
    """Whether a game that has neither tags nor a result is followed by the next."""
    is_first_move = reader.text[at] == ONE and reader.text[at + 1] == DOT and reader.text[at + 2] != DOT
    return is_first_move and line_feeds > 0 and reader.depth == 0 and entry.plies > 1


@kernel
def read_movetext(reader: Reader, entry: Entry, start: Position, alphabet: int) -> None:
    """Read from `entry.movetext` to the game's end or its first fault."""
    text, at, word, fault, line_feeds, main = reader.text, entry.movetext, Word(), FINE, 0, reader.branches[0]
    copy_position(start, main.positions[0])
    main.turn, main.ply, main.moved, reader.depth = 0, 0, False, 0
    entry.plies, entry.tokens, entry.result = 0, 0, NO_RESULT
    while at < reader.length and fault == FINE and entry.result == NO_RESULT:
        symbol, size = symbol_at(text, at)
        if symbol in (SPACE, DOT):
            at, line_feeds = at + size, line_feeds + int(text[at] == LINE_FEED)
            continue
        entry.fault_at = at
        if (symbol == OPEN_TAG and tag_value(text, at)) or _starts_again(reader, entry, at, line_feeds):
            break
        line_feeds = 0
        if symbol == OPEN_COMMENT:
            at = _comment(reader, entry, at)
            fault = FINE if text[at] == CLOSE_COMMENT else UNCLOSED_COMMENT
            at += int(fault == FINE)
        elif symbol == SEMICOLON or (symbol == PERCENT and is_line_end(text[at - 1])):
            at = line_end(text, at, reader.length)
            if symbol == SEMICOLON:
                _add_token(reader, entry, COMMENT, 0, entry.fault_at + 1, at)
        elif symbol == DOLLAR:
            at = _glyph(reader, entry, at)
        elif symbol == OPEN_VARIATION:
            at, fault = at + 1, _branch_off(reader, entry)
        elif symbol == CLOSE_VARIATION:
            at, fault, reader.depth = at + 1, FINE if reader.depth else UNBALANCED, max(reader.depth - 1, 0)
            _add_token(reader, entry, RETURN, 0, 0, 0)
        elif symbol == STAR:
            at, entry.result = at + 1, NO_RESULT if reader.depth else UNFINISHED
        elif symbol in (OPEN_TAG, CLOSE_TAG, CLOSE_COMMENT):
            fault = UNREADABLE
        else:
            at, glyph, packed = read_word(text, at, word)
            if packed in (_WHITE_WINS, _BLACK_WINS) or packed in _DRAWS:
                result = WHITE_WINS if packed == _WHITE_WINS else BLACK_WINS if packed == _BLACK_WINS else DRAW
                entry.result = NO_RESULT if reader.depth else result
            elif not _is_aside(word, packed):
                fault = _play(reader, entry, word, alphabet)
            if glyph:
                _add_token(reader, entry, GLYPH, glyph, 0, 0)
            if _may_end_in_sign(word, packed):
                branch = reader.branches[reader.depth]
                _add_token(reader, entry, SIGN, 1 if branch.positions[branch.turn].checkers else 0, entry.fault_at, at)
    entry.fault = UNBALANCED if fault == FINE and reader.depth else fault
    entry.end, entry.fault_ply = min(at, reader.length), reader.branches[reader.depth].ply
