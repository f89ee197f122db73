"""EPD: a position on each line, with operations such as `bm Nf3; id "name";`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import chess

from kibitz.errors import FormatError, PositionError
from kibitz.formats.fen import split_fen
from kibitz.formats.text import DETECTED, Decoding, Source, lines_of, members

_OPERATION = re.compile(r'([A-Za-z]\w*)((?:"[^"]*"|[^;])*)')
_QUOTES = str.maketrans(dict.fromkeys("\u201c\u201d", '"'))


@dataclass(frozen=True)
class Record:
    board: chess.Board
    operations: dict[str, str]
    """Each opcode in lower case, with its operands as text."""
    best: tuple[chess.Move, ...] = ()
    avoid: tuple[chess.Move, ...] = ()
    mate: int | None = None
    """The mover mates in this many moves, or is mated if it is negative."""


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """One move in SAN, long algebraic or UCI notation. Raises FormatError."""
    try:
        move = board.parse_san(re.sub(r"[!?]|e\.p\.", "", text).replace("o", "O"))
    except ValueError:
        move = chess.Move.null()
    if not move:
        raise FormatError(f"{text[:20]!r} is not a legal move in {board.fen()}")
    return move


def _number(operations: dict[str, str], opcode: str) -> int | None:
    if opcode not in operations:
        return None
    if not re.fullmatch(r"[-+]?\d{1,9}", operations[opcode]):
        raise FormatError(f"{opcode} takes a number, not {operations[opcode][:20]!r}")
    return int(operations[opcode])


def parse_epd(line: str, *, chess960: bool = False) -> Record:
    """Raises PositionError and FormatError."""
    board, rest = split_fen(line, chess960=chess960)
    operations = {name.lower(): text.strip().strip('"') for name, text in _OPERATION.findall(rest.translate(_QUOTES))}
    if operations.get("bm", "").startswith("#"):  # as collections of mates write it
        operations["dm"] = operations.pop("bm")[1:]
    board.halfmove_clock = abs(_number(operations, "hmvc") or board.halfmove_clock)
    board.fullmove_number = abs(_number(operations, "fmvn") or board.fullmove_number)
    best, avoid = (
        tuple(parse_move(board, word) for word in operations.get(opcode, "").replace(",", " ").split())
        for opcode in ("bm", "am")
    )
    return Record(board, operations, best, avoid, _number(operations, "dm"))


def read_epd(
    source: Source,
    on_fault: Callable[[FormatError], None] | None = None,
    *,
    chess960: bool = False,
    name: str = "",
    decoding: Decoding = DETECTED,
) -> Iterator[Record]:
    """The records of a file. A bad one is given to `on_fault`, or raised; comments and titles are passed over."""
    for member, blocks in members(source, (".epd", ".fen", ".txt"), name, decoding):
        for number, line in lines_of(member, blocks):
            if line.count("/") < 4 or line.lstrip().startswith(("#", ";", "%", "//")):
                continue
            try:
                yield parse_epd(line, chess960=chess960)
            except (PositionError, FormatError) as error:
                fault = FormatError(f"{member}, line {number}: {error}")
                if on_fault is None:
                    raise fault from None
                on_fault(fault)
