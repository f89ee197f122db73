"""Pouring games through a repertoire, to see which positions they reach and where they leave it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import chess

from kibitz.coach.openings.peers import Forecast
from kibitz.coach.openings.places import Place, after, place_of
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.library.positions import keys_after

_RAREST = 1e-6
"""A smaller share of games is not followed, and counts as having left. This also drains a cycle."""
_LONGEST = 200


@dataclass(frozen=True)
class Gap:
    place: Place
    """It ends in the unanswered move."""
    share: float
    ends_line: bool
    """No reply at all is prepared there: the line just ends."""


@dataclass(slots=True)
class Stream:
    """The games that come to one position, and the way that most of them take."""

    share: float = 0.0
    _widest: float = 0.0
    _way: tuple[chess.Board, chess.Move] | None = None

    def add(self, share: float, board: chess.Board, move: chess.Move) -> None:
        self.share += share
        if share > self._widest:
            self._widest, self._way = share, (board, move)

    def board(self) -> chess.Board:
        return after(*self._way) if self._way else chess.Board()


@dataclass
class Flow:
    repertoire: Repertoire
    reached: dict[int, Stream] = field(default_factory=lambda: defaultdict(Stream))
    unanswered: dict[int, Stream] = field(default_factory=lambda: defaultdict(Stream))
    left: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """The share of games by the number of the first own move that is not prepared."""

    def share(self, key: int) -> float:
        """Of games that come to a position, in the repertoire or at its edge."""
        stream = self.reached.get(key) or self.unanswered.get(key)
        return min(stream.share, 1.0) if stream else 0.0

    def board(self, key: int) -> chess.Board:
        """The likeliest way to a position of the repertoire."""
        return self.reached[key].board() if key in self.reached else self.repertoire.boards[key]

    def gaps(self, most: int, deepest: int | None = None) -> list[Gap]:
        """Likeliest first; with `deepest`, only those at which an own move up to that number is missing."""
        gaps: list[Gap] = []
        for stream in sorted(self.unanswered.values(), key=lambda stream: -stream.share):
            if len(gaps) == most:
                break
            board = stream.board()
            if (deepest is None or board.fullmove_number <= deepest) and any(board.legal_moves):
                place = place_of(board)
                board.pop()
                node = self.repertoire.at(board)
                gaps.append(Gap(place, stream.share, not (node and node.edges)))
        return gaps

    def coverage(self, move: int) -> float:
        """The share of games in which every own move up to this one is prepared."""
        return max(0.0, round(1 - sum(share for number, share in self.left.items() if number <= move), 5))


def follow(
    repertoire: Repertoire, opponents: Forecast, ahead: Callable[[list[chess.Board]], object] = lambda boards: None
) -> Flow:
    """The player keeps to the repertoire, and where it has several moves, to the first.

    `ahead` is told of the positions that `opponents` will be asked about next, so that it can work in batches.
    """
    flow, layer = Flow(repertoire), {repertoire.start.key: Stream(1.0)}
    flow.reached[repertoire.start.key] = Stream(1.0, 1.0)
    if repertoire.start.is_own and not repertoire.start.edges:
        flow.left[1] = 1.0
        return flow
    for ply in range(_LONGEST):
        following: dict[int, Stream] = defaultdict(Stream)
        boards = {key: stream.board() for key, stream in layer.items()}
        ahead([board for key, board in boards.items() if not repertoire.nodes[key].is_own])
        for key, board in boards.items():
            node = repertoire.nodes[key]
            parts = {node.lines[0].move: 1.0} if node.is_own else opponents(board)
            shares = {move: share for move, part in parts.items() if (share := layer[key].share * part) >= _RAREST}
            flow.left[(ply + 1) // 2 + 1] += layer[key].share * sum(parts.values()) - sum(shares.values())
            # A reply that is not listed may still transpose into a line that is.
            keys = [node.lines[0].to.key] if node.is_own else keys_after(board, shares)
            for to, (move, share) in zip(keys, shares.items(), strict=True):
                if node.is_own or (to in repertoire.nodes and repertoire.nodes[to].edges):
                    following[to].add(share, board, move)
                    flow.reached[to].add(share, board, move)
                else:
                    flow.unanswered[to].add(share, board, move)
                    flow.left[(ply + 1) // 2 + 1] += share
        layer = following
    return flow
