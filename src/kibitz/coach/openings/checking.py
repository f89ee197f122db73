"""Where a game left the repertoire."""

from dataclasses import dataclass
from typing import Literal

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.coach.openings.places import Place, numbered, place_of
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.library.positions import keys
from kibitz.rules.conversion import decode

LeftBy = Literal["you", "opponent", "end", "nobody"]
"""`end`: both followed a line as far as it goes. `nobody`: the game was over first."""


@dataclass(frozen=True, kw_only=True)
class Departure:
    left_by: LeftBy
    place: Place
    """The last position that the repertoire has."""
    played: str | None
    played_uci: str | None
    prepared: list[str]
    """The own moves, or the replies, that it has there."""
    prepared_uci: list[str]

    @property
    def text(self) -> str:
        if self.left_by == "you":
            return f"You played {self.played}; you had prepared {' or '.join(self.prepared)}."
        if self.left_by == "opponent":
            return f"Your opponent left it with {self.played}; you were ready for {', '.join(self.prepared)}."
        if self.left_by == "end":
            return f"You followed it to its end; then came {self.played}."
        return "The game ended inside the repertoire."


def departure_of(repertoire: Repertoire, codes: NDArray[np.uint16]) -> Departure:
    """For a game from the usual start. One that transposes back is judged by where it leaves for good."""
    codes = codes if codes.all() else codes[: codes.argmin()]
    board = chess.Board()
    passed = keys(board, codes).view(np.int64).tolist()
    last = max(ply for ply, key in enumerate(passed) if key in repertoire.boards)
    for code in codes[:last].tolist():
        board.push(decode(code))
    node, move = repertoire.nodes[passed[last]], decode(int(codes[last])) if last < len(codes) else None
    return Departure(
        left_by="nobody" if not move else "end" if not node.edges else "you" if node.is_own else "opponent",
        place=place_of(board),
        played=numbered(board, move) if move else None,
        played_uci=move.uci() if move else None,
        prepared=[numbered(board, edge.move) for edge in node.lines],
        prepared_uci=[edge.move.uci() for edge in node.lines],
    )
