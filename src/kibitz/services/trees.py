"""Games as trees of moves, for pages to show and edit. What comes back is checked move by move."""

import re
from dataclasses import dataclass, field
from itertools import islice

import chess
import chess.pgn

from kibitz.errors import FormatError, PositionError
from kibitz.formats.fen import parse_fen
from kibitz.formats.pgn.game import MOST_GLYPH, START_TAGS, TAG_NAME
from kibitz.formats.pgn.reading import BadGame, read_games
from kibitz.formats.pgn.writing import comment_text, pgn_text, tag_text
from kibitz.services.positions import MOST_PLIES, legal

MOST_NODES = 20_000
MOST_LISTED = 200
"""Of the games, and of the faults, in pasted text."""
_POSITION = re.compile(r"\s*(start(pos)?\s*$|(\w{1,9}/){7})")
_PGN_SIGNS = re.compile(r'\[\s*\w+\s*["\u201c\u201e]|1/2-|\d\.\s*\w|\b[a-h][1-8]\s+\w*[a-h][1-8]\b')


@dataclass(frozen=True)
class Node:
    parent: int = 0
    uci: str = ""
    comments: list[str] = field(default_factory=list)
    """As they stand in PGN, so with the commands for clocks and arrows."""
    starting: list[str] = field(default_factory=list)
    """The comments before the first move of a variation."""
    nags: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Tree:
    fen: str
    chess960: bool
    tags: dict[str, str]
    nodes: list[Node]
    """The first is the root. A node comes after its parent, and a main line before its alternatives."""
    played: list[str] | None = None
    """The main line that the tags speak of, if they name the players."""

    def main_line(self) -> list[str]:
        line, last = [], 0
        for index, node in enumerate(self.nodes[1:], 1):
            if node.parent == last:
                line.append(node.uci)
                last = index
        return line


def _check_size(nodes: int, plies: int) -> None:
    if nodes > MOST_NODES or plies > MOST_PLIES:
        raise PositionError(f"the app shows games of up to {MOST_PLIES:,} plies, and {MOST_NODES:,} with variations")


def _known(tags: dict[str, str], name: str) -> str:
    return "" if (value := tags.get(name, "").strip()).strip("?.") == "" else value


def title_of(tags: dict[str, str]) -> str:
    """The players or else the event, or nothing if neither is known."""
    if _known(tags, "White") or _known(tags, "Black"):
        return f"{_known(tags, 'White') or '?'} \u2013 {_known(tags, 'Black') or '?'}"
    return _known(tags, "ChapterName") or _known(tags, "Event")


def tree_of(game: chess.pgn.Game) -> Tree:
    """Raises PositionError if the game is too large."""
    start, nodes = game.board(), [Node(comments=game.comments)]
    waiting = [(child, 0, 1) for child in reversed(game.variations)]
    while waiting:
        node, parent, plies = waiting.pop()
        nodes.append(Node(parent, node.move.uci(), node.comments, node.starting_comments, sorted(node.nags)))
        _check_size(len(nodes), plies)
        waiting += [(child, len(nodes) - 1, plies + 1) for child in reversed(node.variations)]
    tags = {name: value for name, value in game.headers.items() if name not in START_TAGS}
    has_players = _known(tags, "White") or _known(tags, "Black")
    played = [move.uci() for move in game.mainline_moves()] if has_players else None
    return Tree(start.fen(), start.chess960, tags, nodes, played)


def _comments(texts: list[str]) -> list[str]:
    return [text for each in texts if (text := comment_text(each))]


def game_of(tree: Tree) -> chess.pgn.Game:
    """Raises KibitzError."""
    _check_size(len(tree.nodes), 0)
    if bad := next((name for name in tree.tags if not TAG_NAME.fullmatch(name)), None):
        raise FormatError(f"{bad[:40]!r} cannot be the name of a tag")
    game = chess.pgn.Game()
    game.headers.update({name: tag_text(value) for name, value in tree.tags.items() if name and name not in START_TAGS})
    game.setup(start := parse_fen(tree.fen, chess960=tree.chess960))
    game.comments = _comments(tree.nodes[0].comments) if tree.nodes else []
    built: list[tuple[chess.pgn.GameNode, chess.Board]] = [(game, start)]
    for node in tree.nodes[1:]:
        if not 0 <= node.parent < len(built):
            raise PositionError("a move comes before the one that it answers")
        if not all(0 <= nag <= MOST_GLYPH for nag in node.nags):
            raise FormatError(f"a glyph is a number from 0 to {MOST_GLYPH}")
        parent, board = built[node.parent][0], built[node.parent][1].copy(stack=False)
        board.push(move := legal(board, node.uci, may_pass=True))
        _check_size(0, board.ply() - start.ply())
        made = parent.add_variation(move, nags=node.nags)
        made.comments, made.starting_comments = _comments(node.comments), _comments(node.starting)
        built.append((made, board))
    return game


def pgn_of(tree: Tree) -> str:
    return pgn_text(game_of(tree))


@dataclass(frozen=True)
class Pasted:
    tree: Tree
    games: int
    """How many good games the text holds."""
    titles: list[str]
    faults: list[str]


def read_pasted(text: str, index: int = 0, *, chess960: bool = False) -> Pasted:
    """A FEN, or one game of some PGN with word of the others. Raises KibitzError if there is nothing to show."""
    if _POSITION.match(text) or ("/" in text and not _PGN_SIGNS.search(text)):
        return Pasted(tree_of(chess.pgn.Game.from_board(parse_fen(text, chess960=chess960))), 1, [""], [])
    faults: list[BadGame] = []
    games = read_games(text.encode(errors="replace"), faults.append, name="what was pasted")
    listed = list(islice(games, MOST_LISTED))
    count = len(listed) + sum(1 for _ in games)
    if index >= len(listed):
        raise faults[0] if faults else FormatError(f"what was pasted has no game {index + 1}")
    titles = [f"{title_of(each.tags) or f'Game {each.number}'}  {each.result.strip('*')}".strip() for each in listed]
    return Pasted(tree_of(listed[index].to_game()), count, titles, [str(each) for each in faults[:MOST_LISTED]])
