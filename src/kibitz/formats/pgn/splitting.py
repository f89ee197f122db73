"""Finding the games in a block of text."""

from kibitz.formats.pgn.movetext import BAD_START, FINE, NO_RESULT, Entry, Reader, read_movetext, read_word
from kibitz.formats.pgn.notation import ALPHABETS, UNREADABLE, Word, read_move
from kibitz.formats.pgn.scanner import after_blanks, line_end, next_tags, read_comment, tag_end, tag_value
from kibitz.formats.pgn.symbols import (
    CLOSE_COMMENT,
    DOT,
    ONE,
    OPEN_COMMENT,
    PERCENT,
    SEMICOLON,
    SPACE,
    is_digit,
    is_letter,
    is_line_end,
    lower,
    spelling,
    spells,
    symbol_at,
)
from kibitz.native import U8, Array, Struct, inline, kernel
from kibitz.rules.position import Position

DONE, NEEDS_TEXT, NEEDS_START, FULL = range(4)
MOST_ENTRIES = 1 << 14
_FEN, _VARIANT, _STANDARD = spelling("fen"), spelling("variant"), spelling("standard")


class Splitter(Struct):
    entries: Array[Entry]
    count: int
    cursor: int  # all before this is read
    is_last: bool  # no text follows the block
    usual_start: Position
    own_start: Position  # of the game at `own_at`, if `own_is_good`
    own_at: int
    own_is_good: bool


@inline
def _after_space(text: Array[U8], at: int, end: int) -> int:
    symbol, size = symbol_at(text, at)
    while at < end and symbol == SPACE:
        at += size
        symbol, size = symbol_at(text, at)
    return at


@inline
def _begins_moves(text: Array[U8], at: int, start: Position) -> bool:
    """Whether a line is movetext rather than a title or a remark."""
    if text[at] == ONE and text[at + 1] == DOT:
        return True
    while is_digit(text[at]) or text[at] in (DOT, SPACE):
        at += 1
    word = Word()
    read_word(text, at, word)
    return word.length > 1 and read_move(start, word, 0) != UNREADABLE


@kernel
def _next_game(reader: Reader, at: int, start: Position) -> tuple[int, int]:
    """Where the next game begins, and where the last line or comment that was passed over began."""
    text, passed = reader.text, at
    while True:
        at = _after_space(text, at, reader.length)
        if at >= reader.length or tag_value(text, at) or _begins_moves(text, at, start):
            return min(at, reader.length), passed
        passed = at
        if text[at] == OPEN_COMMENT:
            at = read_comment(text, at + 1, reader.length)[0]
            at += int(text[at] == CLOSE_COMMENT)
        else:
            at = line_end(text, at, reader.length)


@inline
def _same_name(text: Array[U8], one: int, other: int) -> bool:
    while is_letter(text[one]) and lower(text[one]) == lower(text[other]):
        one, other = one + 1, other + 1
    return not is_letter(text[one]) and text[one] == text[other]


@kernel
def _read_tags(reader: Reader, entry: Entry) -> bool:
    """Set `entry.movetext`. Returns whether the tags may give the game a start of its own."""
    text, at, is_special = reader.text, entry.start, False
    while at < reader.length:
        value, name = tag_value(text, at), after_blanks(text, at + 1)
        if at > entry.start and text[at] in (PERCENT, SEMICOLON):
            at = line_end(text, at, reader.length)
        elif not value or (at > entry.start and _same_name(text, after_blanks(text, entry.start + 1), name)):
            break
        else:
            is_special |= spells(text, name, _FEN) or (
                spells(text, name, _VARIANT) and not spells(text, value, _STANDARD)
            )
            at = tag_end(text, value, reader.length)
        at = _after_space(text, at, reader.length)
    entry.movetext = min(at, reader.length)
    return is_special


@inline
def _read_in_any_alphabet(reader: Reader, entry: Entry, start: Position) -> None:
    """If no language fits every move, the fault to report is that of the one that got furthest."""
    best, furthest = 0, -1
    for alphabet in range(ALPHABETS):
        read_movetext(reader, entry, start, alphabet)
        if entry.fault == FINE:
            return
        if entry.fault_at > furthest:
            best, furthest = alphabet, entry.fault_at
    read_movetext(reader, entry, start, best)


@kernel
def _bad_game_end(reader: Reader, entry: Entry) -> int:
    """The next tags or, in a file that has none, the next line that starts with a first move."""
    text, at = reader.text, entry.end
    if entry.movetext > entry.start:
        return at if tag_value(text, at) else next_tags(text, at, reader.length)
    while at < reader.length and not (
        tag_value(text, at)
        or (is_line_end(text[at - 1]) and text[at] == ONE and text[at + 1] == DOT and at > entry.start)
    ):
        at += 1
    return at


@kernel
def split_games(reader: Reader, splitter: Splitter) -> int:
    """Add an entry for each whole game from `splitter.cursor` on. Returns why it stopped."""
    while splitter.count < MOST_ENTRIES:
        entry = splitter.entries[splitter.count]
        entry.first_ply = entry.first_token = 0
        if splitter.count:
            last = splitter.entries[splitter.count - 1]
            entry.first_ply, entry.first_token = last.first_ply + last.plies, last.first_token + last.tokens
        entry.start, passed = _next_game(reader, splitter.cursor, splitter.usual_start)
        if entry.start == reader.length:
            splitter.cursor = passed
            return DONE if splitter.is_last else NEEDS_TEXT
        splitter.cursor, is_special = entry.start, _read_tags(reader, entry)
        if entry.movetext == reader.length and not splitter.is_last:
            return NEEDS_TEXT
        if is_special and splitter.own_at != entry.start:
            return NEEDS_START
        if is_special and not splitter.own_is_good:
            entry.fault, entry.fault_at, entry.end = BAD_START, entry.start, entry.movetext
            entry.plies, entry.tokens, entry.result = 0, 0, NO_RESULT
        else:
            _read_in_any_alphabet(reader, entry, splitter.own_start if is_special else splitter.usual_start)
        if entry.fault != FINE:
            entry.end = _bad_game_end(reader, entry)
        if entry.end == reader.length and not splitter.is_last:
            return NEEDS_TEXT
        splitter.cursor = max(entry.end, entry.start + 1)
        splitter.count += 1
    return FULL
