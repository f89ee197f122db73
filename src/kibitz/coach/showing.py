"""A reviewed move as a page shows it: with its sentences, arrows and marked squares."""

from dataclasses import dataclass

import chess

from kibitz.coach.motifs import title
from kibitz.coach.reason import Arrow, Reason
from kibitz.coach.reviewed import MoveReview
from kibitz.coach.wording import Part


@dataclass(frozen=True)
class ShownReason:
    title: str
    kind: str
    parts: list[Part]
    line: list[str]
    """SAN, from the position before the move."""
    shown: int
    """How many moves of the line to play before drawing."""
    squares: list[str]
    arrows: list[Arrow]


@dataclass(frozen=True)
class ShownMove:
    label: str
    san: str
    uci: str
    fen: str
    """Before the move."""
    colour: str
    quality: str
    judgement: str | None
    cp: int | None
    mate: int | None
    chance: float
    """These three are White's, after the move."""
    best: str | None
    better_uci: str | None
    better_line: list[str]
    refutation: list[str]
    threat: str | None
    summary: list[Part]
    more: list[list[Part]]
    reasons: list[ShownReason]
    repeats: int | None
    """The index of the earlier move that had the same lesson."""


def better_uci(move: MoveReview) -> str | None:
    """The move to recommend in place of one that has a fault."""
    if not move.better:
        return None
    board = chess.Board(move.fen)
    board.chess960 = board.has_chess960_castling_rights()
    return board.parse_san(move.better).uci()


def shown_reason(reason: Reason, *, you: bool = False) -> ShownReason:
    drawn = reason.line, reason.shown, reason.squares, reason.arrows
    return ShownReason(title(reason.motif), reason.kind, reason.parts(you), *drawn)


def shown_move(move: MoveReview, *, you: bool = False) -> ShownMove:
    """With `you`, it is told to the mover."""
    told = move.told(you)
    return ShownMove(
        label=move.label,
        san=move.san,
        uci=move.uci,
        fen=move.fen,
        colour=move.colour,
        quality=move.quality,
        judgement=move.judgement,
        cp=move.cp,
        mate=move.mate,
        chance=move.chance,
        best=move.best,
        better_uci=better_uci(move),
        better_line=move.better_line or [],
        refutation=move.refutation or [],
        threat=move.threat,
        summary=told.summary,
        more=told.more,
        reasons=[shown_reason(reason, you=you) for reason in move.reasons],
        repeats=move.repeats,
    )
