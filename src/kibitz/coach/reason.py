"""What the coach has seen on the board, as facts. Sentences, arrows and marked squares are made from them late."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

import chess

from kibitz.coach.wording import Part, plain, sentence

Kind = Literal["allowed", "missed", "found", "threat"]
"""What the move let the opponent do, what the mover could have done, what the move does, or what a pass allows."""


@dataclass(frozen=True)
class Arrow:
    start: str
    end: str
    colour: Literal["red", "green", "blue"]
    """The opponent's move, the mover's move, or what a piece aims at."""


@dataclass(frozen=True, kw_only=True)
class Remark:
    """One thing to say about a line of play."""

    form: str
    """What is seen: one of the keys in `phrases`."""
    fen: str
    line: list[str]
    """SAN, from `fen`. `--` is a pass."""
    key: int = 0
    """The index in `line` of the move that matters."""
    men: dict[str, list[str]] = field(default_factory=dict)
    """By their part in it, such as `by` and `target`. `Ng5` is a white knight on g5, and `e5` a bare square."""
    won: str = ""
    given: str = ""
    """The letters of the men that the side which gains takes, and of those that it gives for them."""
    number: int = 0
    """Moves to a mate, or whatever else the form counts."""
    played: str = ""
    """The move that was played instead, where the line is a threat that it ignored."""
    said: str = ""
    """The whole sentence, where a review of the first version kept no facts."""

    def parts(self, you: bool = False) -> list[Part]:
        """With `you`, the mover's men are `your knight` and so on."""
        return sentence(self, you)

    @property
    def text(self) -> str:
        return plain(self.parts())

    @property
    def shown(self) -> int:
        """How many moves of the line to play before drawing the arrows and squares."""
        return self.key

    @property
    def squares(self) -> list[str]:
        marked = [man[-2:] for role, men in self.men.items() if role != "by" for man in men]
        return list(dict.fromkeys(marked or [arrow.end for arrow in self.arrows]))

    @property
    def arrows(self) -> list[Arrow]:
        if self.key >= len(self.line):
            return []
        board = chess.Board(self.fen, chess960=True)
        for san in self.line[: self.key]:
            board.push_san(san)
        move = board.parse_san(self.line[self.key])
        end = move.to_square
        if board.is_castling(move):
            end = chess.square(6 if board.is_kingside_castling(move) else 2, chess.square_rank(end))
        played = Arrow(chess.square_name(move.from_square), chess.square_name(end), "red" if self.key % 2 else "green")
        aims = [(by[-2:], target[-2:]) for by in self.men.get("by", []) for target in self.men.get("target", [])]
        return [
            played,
            *(Arrow(*aim, "blue") for aim in aims if aim[0] != aim[1] and aim != (played.start, played.end)),
        ]

    def stored(self) -> dict[str, Any]:
        """Without the position, which its move keeps, and without empty fields."""
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) and each.name != "fen"}

    @classmethod
    def from_stored(cls, stored: dict[str, Any], fen: str) -> Self:
        return cls(**{"line": [], **stored}, fen=fen)


@dataclass(frozen=True, kw_only=True)
class Reason(Remark):
    """Why a move is bad or good, under the name that a coach has for it."""

    motif: str
    kind: Kind

    @property
    def missed(self) -> bool:
        return self.kind == "missed"

    def to_json(self) -> dict[str, Any]:
        arrows = [{"start": each.start, "end": each.end, "colour": each.colour} for each in self.arrows]
        seen = {"shown": self.shown, "squares": self.squares, "arrows": arrows}
        return {"motif": self.motif, "kind": self.kind, "line": self.line, "text": self.text, **seen}
