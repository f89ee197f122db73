"""Reading PGN files of any size, a block at a time."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError, PositionError
from kibitz.formats.pgn import movetext
from kibitz.formats.pgn.game import Game, parse_tags, start_of
from kibitz.formats.pgn.movetext import FINE, MAX_NESTING, MAX_PLIES, Entry, Reader, Token
from kibitz.formats.pgn.notation import AMBIGUOUS, ILLEGAL, UNREADABLE
from kibitz.formats.pgn.splitting import MOST_ENTRIES, NEEDS_START, Splitter, split_games
from kibitz.formats.pgn.symbols import PADDING
from kibitz.formats.text import DETECTED, Decoding, Source, decode, members
from kibitz.native import as_array
from kibitz.rules.conversion import position_of

LONGEST_GAME = 8 << 20
"""In bytes. A line may be of any length."""
LONGEST_GAP = 128 << 20
"""Bytes without a game, after which a file is given up: a few kilobytes can unpack to gigabytes."""
_TAGGED_GAME = re.compile(rb'(?=\[Event[ \t]*")|(?:\n\r?\n|\r\r)(?=\[\w{1,20}[ \t]*")')
_ANY_GAME = re.compile(_TAGGED_GAME.pattern + rb"|[\r\n](?=1\.[^.])")
_LOOK_BACK = 32
_MOVE_FAULTS = {UNREADABLE: "unreadable move", ILLEGAL: "illegal move", AMBIGUOUS: "ambiguous move"}
_FAULTS = {
    movetext.UNCLOSED_COMMENT: "a comment that is never closed",
    movetext.UNBALANCED: "a variation's bracket without its partner",
    movetext.TOO_DEEP: f"variations nested over {MAX_NESTING} deep",
    movetext.TOO_LONG: f"over {MAX_PLIES:,} plies",
}


class BadGame(FormatError):  # noqa: N818 (it is also handed to callbacks)
    """A game that cannot be read."""

    def __init__(self, name: str, cause: str, number: int, line: int, raw: bytes = b"", at: int = 0) -> None:
        super().__init__(name, cause, number, line, raw, at)
        self.name, self.cause, self.number, self.line = name, cause, number, line
        self.raw = raw
        """The whole game in UTF-8; nothing of one that is over the limit."""
        self.at = at
        """Where in `raw` the fault is."""

    def __str__(self) -> str:
        return f"{self.name}: {self.cause} in game {self.number}, line {self.line}"


OnFault = Callable[[BadGame], None]


@dataclass(frozen=True)
class _Batch:
    """The whole games of one block."""

    name: str
    text: bytes
    first_number: int
    entries: NDArray[Any]
    codes: NDArray[np.uint16]
    clocks: NDArray[np.float32]
    evaluations: NDArray[np.float32]
    tokens: NDArray[Any]
    faults: dict[int, BadGame]


def _line_ends(text: bytes, start: int, end: int) -> int:
    return text.count(b"\n", start, end) or text.count(b"\r", start, end)


def _cause(text: bytes, entry: Entry) -> str:
    try:
        start = start_of(parse_tags(text[entry.start : entry.movetext]))
    except PositionError as error:
        return str(error)
    if entry.fault in _FAULTS:
        return _FAULTS[entry.fault]
    number, is_black = divmod(start.ply() + entry.fault_ply, 2)
    word = decode(re.split(rb"(?<=.)[\s(){;]", text[entry.fault_at : entry.fault_at + 24])[0])
    shown = word if word.isprintable() else repr(word)
    return f"{_MOVE_FAULTS[entry.fault]} {number + 1}{'...' if is_black else '.'} {shown}"


def _split(name: str, text: bytes, is_last: bool, first_number: int, first_line: int) -> tuple[_Batch, int]:
    """Also returns how much of the text is used up. The text starts with a line feed, to look behind at."""
    reader, splitter, room = Reader(), Splitter(), len(text) + 2
    entries, tokens = (
        np.empty(MOST_ENTRIES, Entry.dtype),
        np.empty(room, Token.dtype),
    )  # only the pages in use cost memory
    codes, (clocks, evaluations) = np.empty(room // 2, np.uint16), np.empty((2, room // 2), np.float32)
    reader.text, reader.length = as_array(np.frombuffer(text + bytes(PADDING), np.uint8)), len(text)
    reader.codes, reader.clocks, reader.evaluations = as_array(codes), as_array(clocks), as_array(evaluations)
    reader.tokens, splitter.entries, splitter.is_last, splitter.cursor = as_array(tokens), as_array(entries), is_last, 1
    position_of(chess.Board(), splitter.usual_start)
    while split_games(reader, splitter) == NEEDS_START:
        splitter.own_at, splitter.own_is_good = splitter.cursor, True
        try:
            tags = parse_tags(text[splitter.cursor : entries[splitter.count]["movetext"]])
            position_of(start_of(tags), splitter.own_start)
        except PositionError:
            splitter.own_is_good = False
    entries, faults, counted, line = entries[: splitter.count], {}, 1, first_line
    for index in np.flatnonzero(entries["fault"] != FINE).tolist():
        entry = Entry.at(entries, index)
        line, counted = line + _line_ends(text, counted, entry.fault_at), entry.fault_at
        raw, at = text[entry.start : entry.end], entry.fault_at - entry.start
        faults[index] = BadGame(name, _cause(text, entry), first_number + index, line, raw, at)
    return _Batch(name, text, first_number, entries, codes, clocks, evaluations, tokens, faults), splitter.cursor


class _Cursor:
    """How far one file has been read."""

    def __init__(self, name: str) -> None:
        self.name, self.rest, self.number, self.line = name, b"", 1, 1
        self.resumes_at: re.Pattern[bytes] | None = None
        """What ends the game that is being passed over."""

    def pass_over(self, size: int) -> None:
        self.rest, self.line = self.rest[size:], self.line + _line_ends(self.rest, 0, size)

    def read(self, block: bytes | None) -> Iterator[_Batch]:
        """None is the end of the file."""
        self.rest += block or b""
        if self.resumes_at:
            found = self.resumes_at.search(self.rest) if b"[" in self.rest or b"1" in self.rest else None
            self.pass_over(found.end() if found else max(len(self.rest) - _LOOK_BACK, 0))
            if not found:
                return
            self.resumes_at = None
        if self.rest.isspace():
            self.pass_over(len(self.rest) - 1)
        while True:
            text = b"\n" + self.rest
            # A block is read up to its last blank, so that no word is taken for its own beginning.
            cut = len(text) if block is None else max(text.rfind(b"\n"), text.rfind(b"\r"), text.rfind(b"] "), 0) + 1
            batch, used = _split(self.name, text[:cut], block is None, self.number, self.line)
            self.pass_over(used - 1)
            self.number += len(batch.entries)
            yield batch
            if len(batch.entries) < MOST_ENTRIES:
                break
        if len(self.rest) > LONGEST_GAME:
            self.pass_over(len(self.rest) - len(self.rest.lstrip()))
            fault = BadGame(self.name, f"over {LONGEST_GAME >> 20} MB of text", self.number, self.line)
            yield replace(batch, first_number=self.number, entries=np.zeros(1, Entry.dtype), faults={0: fault})
            self.number, self.resumes_at = self.number + 1, _TAGGED_GAME if self.rest[:1] == b"[" else _ANY_GAME
            self.pass_over(max(cut - used - _LOOK_BACK, 1))


def _batches(source: Source, name: str, decoding: Decoding) -> Iterator[_Batch]:
    for member, blocks in members(source, (".pgn", ".txt"), name, decoding):
        cursor, barren = _Cursor(member), 0
        for block in chain(blocks, [None]):
            before = cursor.number
            yield from cursor.read(block)
            barren = 0 if cursor.number > before else barren + len(block or b"")
            if barren > LONGEST_GAP:
                raise FormatError(f"{member} has over {LONGEST_GAP >> 20} MB without a game, up to line {cursor.line}")
        if cursor.number == 1:
            raise FormatError(f"{member} holds no PGN game")


def _raise(fault: FormatError) -> None:
    raise fault


def read_games(
    source: Source, on_fault: OnFault = _raise, *, name: str = "", decoding: Decoding = DETECTED
) -> Iterator[Game]:
    """The good games of a file. Each bad one goes to `on_fault`. Raises FormatError if the file itself is bad."""
    for batch in _batches(source, name, decoding):
        for index, (start, moves, end, ply, plies, token, tokens, result, *_) in enumerate(batch.entries.tolist()):
            if index in batch.faults:
                on_fault(batch.faults[index])
                continue
            line = slice(ply, ply + plies)
            numbers = batch.codes[line], batch.clocks[line], batch.evaluations[line]
            tree = batch.tokens[token : token + tokens]
            yield Game(batch.first_number + index, *numbers, batch.text[start:end], start, moves - start, tree, result)


def count_games(source: Source, on_fault: OnFault = _raise, *, decoding: Decoding = DETECTED) -> int:
    """How many good games a file holds, with every move checked."""
    total = 0
    for batch in _batches(source, "", decoding):
        for fault in batch.faults.values():
            on_fault(fault)
        total += len(batch.entries) - len(batch.faults)
    return total
