"""Adding to a stored game what another copy of it has: comments, glyphs, variations, clocks and tags."""

import re
from dataclasses import dataclass

import chess.pgn

from kibitz.formats.pgn.dates import day_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.writing import pgn_text

_WORTH_HAVING = "Event", "Site", "Round", "WhiteElo", "BlackElo", "TimeControl", "UTCDate", "UTCTime", "Termination"
_COMMAND = re.compile(r"\[%(\w+)\s[^\[\]]*\]")
_ONE_A_MOVE = "clk", "emt", "eval", "timestamp"
_TAG_LINES = re.compile(r'(?:\s*\[\w+\s*"[^\n]*?"\s*\])*')
_NOTE = re.compile(r"[^\w\s.=+#/*-]|[=+-]{2}|\s=")
_MOST_COMMENTS = 20
"""On one move. More are compared as one."""
_MOVE_GLYPHS = frozenset(range(1, 7))


@dataclass(frozen=True)
class Merged:
    pgn: str
    has_new_notes: bool


def _prose(comment: str) -> str:
    return " ".join(_COMMAND.sub(" ", comment).split())


def _command_key(command: re.Match[str]) -> str:
    """A move has one clock and one evaluation, but any number of arrows."""
    return command[1] if command[1] in _ONE_A_MOVE else command[0]


def _add_comments(own: list[str], others: list[str]) -> bool:
    """Programs join and split comments as they like, so one is known if it stands anywhere in those of the move."""
    count, known = len(own), " ".join(own)
    commands, prose = set(map(_command_key, _COMMAND.finditer(known))), f" {_prose(known)} "
    for comment in others if len(others) <= _MOST_COMMENTS else [" ".join(others)]:
        new = [command[0] for command in _COMMAND.finditer(comment) if _command_key(command) not in commands]
        if (said := _prose(comment)) and f" {said} " not in prose:
            new.append(said)
        if new:
            own.append(" ".join(new))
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
