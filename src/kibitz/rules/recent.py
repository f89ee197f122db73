"""A game's last positions, with their repetitions: what a tree search walks along, and what a net is shown."""

from typing import Annotated

from kibitz.native import I32, U8, U16, Array, Struct, inline, kernel
from kibitz.rules.draws import FIFTY_MOVES
from kibitz.rules.making import copy_position, make
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.position import Position

HISTORY, RING = 8, 256
NEVER = -1


class Trail(Struct):
    """The positions of a line by ply, of which the last RING are kept."""

    positions: Annotated[Array[Position], RING]
    repeats: Annotated[Array[U8], RING]  # how often each had stood before, up to twice
    opening_ply: int  # of the game, at which the trail begins


class Recent(Struct):
    """The present position first, and its legal moves."""

    positions: Annotated[Array[Position], HISTORY]
    repeats: Annotated[Array[U8], HISTORY]
    known: I32  # how many of those there are
    ply: I32
    count: I32
    moves: Annotated[Array[U16], MAX_MOVES]


@inline
def position_at(trail: Trail, ply: int) -> Position:
    return trail.positions[ply & (RING - 1)]


@inline
def repeats_at(trail: Trail, ply: int) -> int:
    return trail.repeats[ply & (RING - 1)]


@kernel
def begin_trail(trail: Trail, start: Position, opening_ply: int) -> None:
    copy_position(start, trail.positions[0])
    trail.repeats[0], trail.opening_ply = 0, opening_ply


@kernel
def extend_trail(trail: Trail, ply: int, move: int) -> int:
    """Play a move at `ply`. Returns the last ply at which the new position stood before, or NEVER."""
    now = ply + 1
    position = position_at(trail, now)
    make(position_at(trail, ply), move, position)
    trail.repeats[now & (RING - 1)] = 0
    for earlier in range(now - 4, now - min(position.halfmoves, now, FIFTY_MOVES) - 1, -2):
        if position_at(trail, earlier).key == position.key:
            trail.repeats[now & (RING - 1)] = min(repeats_at(trail, earlier) + 1, 2)
            return earlier
    return NEVER


@kernel
def recall_positions(trail: Trail, ply: int, recent: Recent) -> None:
    """Fill in all of `recent` but its moves."""
    recent.known, recent.ply = min(HISTORY, ply + 1), trail.opening_ply + ply
    for back in range(recent.known):
        copy_position(position_at(trail, ply - back), recent.positions[back])
        recent.repeats[back] = repeats_at(trail, ply - back)


class Question(Struct):
    """The position after `plies` moves, which begin at `first`, from one of the starting positions."""

    start: I32
    first: int
    plies: I32
    opening_ply: I32


@kernel
def recall(
    questions: Array[Question], count: int, starts: Array[Position], played: Array[U16], recents: Array[Recent]
) -> None:
    trail = Trail()
    for index in range(count):
        question, recent = questions[index], recents[index]
        begin_trail(trail, starts[question.start], question.opening_ply)
        for ply in range(question.plies):
            extend_trail(trail, ply, played[question.first + ply])
        recall_positions(trail, question.plies, recent)
        recent.count = legal_moves(recent.positions[0], recent.moves)
