"""A game as the reader gives it."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import chess
import chess.pgn
import numpy as np
from chess.engine import Cp, Mate, Score
from numpy.typing import NDArray

from kibitz.errors import PositionError
from kibitz.formats import text as texts
from kibitz.formats.fen import parse_fen
from kibitz.formats.pgn.movetext import BRANCH, COMMENT, GLYPH, MOVE, RETURN, SIGN
from kibitz.formats.pgn.scanner import MATE_EVALUATION
from kibitz.formats.pgn.signs import glyph_in
from kibitz.rules.conversion import decode

RESULTS = ("*", "1-0", "0-1", "1/2-1/2", "*")
START_TAGS = ("Variant", "FEN", "SetUp")
TAG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
MOST_GLYPH = 0xFFF
_TAG = re.compile(
    r'\[[ \t]*([\w-]+)[ \t]*["\u201c\u201d\u201e](.{0,9999}?)(?:(?<!\\)["\u201c\u201d][ \t]*\]|"?\]?[ \t]*$)',
    re.MULTILINE,
)
_SPELLINGS = {
    name.casefold(): name
    for name in (
        *chess.pgn.TAG_ROSTER,
        "FEN",
        "SetUp",
        "Variant",
        "WhiteElo",
        "BlackElo",
        "TimeControl",
        "Termination",
        "UTCDate",
        "UTCTime",
        "ECO",
        "Opening",
    )
}
_STANDARD = {"", "?", "standard", "chess", "classical", "normal", "fromposition", "illegal", "orthodox"}
_CHESS960 = {"chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "wildfr", "frc", "freestyle"}
_RESULT_SIGNS = str.maketrans({"\u2013": "-", "\u2014": "-", ":": "-", "\u00bd": "1/2", " ": None})


def parse_tags(raw: bytes) -> dict[str, str]:
    found = _TAG.findall((raw.decode() if raw.isascii() else texts.decode(raw)).replace("\r", "\n"))
    return {
        _SPELLINGS.get(name.casefold(), name): re.sub(r'\\([\\"])', r"\1", value) if "\\" in value else value
        for name, value in found
    }


def start_of(tags: dict[str, str]) -> chess.Board:
    """Raises PositionError."""
    variant = re.sub(r"[^\w?]", "", tags.get("Variant", "")).casefold()
    if variant not in _STANDARD | _CHESS960:
        raise PositionError(f"unsupported variant: {tags['Variant'][:40]}")
    return parse_fen(tags.get("FEN", "").strip() or "start", chess960=variant in _CHESS960)


@dataclass(frozen=True, eq=False)
class Game:
    """A game whose every move is legal. Its parts are worked out when they are asked for."""

    number: int
    """In its file, from 1, counting bad games too."""
    codes: NDArray[np.uint16]
    """The main line, in the 16 bits of `kibitz.rules.moves`; 0 is a null move."""
    seconds: NDArray[np.float32]
    """The mover's clock after each move, or NaN."""
    centipawns: NDArray[np.float32]
    _raw: bytes
    _offset: int
    _movetext: int
    _tokens: NDArray[Any]
    _result: int

    def detached(self) -> "Game":
        """A copy to keep: a game as it is read holds on to the arrays of its whole block."""
        return replace(
            self, **{name: getattr(self, name).copy() for name in ("codes", "seconds", "centipawns", "_tokens")}
        )

    @cached_property
    def tags(self) -> dict[str, str]:
        return parse_tags(self._raw[: self._movetext])

    @property
    def result(self) -> str:
        """That of the tag or, if it has none, of the movetext."""
        tagged = self.tags.get("Result", "*").translate(_RESULT_SIGNS)
        tagged = RESULTS[3] if tagged == "1/2" else tagged
        return tagged if tagged in RESULTS[1:4] else RESULTS[self._result]

    @cached_property
    def _start(self) -> chess.Board:
        return start_of(self.tags) if "FEN" in self.tags or "Variant" in self.tags else chess.Board()

    def start(self) -> chess.Board:
        return self._start.copy()

    @cached_property
    def moves(self) -> list[chess.Move]:
        return [self._move(code) for code in self.codes.tolist()]

    def _move(self, code: int) -> chess.Move:
        return decode(code, self._start.chess960) if code else chess.Move.null()

    def end(self) -> chess.Board:
        board = self.start()
        for move in self.moves:
            board.push(move)
        return board

    @property
    def clocks(self) -> list[float | None]:
        return [None if math.isnan(left) else round(left, 3) for left in self.seconds.tolist()]

    @property
    def evaluations(self) -> list[Score | None]:
        """White's, after each move."""
        return [_score(value) for value in self.centipawns.tolist()]

    def rating(self, colour: chess.Color) -> int | None:
        found = re.fullmatch(r"\s*([1-9]\d{2,3})\??\s*", self.tags.get("WhiteElo" if colour else "BlackElo", ""))
        return int(found[1]) if found else None

    @property
    def text(self) -> str:
        """The game as it stood in its file."""
        return texts.decode(self._raw).strip()

    def _between(self, start: int, end: int) -> str:
        return texts.decode(self._raw[start - self._offset : end - self._offset])

    def to_game(self) -> chess.pgn.Game:
        """With its variations, comments and glyphs."""
        game = chess.pgn.Game()
        game.headers.update(
            {name: value for name, value in self.tags.items() if TAG_NAME.fullmatch(name) and name not in START_TAGS}
        )
        game.setup(self._start)
        game.headers["Result"] = self.result
        node: chess.pgn.GameNode = game
        resumes: list[chess.pgn.GameNode] = []
        opening: list[str] | None = None  # the comments before a variation's first move
        for kind, value, start, end in self._tokens.tolist():
            if kind == MOVE:
                node, opening = node.add_variation(self._move(value), starting_comment=opening or []), None
            elif kind == COMMENT:
                comment = " ".join(self._between(start, end).split())
                (node.comments if opening is None else opening).append(comment)
            elif kind == GLYPH and opening is None:
                node.nags.add(value)
            elif kind == SIGN and opening is None:
                if glyph := glyph_in(self._between(start, end), is_check=bool(value)):
                    node.nags.add(glyph)
            elif kind == BRANCH:
                resumes.append(node)
                node, opening = node.parent or node if opening is None else node, []
            elif kind == RETURN:
                node, opening = resumes.pop(), None
        return game


def _score(value: float) -> Score | None:
    if not math.isfinite(value):
        return None
    distance = MATE_EVALUATION - abs(value)
    return Mate(round(math.copysign(distance, value))) if 0 < distance < 1000 else Cp(round(value))
