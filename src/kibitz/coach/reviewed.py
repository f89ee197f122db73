"""A review as data: what is stored, and what `kibitz review --json` prints."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

from kibitz.coach.judging import BLUNDER, MISTAKE
from kibitz.coach.reason import Reason, Remark
from kibitz.coach.wording import Told, plain, told

VERSION = 2
"""Of the reviewer. Raise it when reviewing a game again would tell its player more."""
QUALITIES = BOOK, FORCED, BEST, GOOD, GREAT, BRILLIANT = "book", "forced", "best", "good", "great", "brilliant"
"""Those of a move that has no judgement."""
SHORT_MATE = 3
"""Moves. A player can be expected to see a mate this near."""

_REMARKS = "remedy", "defence"


@dataclass(frozen=True, kw_only=True)
class MoveReview:
    san: str
    uci: str
    fen: str
    """Before the move."""
    colour: str
    number: int
    phase: str
    clock: float | None
    """Seconds before the move."""
    cp: int | None
    mate: int | None
    chance: float
    """These three are White's, after the move."""
    lost: float
    """Points of the mover's win chance."""
    accuracy: float
    risk: float
    """How often a player of the mover's rating loses ten points or more here."""
    best: str | None
    best_uci: str | None
    quality: str
    """The judgement, or one of QUALITIES."""
    judgement: str | None = None
    threat: str | None = None
    """What the opponent threatened before the move."""
    reasons: list[Reason] = field(default_factory=list)
    """Most important first. A mistake has none if its reason is deep."""
    best_line: list[str] | None = None
    refutation: list[str] | None = None
    better_line: list[str] | None = None
    """The line to recommend: the best, unless peers never find it and a natural move is nearly as good."""
    remedy: Remark | None = None
    """What the recommended move does."""
    defence: Remark | None = None
    """Why the natural answer to the tactic fails."""
    rating: int | None = None
    """Of the peers."""
    found_by: float | None = None
    """How often they find the best move."""
    played_by: float | None = None
    avoided_by: float | None = None
    """How often they play a move that is no mistake, or for an inaccuracy, no inaccuracy."""
    usual_seconds: float | None = None
    """The median time that they take here."""
    repeats: int | None = None
    """The index of the earlier move that had the same lesson."""
    said: str | None = None
    """The explanation, in a review of the first version."""

    @property
    def label(self) -> str:
        """Such as `12...Nf6`."""
        return f"{self.number}{'.' if self.colour == 'white' else '...'}{self.san}"

    @property
    def better(self) -> str | None:
        return self.better_line[0] if self.better_line else None

    @property
    def motifs(self) -> list[str]:
        return list(dict.fromkeys(reason.motif for reason in self.reasons))

    @property
    def motif(self) -> str | None:
        return self.reasons[0].motif if self.reasons else None

    @property
    def avoided(self) -> float:
        """How often a player of the mover's rating makes no mistake here."""
        return 1 - max(self.risk, self.played_by or 0) if self.avoided_by is None else self.avoided_by

    @property
    def is_lesson(self) -> bool:
        """Whether the position is worth practising."""
        missed_mate = any(each.missed and each.form in ("mate", "back rank") for each in self.reasons[:1])
        is_short_mate = missed_mate and self.reasons[0].number <= SHORT_MATE
        return self.repeats is None and (self.judgement in (MISTAKE, BLUNDER) or is_short_mate)

    def told(self, you: bool = False) -> Told:
        """With `you`, it is told to the mover."""
        return told(self, you)

    @property
    def explanation(self) -> str | None:
        return plain(self.told().summary) or None

    @property
    def more(self) -> list[str]:
        """Further sentences, for those who ask."""
        return [plain(each) for each in self.told().more]

    def stored(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values |= {name: values[name] and values[name].stored() for name in _REMARKS}
        values["reasons"] = [reason.stored() for reason in self.reasons]
        optional = {each.name for each in fields(self) if each.default is None}
        return {name: value for name, value in values.items() if value is not None or name not in optional}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        remarks = {name: Remark.from_stored(stored[name], stored["fen"]) for name in _REMARKS if name in stored}
        reasons = [Reason.from_stored(each, stored["fen"]) for each in stored["reasons"]]
        return cls(**{**stored, **remarks, "reasons": reasons})

    def to_json(self) -> dict[str, Any]:
        facts = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in (*_REMARKS, "said")}
        worded = {name: getattr(self, name) for name in ("motif", "motifs", "better", "explanation", "more")}
        return facts | worded | {"reasons": [reason.to_json() for reason in self.reasons]}


@dataclass(frozen=True)
class Review:
    accuracy: dict[str, float | None]
    moves: list[MoveReview]
    ratings: dict[str, int]
    """Those that the human model was asked about."""
    key_moments: list[int]
    """Indices of moves."""
    version: int = VERSION

    @property
    def is_current(self) -> bool:
        return self.version >= VERSION

    @property
    def book_plies(self) -> int:
        """How many moves were played before the game left the named openings for good."""
        return max((index + 1 for index, move in enumerate(self.moves) if move.quality == BOOK), default=0)

    def _with(self, moves: list[dict[str, Any]]) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"moves": moves}

    def stored(self) -> dict[str, Any]:
        """The facts alone."""
        return self._with([move.stored() for move in self.moves])

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(**{**stored, "moves": [MoveReview.from_stored(move) for move in stored["moves"]]})

    def to_json(self) -> dict[str, Any]:
        """With sentences."""
        return self._with([move.to_json() for move in self.moves])
