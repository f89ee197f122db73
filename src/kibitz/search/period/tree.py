"""One thread's memory during a period search, and stepping from one position to the next."""

from typing import Annotated

from kibitz.evaluation.scores import MATE, MAX_PLY
from kibitz.native import (
    F32,
    I16,
    I32,
    U16,
    U64,
    Array,
    Pointer,
    Struct,
    inline,
    kernel,
    lowest,
    read_shared,
    without_lowest,
)
from kibitz.rules.draws import FIFTY_MOVES, is_dead, is_fifty_moves, is_repetition
from kibitz.rules.making import make, pass_turn
from kibitz.rules.moves import MAX_MOVES, NO_MOVE
from kibitz.rules.pieces import EMPTY, KING
from kibitz.rules.position import Position
from kibitz.search.table import Table

PAST = FIFTY_MOVES
"""The root's index among the keys: no older position can be repeated."""
DEEPEST = MAX_PLY - 2
MOST_PATTERNS, MOST_CLAUSES = 64, 4


class Clause(Struct):
    """From `least` to `most` of a piece stand on `squares`."""

    squares: U64
    piece: int
    least: int
    most: int


class Pattern(Struct):
    clauses: Annotated[Array[Clause], MOST_CLAUSES]
    size: int
    worth: int  # to White


class Knowledge(Struct):
    """What a program has made ready at the root. Its threads share it."""

    squares: Annotated[Array[Array[I16]], EMPTY + 1, 64]  # a piece's worth to White on each square, material included
    patterns: Annotated[Array[Pattern], MOST_PATTERNS]
    pattern_count: int
    terms: Array[I32]  # for kibitz.evaluation.terms
    net: Array[F32]


class Frame(Struct):
    balance: int  # the sum of Knowledge.squares
    reach: int  # how many plies back a repetition can lie
    last_move: int  # NO_MOVE after a null move
    hint: int  # the hash table's move
    killer: int
    length: int
    line: Annotated[Array[U16], MAX_PLY]


class Tree(Struct):
    knowledge: Pointer[Knowledge]
    table: Pointer[Table]
    signal: Array[int]  # another thread sets it to stop the search
    nodes: int
    node_limit: int
    stopped: bool
    iteration: int
    positions: Annotated[Array[Position], MAX_PLY]
    frames: Annotated[Array[Frame], MAX_PLY]
    keys: Annotated[Array[U64], PAST + MAX_PLY]


class Candidates(Struct):
    moves: Annotated[Array[U16], MAX_MOVES]
    ranks: Annotated[Array[I32], MAX_MOVES]
    count: int


@kernel
def plant(tree: Tree, known: int, node_limit: int) -> None:
    """Get ready to search `positions[0]`, with the keys of `known` earlier positions in place."""
    position, root = tree.positions[0], tree.frames[0]
    tree.nodes, tree.node_limit, tree.stopped, tree.keys[PAST] = 0, node_limit, False, position.key
    root.balance, root.reach, root.last_move = 0, known, NO_MOVE
    for square in range(64):
        root.balance += tree.knowledge.squares[position.board[square]][square]
    for ply in range(MAX_PLY):
        tree.frames[ply].hint = tree.frames[ply].killer = NO_MOVE


@kernel
def step(tree: Tree, ply: int, move: int) -> None:
    """Make a move, or with NO_MOVE pass, and bring the balance up to date from the squares that changed."""
    before, after, squares = tree.positions[ply], tree.positions[ply + 1], tree.knowledge.squares
    here, there = tree.frames[ply], tree.frames[ply + 1]
    if move == NO_MOVE:
        pass_turn(before, after)
    else:
        make(before, move, after)
    there.balance, there.last_move, there.length = here.balance, move, 0
    there.reach = 0 if move == NO_MOVE else min(here.reach + 1, after.halfmoves)
    changed = before.colours[0] ^ after.colours[0] | before.colours[1] ^ after.colours[1]
    changed |= before.kinds[KING] ^ after.kinds[KING]  # in Chess960, king and rook may swap squares
    while changed:
        square = lowest(changed)
        there.balance += squares[after.board[square]][square] - squares[before.board[square]][square]
        changed = without_lowest(changed)
    tree.keys[PAST + ply + 1] = after.key
    tree.nodes += 1


@inline
def for_mover(position: Position, whites: int) -> int:
    return -whites if position.side else whites


@inline
def balance(tree: Tree, ply: int) -> int:
    return for_mover(tree.positions[ply], tree.frames[ply].balance)


@kernel
def is_over(tree: Tree, ply: int) -> bool:
    """Whether the search is stopped or the position drawn. Either way a node returns 0."""
    if read_shared(tree.signal) or tree.nodes >= tree.node_limit:
        tree.stopped = True
    position = tree.positions[ply]
    repeated = is_repetition(tree.keys, PAST + ply, tree.frames[ply].reach, PAST)
    return tree.stopped or repeated or is_dead(position) or is_fifty_moves(position)


@inline
def without_moves(tree: Tree, ply: int) -> int:
    return ply - MATE if tree.positions[ply].checkers else 0


@kernel
def take_best(candidates: Candidates, index: int) -> int:
    """Swap the highest-ranked move from `index` on into that place, and return it."""
    moves, ranks, best = candidates.moves, candidates.ranks, index
    for other in range(index + 1, candidates.count):
        if ranks[other] > ranks[best]:
            best = other
    moves[index], moves[best] = moves[best], moves[index]
    ranks[index], ranks[best] = ranks[best], ranks[index]
    return moves[index]


@kernel
def extend_line(tree: Tree, ply: int, move: int) -> None:
    here, there = tree.frames[ply], tree.frames[ply + 1]
    here.line[0], here.length = move, there.length + 1
    for index in range(there.length):
        here.line[index + 1] = there.line[index]
