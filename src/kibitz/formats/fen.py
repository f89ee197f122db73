"""FEN as people paste it."""

import re
import unicodedata
from urllib.parse import unquote

import chess

from kibitz.errors import PositionError
from kibitz.rules.validation import validate

LONGEST = 1 << 16
_SPELLING = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
_GAP = r"[\s_+]+"
_END = r"(?![^\s_+\"'\u201c\u201d\]);,.&#?])"
_FEN = re.compile(
    rf"(?<![^\W_])(?P<board>(?:[pnbrqk\d]{{1,9}}/){{7}}[pnbrqk\d]{{1,9}})/?{_END}"
    rf"(?:{_GAP}(?P<side>w|b|white|black){_END}(?:{_GAP}(?P<castling>-|[kqa-h]{{1,4}}(?<!bm)){_END})?"
    rf"(?:{_GAP}(?P<passant>-|[a-h][1-8]){_END})?"
    rf"(?:{_GAP}(?P<halfmoves>\d{{1,9}}|-){_END}(?:{_GAP}(?P<number>\d{{1,9}}|-){_END})?)?)?",
    re.IGNORECASE,
)


def _is_chess960(board: chess.Board, castling: str) -> bool:
    """Rights by file say so. Otherwise only four rights that all hold do, as fewer are likelier to be stale."""
    if re.search("[a-hA-H]", castling) and board.has_chess960_castling_rights():
        return True
    files = {chess.square_file(king) for king in chess.SquareSet(board.kings)}
    return len(files) == 1 and board.clean_castling_rights().bit_count() == 4 and board.has_chess960_castling_rights()


def split_fen(text: str, *, chess960: bool = False) -> tuple[chess.Board, str]:
    """The first position in `text`, and the text after it. Raises PositionError."""
    if len(text) > LONGEST:
        raise PositionError(f"a position is at most {LONGEST:,} characters long")
    found = _FEN.search(text.translate(_SPELLING))
    if not found:
        raise PositionError(f"not a FEN, which begins with eight ranks between slashes: {text.strip()[:80]!r}")
    side, castling, passant = (found["side"] or "w")[0].lower(), found["castling"] or "-", found["passant"] or "-"
    counters = (
        found[name].replace("-", first) if found[name] else first
        for name, first in (("halfmoves", "0"), ("number", "1"))
    )
    try:
        board = chess.Board(f"{found['board']} {side} - {passant.lower()} {' '.join(counters)}", chess960=True)
        board.set_castling_fen("".join(sorted(set(castling), key=str.islower)))
    except ValueError as error:
        raise PositionError(f"not a FEN: {error}") from None
    board.chess960 = chess960 or _is_chess960(board, castling)
    board.castling_rights = board.clean_castling_rights()
    validate(board)
    return board, text[found.end() :]


def parse_fen(text: str, *, chess960: bool = False) -> chess.Board:
    """Read a FEN, even in quotes, a tag, a link or an EPD line. Raises PositionError.

    Missing fields mean White to move, no castling and no en passant. Castling rights that cannot hold are dropped.
    """
    text = unquote(unicodedata.normalize("NFKC", text))
    if text.strip().casefold() in ("start", "startpos"):
        return chess.Board(chess960=chess960)
    board, rest = split_fen(text, chess960=chess960)
    rest = rest.strip(" \t\r\n\"'\u201c\u201d]);,.")
    if rest and not re.match(r"[&#?]|(?!moves\b)[a-z]\w+\s.*|D\d", rest):
        raise PositionError(f"not a FEN: cannot read {rest[:40]!r}")
    return board
