"""Iterative deepening with aspiration windows, on one thread."""

import math

from kibitz.evaluation.evaluator import Evaluation
from kibitz.evaluation.scores import INFINITE, NO_SCORE
from kibitz.native import Array, as_numpy, kernel
from kibitz.rules.making import advance, copy_position
from kibitz.rules.movegen import is_legal, legal_moves
from kibitz.rules.moves import MAX_MOVES, NO_MOVE
from kibitz.rules.position import Position
from kibitz.search.alphabeta import search
from kibitz.search.parameters import Parameters
from kibitz.search.state import ARRIVALS, LOOKBACK, PAST, Searcher, frame
from kibitz.search.table import Table, holds, probe

MAX_DEPTH = 120


def new_searcher(evaluation: Evaluation, table: Table, parameters: Parameters, signal: Array[int]) -> Searcher:
    searcher = Searcher()
    searcher.table, searcher.parameters, searcher.signal = table, parameters, signal
    searcher.targets["evaluator"] = evaluation.equip(searcher.evaluator)
    as_numpy(searcher.logarithms)[1:] = [round(1024 * math.log(count)) for count in range(1, MAX_MOVES)]
    return searcher


@kernel
def start(searcher: Searcher, known: int, node_limit: int) -> None:
    """Get ready to search all the moves of `positions[0]`, with the keys of `known` earlier positions in place."""
    position, root = searcher.positions[0], searcher.root
    searcher.nodes, searcher.node_limit, searcher.stopped, searcher.null_ply = 0, node_limit, False, 0
    searcher.keys[PAST] = position.key
    for ply in range(-LOOKBACK, 1):
        before = frame(searcher, ply)
        before.evaluation, before.move, before.arrival, before.quiet = NO_SCORE, NO_MOVE, ARRIVALS, False
    frame(searcher, 0).reach, frame(searcher, 0).killer = min(known, position.halfmoves), NO_MOVE
    frame(searcher, 1).cutoffs = 0  # no grandparent does this
    root.count, root.restricted = legal_moves(position, root.moves), False
    root.line.length, root.score, root.depth = 0, 0, 0
    for index in range(root.count):
        root.effort[root.moves[index] & 4095] = 0


@kernel
def turn_to(searcher: Searcher, move: int, expected: int) -> int:
    """Get ready to search one move alone, or all with NO_MOVE. Returns the score of the search before."""
    root, score = searcher.root, searcher.root.score
    root.count, root.restricted, root.moves[0] = 1, move != NO_MOVE, move
    if move == NO_MOVE:
        root.count = legal_moves(searcher.positions[0], root.moves)
    root.line.length, root.score, root.depth = 0, expected, 0
    return score


@kernel
def _aspirate(searcher: Searcher, depth: int) -> None:
    """Search within a window round the last score, and widen it until the new score falls inside."""
    tuned, expected = searcher.parameters, searcher.root.score
    searcher.iteration, searcher.seldepth = depth, 0
    margin = tuned.aspiration_window + (expected * expected >> 14) if depth >= tuned.aspiration_depth else 2 * INFINITE
    alpha, beta, shortened = max(expected - margin, -INFINITE), min(expected + margin, INFINITE), 0
    while True:
        score = search(searcher, 0, max(depth - shortened, 1), alpha, beta, False)
        if searcher.stopped or alpha < score < beta:
            return
        if score <= alpha:
            alpha, beta, shortened = max(score - margin, -INFINITE), max((alpha + beta) >> 1, alpha + 1), 0
        else:
            beta, shortened = min(score + margin, INFINITE), min(shortened + 1, 3)
        margin += margin >> 1


@kernel
def _complete_line(searcher: Searcher) -> None:
    """A move that fails high has no line yet. If the search is stopped there, the hash table's moves make one."""
    line, position = searcher.root.line, Position()
    copy_position(searcher.positions[0], position)
    for ply in range(searcher.root.depth):
        if ply == line.length:
            entry = probe(searcher.table, position.key)
            if not holds(entry, position.key) or entry.move == NO_MOVE or not is_legal(position, entry.move):
                return
            line.moves[ply], line.length = entry.move, ply + 1
        advance(position, line.moves[ply])


@kernel
def deepen(searcher: Searcher, first: int, last: int, enough_nodes: int) -> None:
    """Search to each depth from `first` to `last`, but begin none after `enough_nodes`."""
    for depth in range(first, last + 1):
        _aspirate(searcher, depth)
        if searcher.stopped:
            _complete_line(searcher)
        if searcher.stopped or searcher.nodes >= enough_nodes:
            return
