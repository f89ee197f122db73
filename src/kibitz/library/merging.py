"""Adding to a stored game what another copy of it has: comments, glyphs, variations, clocks and tags."""

import re
from dataclasses import dataclass

import chess.pgn

from kibitz.formats.pgn.dates import day_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.writing import pgn_text

_WORTH_HAVING = "Event", "Site", "Round", "WhiteElo", "BlackElo", "TimeControl", "UTCDate", "UTCTime", "Termination"
_COMMAND = re.compile(r"\[%(\w+)\s[^\]]*\]")
_ONE_A_MOVE = "clk", "emt", "eval", "timestamp"
_TAG_LINES = re.compile(r"(?:\s*\[[^\n]*\])*")
_NOTE = re.compile(r"[^\w\s.=+#/*-]|[=+-]{2}|\s=")
_MOVE_GLYPHS = frozenset(range(1, 7))


@dataclass(frozen=True)
class Merged:
    pgn: str
    has_new_notes: bool


def _add_comments(own: list[str], others: list[str]) -> bool:
    count = len(own)
    for comment in others:
        known = " ".join(own)

        def unless_known(command: re.Match[str], known: str = known) -> str:
            return "" if (f"[%{command[1]} " if command[1] in _ONE_A_MOVE else command[0]) in known else command[0]

        rest = " ".join(_COMMAND.sub(unless_known, comment).split())
        prose = " ".join(_COMMAND.sub("", comment).split())
        if f" {prose} " in f" {' '.join(_COMMAND.sub('', known).split())} ":
            rest = " ".join(command[0] for command in _COMMAND.finditer(rest))
        if rest:
            own.append(rest)
    return len(own) > count


def _add_notes(stored: chess.pgn.Game, copy: chess.pgn.Game) -> bool:
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(stored, copy)]
    is_changed = False
    while pairs:
        own, other = pairs.pop()
        # A move has one verdict, and the stored one may be the user's.
        glyphs = other.nags - own.nags - (_MOVE_GLYPHS if own.nags & _MOVE_GLYPHS else set())
        own.nags |= glyphs
        is_changed |= bool(glyphs) | _add_comments(own.comments, other.comments)
        unmatched = own.variations.copy()  # a variation may begin with the main line's move
        for branch in other.variations:
            if twin := next((each for each in unmatched if each.move == branch.move), None):
                unmatched.remove(twin)
            else:
                twin, is_changed = own.add_variation(branch.move), True
            is_changed |= _add_comments(twin.starting_comments, branch.starting_comments)
            pairs.append((twin, branch))
    return is_changed


def _is_blank(value: str) -> bool:
    return not value.strip("?-. ")


def _new_tags(stored: Game, copy: Game) -> dict[str, str]:
    own, others = stored.tags, copy.tags
    tags = {
        name: others[name] for name in _WORTH_HAVING if _is_blank(own.get(name, "")) > _is_blank(others.get(name, ""))
    }
    if len(day_of(others.get("Date", ""))) > len(day_of(own.get("Date", ""))):
        tags["Date"] = others["Date"]
    return tags | ({"Result": copy.result} if stored.result == "*" != copy.result else {})


def _movetext(game: Game) -> str:
    return _TAG_LINES.sub("", game.text, count=1).strip()


def merged(stored: Game, copy: Game) -> Merged | None:
    """None if the copy has nothing new."""
    tags, movetext = _new_tags(stored, copy), _movetext(copy)
    if not tags and (not _NOTE.search(movetext) or movetext == _movetext(stored)):
        return None
    tree = stored.to_game()
    has_new_notes = _add_notes(tree, copy.to_game())
    tree.headers.update(tags)
    return Merged(pgn_text(tree).strip(), has_new_notes) if tags or has_new_notes else None
