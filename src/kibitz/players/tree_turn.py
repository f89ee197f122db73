"""One move of the tree search: simulating until a limit is met, and reporting what it finds."""

import time
from dataclasses import replace

import chess
from chess.engine import Mate

from kibitz.models.opinion import BoardNet
from kibitz.models.past import Past
from kibitz.players.outlook import line_of
from kibitz.players.protocol import Decision, Line, Turn, unheard
from kibitz.players.timing import even_seconds
from kibitz.rules.conversion import decode, encode
from kibitz.rules.position import Position
from kibitz.search.mcts.choices import Choices
from kibitz.search.mcts.forest import NODE_BYTES, Forest
from kibitz.search.mcts.tree import ROOT, UNPROVEN, Tuning
from kibitz.search.signal import UNLIMITED

_FIRST_REPORT, _LONGEST_SILENCE = 0.05, 0.5
"""Seconds."""
_EVEN_SHARE = 0.5
"""Of the root's priors, in a search for a mate: its key is often a move that the net would never try."""


class Thinker:
    """A tree that lasts from move to move."""

    def __init__(self, net: BoardNet, megabytes: int, exploration: float, caution: float, leaves: int) -> None:
        tuning = Tuning()
        tuning.exploration, tuning.caution = exploration, caution
        self._net, self._leaves, self._past = net, leaves, Past()
        self._forest = Forest(1, (megabytes << 20) // NODE_BYTES, tuning, leaves)
        (self._search,) = self._forest.searches
        # Compile now, and not on the clock.
        self._search.set_up(Position.at(self._past.starts, 0))
        for selection in ("Gumbel", "PUCT"):
            self._forest.selection = selection
            self._search.begin(1)
            self._forest.step(net)
        self._search.play(self._search.choices().moves[:1].tolist())
        self.forget()

    def forget(self) -> None:
        self._forest.forget()
        self._start: bytes | None = None
        self._played: list[int] = []

    def _follow(self, board: chess.Board) -> None:
        """Keep the tree if the game has only gone on."""
        past = self._past
        past.follow(board)
        if past.starts.tobytes() != self._start or past.codes[: len(self._played)] != self._played:
            self._search.set_up(Position.at(past.starts, 0), past.root.ply())
            self._start, self._played = past.starts.tobytes(), []
        self._search.play(past.codes[len(self._played) :])
        self._played = past.codes.copy()

    def _line(self, root: Choices, index: int, chess960: bool) -> Line:
        search, visits, mate = self._search, int(root.visits[index]), int(root.mates[index])
        codes = [int(root.moves[index]), *search.line(int(root.children[index]))]
        node, value = search.nodes[root.children[index] if visits else ROOT], float(root.values[index])
        draw = 0.0 if mate != UNPROVEN else min(float(node["draws"] / node["visits"]), 1 - abs(value))
        chances = (1 - draw + value) / 2, draw, (1 - draw - value) / 2
        line = line_of(tuple(decode(code, chess960) for code in codes), chances, prior=float(root.priors[index]))
        score = line.score if mate == UNPROVEN else Mate(-(mate + 1) // 2 if mate & 1 else mate // 2 + 1)
        return replace(line, score=score, seldepth=max(search.tree.deepest, len(codes)), visits=visits)

    def _decision(self, turn: Turn, line_count: int, nodes: int) -> Decision:
        root, tree, chess960 = self._search.choices(), self._search.tree, turn.board.chess960
        order = self._search.ranking(root, self._forest.selection)
        lines = tuple(self._line(root, index, chess960) for index in order[:line_count].tolist())
        weights = root.visits + root.priors.astype(float)
        shares = dict.fromkeys(turn.board.legal_moves, 0.0) | {
            decode(code, chess960): share
            for code, share in zip(root.moves.tolist(), (weights / weights.sum()).tolist(), strict=True)
        }
        return Decision(
            move=lines[0].moves[0],
            lines=lines,
            nodes=nodes,
            hashfull=max(1000 * tree.node_count // tree.node_room, 1000 * tree.edge_count // tree.edge_room),
            probabilities=dict(sorted(shares.items(), key=lambda item: -item[1])),
        )

    def think(self, turn: Turn, line_count: int, overhead: float, selection: str) -> Decision:
        """The search also ends when the tree is full, or a mate for either side is proven."""
        forest, search, limits, control = self._forest, self._search, turn.limits, turn.control
        began = clock_began = stepped = time.monotonic()
        seconds, due = even_seconds(limits, overhead), began + _FIRST_REPORT
        if len(turn.moves) == 1 and limits.clock is not None:
            seconds = 0
        # Sequential halving must know its budget, and waits for each answer.
        forest.selection = selection if limits.nodes else "PUCT"
        leaves = self._leaves if forest.selection == "PUCT" else 1
        self._follow(turn.board)
        is_restricted = len(turn.moves) < turn.board.legal_moves.count()
        if is_restricted:
            search.clear()
        opening = int(not search.root.visits)
        search.begin(opening)
        forest.step(self._net)
        if is_restricted:
            search.restrict([encode(turn.board, move) for move in turn.moves])
        search.tree.tuning.noise_share = _EVEN_SHARE if limits.mate else 0
        search.begin((limits.nodes or UNLIMITED) - opening, 1)
        inherited = search.root.visits - opening
        while search.tree.left and not control.stopped and not (limits.depth and search.reaches(limits.depth)):
            last, stepped = stepped, time.monotonic()
            if control.pondering:
                clock_began = stepped
            elif seconds is not None and stepped + (stepped - last) >= clock_began + seconds:
                break
            if stepped >= due and turn.report is not unheard:
                turn.report(self._decision(turn, line_count, search.root.visits - inherited))
                due = stepped + min(stepped - began, _LONGEST_SILENCE)
            # A batch would spread the first few simulations blindly.
            forest.step(self._net, min(leaves, 1 + search.root.visits // 16))
        return self._decision(turn, line_count, search.root.visits - inherited)
