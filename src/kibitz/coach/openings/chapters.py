"""A repertoire's chapters as PGN: reading them past an illegal move, and joining them."""

import re
from collections.abc import Callable, Iterator

import chess.pgn

from kibitz.errors import FormatError
from kibitz.formats.pgn.game import Game, parse_tags
from kibitz.formats.pgn.reading import BadGame, read_games
from kibitz.formats.text import DETECTED, Decoding, Source

MOST_MOVES, MOST_CHAPTERS = 100_000, 5_000
_MOST_MENDS = 100
"""In one chapter, which is read again after each."""
_TAGS = re.compile(rb"(?:\s*\[[^\r\n]*)*")
_TOKEN = re.compile(rb"\{[^}]*\}?|;[^\r\n]*|[()]|[^\s(){;]+")
_MOVE = re.compile(rb"[^{;($]*?(?:[a-hA-H][1-8]|[Oo0]-[Oo0])")
_NOTES = re.compile(rb"(?:\s*(?:\$\d+|\{[^}]*\}))+")
_RESULT = re.compile(rb"\s(?:\*|1-0|0-1|1/2-1/2)\s*$")
_AS_WORDS = bytes.maketrans(b"{}[]\r\n", b'""()  ')
_COMMAND = re.compile(r"\[%[^\[\]]*\]")


def title_of(tags: dict[str, str] | chess.pgn.Headers) -> str:
    """Lichess names a chapter in a tag of its own or in Event, and ChessBase in the players' names."""
    known = {name: value for name, value in tags.items() if value.strip("? ")}
    players = ": ".join(known[side] for side in ("White", "Black") if side in known)
    return known.get("ChapterName") or players or known.get("Event") or "Untitled"


def words_of(comments: list[str]) -> str:
    """What people read of comments: no arrows, clocks or other commands."""
    return " ".join(_COMMAND.sub("", " ".join(comments)).split())


def commands_of(comments: list[str]) -> list[str]:
    return _COMMAND.findall(" ".join(comments))


def _bare_bracket(text: bytes, at: int) -> int | None:
    """Where the variation opens, if the move at `at` is its first. Without a move it could hold no comment."""
    for token in reversed(list(_TOKEN.finditer(text, 0, at))):
        if token[0] == b"(":
            return token.start()
        if token[0] == b")" or _MOVE.match(token[0]):
            break
    return None


def _without_bad_move(text: bytes, at: int) -> bytes:
    """Turn the move at `at`, and the rest of its variation, into a comment. Its alternatives stay moves."""
    depth, opened, moves, end = 0, at, 0, len(text)
    alternatives: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(text, at):
        if token[0] == b"(":
            depth, opened = depth + 1, opened if depth else token.start()
        elif token[0] == b")" and not depth:
            end = token.start()
            break
        elif token[0] == b")":
            depth -= 1
            if not depth and moves == 1:
                alternatives.append((opened, token.end()))
        elif not depth:
            moves += token.start() == at or bool(_MOVE.match(token[0]))
    edges = [at, *(edge for span in alternatives for edge in span), end]
    lost = b" ".join(text[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True))
    lost = _RESULT.sub(b"", lost).translate(_AS_WORDS)
    if not alternatives and (bracket := _bare_bracket(text, at)) is not None:
        lost = text[bracket + 1 : at].translate(_AS_WORDS) + lost
        return b" ".join([text[:bracket], b"{Not read: %s}" % lost, text[end + 1 :]])
    main, *others = [text[first:last] for first, last in alternatives] or [b"()"]
    # The first alternative takes the bad move's place. The others go after its first move and that move's notes.
    main = main[1:-1]
    cut = next((token.end() for token in _TOKEN.finditer(main) if _MOVE.match(token[0])), 0)
    cut = notes.end() if (notes := _NOTES.match(main, cut)) else cut
    return b" ".join([text[:at], b"{Not read: %s}" % lost, main[:cut], *others, main[cut:], text[end:]])


def _line_ends(text: bytes) -> int:
    return text.count(b"\n") or text.count(b"\r")


def _mended(fault: BadGame, warn: Callable[[str], None]) -> Game | None:
    tags = _TAGS.match(fault.raw)
    title = title_of(parse_tags(tags[0] if tags else b""))
    original, first_line, searched = fault.raw, fault.line - _line_ends(fault.raw[: fault.at]), fault.at
    where = f"chapter {fault.number} ({title})"
    for _ in range(_MOST_MENDS):
        # Mending moves text about, so a later fault's line is found by its words in the file's own text.
        tail, word = fault.raw[fault.at :].rstrip(), fault.raw[fault.at : fault.at + 12].split(b" ")[0]
        at = original.rfind(tail) if tail in original else max(original.find(word, searched), searched)
        message = f"{where}, line {first_line + _line_ends(original[:at])}: {fault.cause}"
        if " move " not in fault.cause:
            warn(f"{message}; the chapter is left out")
            return None
        warn(f"{message}; it and the moves that follow from it are kept as a comment")
        faults: list[BadGame] = []
        if games := list(read_games(_without_bad_move(fault.raw, fault.at), faults.append)):
            return games[0]
        fault = faults[0]
    warn(f"{where} has over {_MOST_MENDS} bad moves, and is left out")
    return None


def read_chapters(
    source: Source, warn: Callable[[str], None], *, name: str = "", decoding: Decoding = DETECTED
) -> list[chess.pgn.Game]:
    """Raises FormatError if the file itself is bad, or too large for a repertoire."""
    chapters: list[chess.pgn.Game] = []
    moves = 0

    def keep(game: Game) -> None:
        nonlocal moves
        if game.start().chess960:
            return warn(f"chapter {game.number} ({title_of(game.tags)}) is Chess960, and is left out")
        chapters.append(chapter := game.to_game())
        moves += sum(1 for _ in nodes_of(chapter))
        return check_size(len(chapters), moves)

    def mend(fault: BadGame) -> None:
        if game := _mended(fault, warn):
            keep(game)

    for game in read_games(source, mend, name=name, decoding=decoding):
        keep(game)
    return chapters


def check_size(chapters: int, moves: int) -> None:
    if chapters > MOST_CHAPTERS or moves > MOST_MOVES:
        raise FormatError(
            f"a repertoire holds at most {MOST_MOVES:,} moves in {MOST_CHAPTERS:,} chapters; "
            "games belong in the library, from which one can be built"
        )


def nodes_of(top: chess.pgn.GameNode) -> Iterator[chess.pgn.ChildNode]:
    """Every move under a node, main lines first."""
    waiting = top.variations[::-1]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.variations[::-1]


def merge(source: chess.pgn.GameNode, target: chess.pgn.GameNode) -> None:
    """Give `target` the moves, comments and glyphs of `source` that it lacks. Both are in one position."""
    waiting = [(source, target)]
    while waiting:
        source, target = waiting.pop()
        target.comments += [comment for comment in source.comments if comment not in target.comments]
        for child in source.variations:
            twin = target[child.move] if child.move in target else target.add_variation(child.move)
            twin.nags |= child.nags
            twin.starting_comments += [each for each in child.starting_comments if each not in twin.starting_comments]
            waiting.append((child, twin))
