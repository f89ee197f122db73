"""A repertoire: chapters of PGN, seen as one graph of positions in which transpositions meet.

The chapters are what is stored, so nothing of a file is lost. The graph is worked out from them, and may have cycles.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import chess
import chess.pgn

from kibitz.coach.openings.chapters import check_size, commands_of, merge, nodes_of, title_of, words_of
from kibitz.coach.openings.places import after
from kibitz.errors import PositionError
from kibitz.formats.pgn.writing import pgn_text
from kibitz.library.positions import key_of

OWN_CHAPTER = "My lines"
ASIDE = "[%aside]"
"""In the comment of a move that the player has decided against. Being in the PGN, the choice survives an export."""
_BAD = {chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}


@dataclass(eq=False)
class Edge:
    move: chess.Move
    to: "Node"
    sites: list[chess.pgn.ChildNode] = field(default_factory=list)
    """Wherever the chapters have this move in this position."""

    @property
    def comment(self) -> str:
        return " ".join(dict.fromkeys(words for site in self.sites if (words := words_of(site.comments))))

    @property
    def glyphs(self) -> set[int]:
        return {nag for site in self.sites for nag in site.nags}

    @property
    def is_set_aside(self) -> bool:
        return any(ASIDE in comment for site in self.sites for comment in site.comments)


@dataclass(eq=False)
class Node:
    key: int
    is_own: bool
    """Whether the repertoire's side is to move."""
    edges: dict[chess.Move, Edge] = field(default_factory=dict)
    sites: list[chess.pgn.GameNode] = field(default_factory=list)

    @property
    def lines(self) -> list[Edge]:
        """The moves that count: every reply, and own moves but those set aside or shown as errors. The first leads."""
        edges = list(self.edges.values())
        if self.is_own and len(edges) > 1:
            edges = [edge for edge in edges if not edge.is_set_aside] or edges
            edges = [edge for edge in edges if not edge.glyphs & _BAD] or edges
        return edges


def _identity(chapter: chess.pgn.Game) -> tuple[str, ...]:
    return title_of(chapter.headers), chapter.headers.get("Event", "?"), chapter.board().epd()


class Repertoire:
    def __init__(self, colour: chess.Color, chapters: Iterable[chess.pgn.Game] = ()) -> None:
        self.colour, self.chapters = colour, list(chapters)
        self._index()

    def _node(self, board: chess.Board, site: chess.pgn.GameNode | None = None) -> Node:
        key = key_of(board)
        node = self.nodes.get(key) or self.nodes.setdefault(key, Node(key, board.turn == self.colour))
        if site is not None:
            node.sites.append(site)
        return node

    def _link(self, node: Node, site: chess.pgn.ChildNode, board: chess.Board) -> Node:
        """`board` has the site's move played."""
        to = self._node(board, site)
        node.edges.setdefault(site.move, Edge(site.move, to)).sites.append(site)
        return to

    def _index(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.start = self._node(chess.Board())
        self.__dict__.pop("boards", None)
        for chapter in self.chapters:
            board = chapter.board()
            waiting = [(self._node(board, chapter), iter(chapter.variations))]
            while waiting:
                node, children = waiting[-1]
                if (child := next(children, None)) is None:
                    waiting.pop()
                    if waiting:
                        board.pop()
                elif child.move:  # a null move only shows a plan
                    board.push(child.move)
                    waiting.append((self._link(node, child, board), iter(child.variations)))

    @cached_property
    def boards(self) -> dict[int, chess.Board]:
        """A shortest way to each position that counts: from the usual start, or else from a chapter's own."""
        boards: dict[int, chess.Board] = {}
        for start in (chess.Board(), *(chapter.board() for chapter in self.chapters)):
            if (key := key_of(start)) in boards:
                continue
            boards[key], waiting = start, deque([self.nodes[key]])
            while waiting:
                node = waiting.popleft()
                for edge in node.lines:
                    if edge.to.key not in boards:
                        boards[edge.to.key] = after(boards[node.key], edge.move)
                        waiting.append(edge.to)
        return boards

    @property
    def size(self) -> int:
        """Its moves, each counted once in a position."""
        return sum(len(node.edges) for node in self.nodes.values())

    def at(self, board: chess.Board) -> Node | None:
        return self.nodes.get(key_of(board))

    def questions(self) -> Iterator[Node]:
        """The positions in which there is a move to remember."""
        return (node for key in self.boards if (node := self.nodes[key]).is_own and node.edges)

    def choices(self) -> list[Node]:
        """The positions with several own moves, of which none has been chosen."""
        return [node for node in self.questions() if len(node.lines) > 1]

    def texts(self) -> list[str]:
        return [pgn_text(chapter) for chapter in self.chapters]

    def add_chapters(self, chapters: Iterable[chess.pgn.Game]) -> None:
        """One with the title and start of a known chapter is merged into it, so a file can be added again."""
        known = {_identity(chapter): chapter for chapter in self.chapters}
        for chapter in chapters:
            if (twin := known.setdefault(_identity(chapter), chapter)) is chapter:
                self.chapters.append(chapter)
            else:
                merge(chapter, twin)
        check_size(len(self.chapters), sum(1 for chapter in self.chapters for _ in nodes_of(chapter)))
        self._index()

    def remove_chapter(self, index: int) -> None:
        del self.chapters[index]
        self._index()

    def add_line(self, end: chess.Board, title: str = OWN_CHAPTER) -> None:
        """The moves of a board. New ones go into the chapter that has their position, or a new one of this title."""
        if end.chess960 or not all(end.move_stack):
            raise PositionError("a repertoire holds neither Chess960 nor null moves")
        board = end.root()
        node = self._node(board)
        for move in end.move_stack:
            if not node.sites:
                self.chapters.append(chapter := chess.pgn.Game())
                chapter.headers["Event"] = title
                chapter.setup(board)
                node.sites.append(chapter)
            board.push(move)
            if move in node.edges:
                node = node.edges[move].to
            else:
                site = next((site for site in node.sites if site.variations), node.sites[0])
                node = self._link(node, site.add_variation(move), board)
        self.__dict__.pop("boards", None)

    def _last_move(self, end: chess.Board) -> tuple[Node, Edge]:
        board = end.copy()
        move = board.pop() if board.move_stack else chess.Move.null()
        if not (node := self.at(board)) or move not in node.edges:
            raise PositionError("that move is not in the repertoire")
        return node, node.edges[move]

    def choose(self, end: chess.Board) -> None:
        """Make a board's last move the one to play. The others keep their lines and comments. Raises PositionError."""
        node, chosen = self._last_move(end)
        if not node.is_own:
            raise PositionError("only a move of your own can be chosen")
        for edge in node.edges.values():
            for site in edge.sites:
                site.comments = [rest for each in site.comments if (rest := each.replace(ASIDE, "").strip())]
                if edge is not chosen:
                    site.comments.append(ASIDE)
        self._index()

    def set_comment(self, end: chess.Board, text: str) -> None:
        """Replace the words on a board's last move. Arrows stay. Raises PositionError."""
        _, edge = self._last_move(end)
        for site in edge.sites:
            site.comments = commands_of(site.comments)
        # PGN cannot hold a brace in a comment, and `[%` would begin a command.
        if words := " ".join(text.translate(str.maketrans("{}", "()")).replace("[%", "[ %").split()):
            edge.sites[0].comments.insert(0, words)

    def remove(self, end: chess.Board) -> None:
        """A board's last move, with what only it leads to. Raises PositionError."""
        _, edge = self._last_move(end)
        keys = {id(site): node.key for node in self.nodes.values() for site in node.sites}
        for site in edge.sites:
            site.parent.variations.remove(site)
        self._index()
        # Another order of moves may lead into the part that was cut off, and must keep its continuation.
        waiting: list[chess.pgn.GameNode] = list(edge.sites)
        while waiting:
            cut = waiting.pop()
            if node := self.nodes.get(keys.get(id(cut), 0)):
                merge(cut, node.sites[0])
            else:
                waiting += cut.variations
        self.chapters = [chapter for chapter in self.chapters if chapter.variations or chapter.comments]
        self._index()
