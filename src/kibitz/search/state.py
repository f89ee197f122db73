"""One thread's memory during a search, and stepping from one position to the next."""

from typing import Annotated

from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.scores import MAX_PLY
from kibitz.evaluation.syzygy.probing import Shelf
from kibitz.native import I16, I32, U16, U64, Array, Pointer, Struct, has, inline, lowest, popcount, read_shared
from kibitz.rules.attacks import piece_attacks
from kibitz.rules.draws import FIFTY_MOVES, is_dead, is_fifty_moves, is_repetition
from kibitz.rules.keys import KEYS
from kibitz.rules.making import make, pass_turn
from kibitz.rules.moves import MAX_MOVES, NO_MOVE, NORMAL, move_of, origin_of, target_of
from kibitz.rules.pieces import EMPTY, kind_of
from kibitz.rules.position import Position, is_noisy
from kibitz.search.parameters import Parameters
from kibitz.search.table import Table, fetch

ARRIVALS = 12 * 64
"""A piece and the square that it goes to. ARRIVALS itself stands for no move."""
CORRECTION_SLOTS, PAWN_SLOTS = 1 << 14, 512
LOOKBACK = 4
"""How many frames stand before the root's, so that every node has ancestors."""
PAST = FIFTY_MOVES
"""The root's index among the keys: no older position can be repeated."""


class Histories(Struct):
    """What has worked in this game so far."""

    quiet: Annotated[Array[Array[I16]], 8, 4096]  # by side and threats to the two squares, then by the squares
    noisy: Annotated[Array[Array[I16]], ARRIVALS, 8]  # by victim
    follow_up: Annotated[Array[Array[I16]], ARRIVALS + 1, ARRIVALS]  # by an earlier arrival
    pawn: Annotated[Array[Array[I16]], PAWN_SLOTS, ARRIVALS]  # by the pawns' squares
    # How far search results lay from the evaluation: by pawns, White's pieces, Black's, and the last two moves.
    corrections: Annotated[Array[Array[I16]], 4, 2 * CORRECTION_SLOTS]


class Frame(Struct):
    """What one node knows."""

    evaluation: int  # corrected; NO_SCORE in check
    doubt: int  # the size of the correction
    threats: U64  # the squares that the opponent attacks
    killer: int
    excluded: int  # the move that a singular search leaves out
    cutoffs: int  # among the nodes of this ply since their grandparent began
    reach: int  # how many plies back a repetition can lie
    move: int  # the one being searched, as are the next three
    arrival: int
    quiet: bool
    reduction: int


class Variation(Struct):
    length: int
    moves: Annotated[Array[U16], MAX_PLY]


class Root(Struct):
    """The moves to choose from, and the best so far. `line` and `score` never come from a move that failed low."""

    moves: Annotated[Array[U16], MAX_MOVES]
    count: int
    restricted: bool
    line: Variation
    score: int
    depth: int
    effort: Annotated[Array[int], 4096]  # nodes, by a move's squares


class Searcher(Struct):
    table: Pointer[Table]
    parameters: Pointer[Parameters]
    shelf: Pointer[Shelf]
    probed_men: int
    table_hits: int
    signal: Array[int]  # another thread sets it to stop the search
    nodes: int
    node_limit: int
    stopped: bool
    seldepth: int
    iteration: int
    null_ply: int  # no null move before this ply, while one is being verified
    evaluator: Evaluator
    positions: Annotated[Array[Position], MAX_PLY]
    frames: Annotated[Array[Frame], LOOKBACK + MAX_PLY + 2]
    keys: Annotated[Array[U64], PAST + MAX_PLY]
    variations: Annotated[Array[Variation], MAX_PLY]
    logarithms: Annotated[Array[I32], MAX_MOVES]  # in 1024ths
    root: Root
    histories: Histories


@inline
def frame(searcher: Searcher, ply: int) -> Frame:
    return searcher.frames[LOOKBACK + ply]


@inline
def arrival_of(position: Position, move: int) -> int:
    return position.board[origin_of(move)] << 6 | target_of(move)


@inline
def _likely_key(position: Position, move: int) -> U64:
    """The key after a move, but for castling, en passant and promotion: early enough to prefetch with."""
    piece, victim = position.board[origin_of(move)], position.board[target_of(move)]
    key = position.key ^ KEYS.black_to_move ^ KEYS.piece[piece][origin_of(move)] ^ KEYS.piece[piece][target_of(move)]
    return key if victim == EMPTY else key ^ KEYS.piece[victim][target_of(move)]


@inline
def play(searcher: Searcher, ply: int, move: int) -> None:
    position, after, here = searcher.positions[ply], searcher.positions[ply + 1], frame(searcher, ply)
    fetch(searcher.table, _likely_key(position, move))
    here.move, here.arrival, here.quiet = move, arrival_of(position, move), not is_noisy(position, move)
    make(position, move, after)
    searcher.keys[PAST + ply + 1] = after.key
    frame(searcher, ply + 1).reach = min(here.reach + 1, after.halfmoves)
    searcher.nodes += 1


@inline
def play_null(searcher: Searcher, ply: int) -> None:
    after, here = searcher.positions[ply + 1], frame(searcher, ply)
    here.move, here.arrival, here.quiet = NO_MOVE, ARRIVALS, False
    pass_turn(searcher.positions[ply], after)
    fetch(searcher.table, after.key)
    searcher.keys[PAST + ply + 1] = after.key
    frame(searcher, ply + 1).reach = 0


@inline
def is_drawn(searcher: Searcher, ply: int) -> bool:
    position = searcher.positions[ply]
    repeated = is_repetition(searcher.keys, PAST + ply, frame(searcher, ply).reach, PAST)
    return repeated or is_dead(position) or is_fifty_moves(position)


@inline
def can_repeat(searcher: Searcher, ply: int) -> bool:
    """Upcoming repetition: whether one move leads back to a position of this search."""
    position = searcher.positions[ply]
    own, other = position.colours[position.side], position.colours[position.side ^ 1]
    for back in range(3, min(frame(searcher, ply).reach, ply - 1) + 1, 2):
        earlier = searcher.positions[ply - back]
        moved = earlier.colours[position.side] ^ own
        if earlier.colours[position.side ^ 1] == other and popcount(moved) == 2:
            origin, target = lowest(moved & own), lowest(moved & ~own)
            is_reachable = has(piece_attacks(kind_of(position.board[origin]), origin, own | other), target)
            if is_reachable and _likely_key(position, move_of(origin, target, NORMAL)) == earlier.key:
                return True
    return False


@inline
def must_stop(searcher: Searcher) -> bool:
    """A limit on nodes waits for the first iteration, so that there is a move to play."""
    if read_shared(searcher.signal) or (searcher.nodes >= searcher.node_limit and searcher.iteration > 1):
        searcher.stopped = True
    return searcher.stopped


@inline
def extend_variation(searcher: Searcher, ply: int, move: int) -> None:
    line, rest = searcher.variations[ply], searcher.variations[ply + 1]
    line.moves[0], line.length = move, rest.length + 1
    for index in range(rest.length):
        line.moves[index + 1] = rest.moves[index]
