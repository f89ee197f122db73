"""Facts put into a player's words. No search is needed, so stored reviews gain from every change here."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import chess

from kibitz.coach import phrases
from kibitz.coach.motifs import CAUSES, ONLY_MOVE, POSITIONAL

if TYPE_CHECKING:
    from kibitz.coach.reason import Reason, Remark
    from kibitz.coach.reviewed import MoveReview

_SLOT = re.compile(r"\{([\w.]+)\}")
_NUMBERS = "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
_LONGEST_DEEP_LINE = 5


@dataclass(frozen=True)
class Part:
    """A piece of a sentence."""

    text: str
    line: list[str] | None = None
    """If it is a move, the moves from the position before the reviewed one, up to and including it."""


@dataclass(frozen=True)
class Told:
    summary: list[Part]
    """Two short sentences at most."""
    more: list[list[Part]]


def plain(parts: list[Part]) -> str:
    return "".join(part.text for part in parts)


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _count(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def _kind(letter: str) -> str:
    return "piece" if letter == "M" else chess.piece_name(chess.PIECE_SYMBOLS.index(letter.lower()))


def _men(letters: str) -> list[str]:
    counts = Counter(sorted(letters, key="QRMBNP".index))
    return [
        f"{_count(count)} {_kind(letter)}s" if count > 1 else "the queen" if letter == "Q" else f"a {_kind(letter)}"
        for letter, count in counts.items()
    ]


def material(won: str, given: str) -> str:
    """Such as `a rook for two pawns`. `M` is a minor piece that is left over when bishops and knights cancel."""
    if won.replace("P", "") == "R" and given.replace("P", "") in ("N", "B", "M"):
        gains, costs = ["the exchange", *_men("P" * won.count("P"))], _men("P" * given.count("P"))
    else:
        gains, costs = _men(won), _men(given)
    return listed(gains) + (f" for {listed(costs)}" if costs else "")


def _moves(fen: str, line: list[str], first: int, end: int) -> list[Part]:
    """Numbered as in a book."""
    _, turn, *_, number = fen.split()
    parts: list[Part] = []
    for index in range(first, min(end, len(line))):
        moves, is_black = divmod(index + (turn == "b"), 2)
        label = f"{int(number) + moves}{'...' if is_black else '.'}" if not (is_black and parts) else ""
        parts += [Part(" ")] * bool(parts) + [Part(label + line[index], line[: index + 1])]
    return parts


class _Slots:
    """The words for each slot of a phrase, as `phrases` describes them."""

    def __init__(self, remark: "Remark", you: bool) -> None:
        self.remark, self.you, self.mover = remark, you, remark.fen.split()[1] == "w"

    def _owner(self, colour: chess.Color) -> str:
        return "your" if self.you and colour == self.mover else f"{chess.COLOR_NAMES[colour].title()}'s"

    def _man(self, man: str, style: str) -> str:
        square, colour = man[-2:], man[0].isupper()
        if style == "at" or len(man) == 2:
            return square
        if style in ("kind", "file"):
            return _kind(man[0].upper()) if style == "kind" else f"{square[0]}-file"
        if man[0] in "Kk":
            return f"{self._owner(colour)} king"
        owner = "your" if self.you and colour == self.mover else "the"
        return f"{owner} {_kind(man[0].upper())}" + ("" if style == "short" else f" on {square}")

    def _words(self, name: str) -> str:
        remark, (role, _, style) = self.remark, name.partition(".")
        if role in remark.men:
            return listed([self._man(man, style) for man in remark.men[role]])
        return {
            "material": material(remark.won, remark.given),
            "number": _count(remark.number),
            "us": "you" if self.you else chess.COLOR_NAMES[self.mover].title(),
            "our": self._owner(self.mover),
            "they": chess.COLOR_NAMES[not self.mover].title(),
            "their": self._owner(not self.mover),
        }[name]

    def fill(self, name: str) -> list[Part]:
        remark, key, end = self.remark, self.remark.key, len(self.remark.line)
        first = key % 2 if key else int(getattr(remark, "kind", "") == "allowed")  # of the side that gains
        spans = {
            "move": (0, 1),
            "reply": (1, 2),
            "third": (2, 3),
            "key": (key, key + 1),
            "next": (key + 1, key + 2),
            "previous": (key - 1, key),
            "before": (first, key - 1),
            "from": (key, end),
            "then": (key + 2, key + 3),
            "last": (end - 1, end),
            "line": (first, end),
            "upto": (first, key + 1),
            "all": (0, end),
            "rest": (key + 1, end),
        }
        if name in spans:
            return _moves(remark.fen, remark.line, *spans[name])
        if name == "played":
            return _moves(remark.fen, [remark.played], 0, 1)
        if name in ("lead", "it"):
            before = _moves(remark.fen, remark.line, first + (name == "it"), key)
            if name == "it" and not before:
                return [Part("it")]
            return [*([Part("after "), *before, Part(", ")] if before else []), *self.fill("key")]
        return [Part(self._words(name))]


def _joined(parts: list[Part]) -> list[Part]:
    joined: list[Part] = []
    for part in parts:
        if joined and part.line is None and joined[-1].line is None:
            joined[-1] = Part(joined[-1].text + part.text)
        elif part.text:
            joined.append(part)
    return joined


def worded(phrase: str, remark: "Remark", you: bool = False) -> list[Part]:
    slots, parts = _Slots(remark, you), []
    for index, piece in enumerate(_SLOT.split(phrase)):
        parts += slots.fill(piece) if index % 2 else [Part(piece)]
    first, *rest = _joined(parts)
    return [Part(first.text[0].upper() + first.text[1:], first.line), *rest]


def sentence(remark: "Remark", you: bool) -> list[Part]:
    return [Part(remark.said)] if remark.said else worded(phrases.phrase_for(remark), remark, you)


def _deep(move: "MoveReview") -> list[Part]:
    line = _moves(move.fen, [move.san, *(move.refutation or [])], 0, _LONGEST_DEEP_LINE)
    return [Part("The reason is deep: the engine expects "), *line, Part(".")]


def peers_sentence(move: "MoveReview", rating: int | None) -> str:
    share = min(max(move.avoided if move.judgement else move.played_by or 0, 0.01), 0.99)
    what = f"avoid {'such a slip' if move.judgement == 'inaccuracy' else 'a mistake'} here" if move.judgement else ""
    return f"About {share:.0%} of players rated {rating} {what or 'find this move'}."


def _is_quiet(reason: "Reason") -> bool:
    return reason.motif in (ONLY_MOVE, *POSITIONAL)


def told(move: "MoveReview", you: bool) -> Told:
    """The main reason, after its cause if it has one, or else before what the better move does."""
    if not (move.judgement or move.reasons):
        return Told([], [])
    peers = [[Part(peers_sentence(move, move.rating))]] if move.rating else []
    if move.said:
        return Told([Part(move.said)], peers)
    reasons = [
        worded(phrases.sequel_for(each, move.reasons[0]), each, you)
        if index and each.kind == move.reasons[0].kind
        else each.parts(you)
        for index, each in enumerate(move.reasons)
    ] or [_deep(move)]
    first, others = reasons[:1], reasons[1:]
    remedy = [move.remedy.parts(you)] if move.remedy else []
    defence = [move.defence.parts(you)] if move.defence else []
    main, second = [*move.reasons, None, None][:2]
    if main and second and second.motif in CAUSES:
        cause = others.pop(0)
        first = first if main.form in phrases.WITH_CAUSE else [cause, *first]
        second = [*move.reasons, None][2]
    if len(first) == 1 and main and main.form in ("sequence", "immune") and defence:
        first.append(defence.pop())
    elif (
        len(first) == 1
        and main
        and second
        and (second.kind != main.kind or _is_quiet(main) or _is_quiet(second) or main.form == "sacrifice")
    ):
        first.append(others.pop(0))
    elif len(first) == 1 and remedy:
        first.append(remedy.pop())
    summary = [part for each in first for part in (Part(" "), *each)][1:]
    return Told(_joined(summary), [*remedy, *others, *defence, *peers])
