"""All that is worked out once for a case, before its moves are described one by one."""

import math
from typing import Annotated

from kibitz.models.human.book import Book, book_range
from kibitz.models.human.cases import Case
from kibitz.models.human.survey import Side, safe_checks, survey
from kibitz.models.human.tactics import MATE, Lookahead, judgement, material, settle
from kibitz.native import F32, I16, I32, U16, U64, Array, Struct, inline, kernel
from kibitz.rules.draws import has_legal_move
from kibitz.rules.making import copy_position, make, pass_turn
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import CASTLING, MAX_MOVES, castled_squares, flag_of, origin_of, target_of
from kibitz.rules.pieces import NO_KIND, NO_SQUARE, kind_of
from kibitz.rules.position import Position, victim_of

RECENT, RING = 6, 16
"""How many of the last moves are remembered, and how many positions."""
_SETTLING = 40
"""Moves for one quiescence search."""


class Recent(Struct):
    """A move of the last few. One that is not known has NO_SQUARE and NO_KIND."""

    origin: int
    target: int
    kind: int
    victim: int


class Option(Struct):
    """A legal move, and what a first look shows. Scores are the mover's."""

    static: I32  # the net's evaluation straight after it
    settled: I32  # the net's, after captures
    material: I32  # the lead after captures
    reply: U16  # the capture that wins most back
    players: Annotated[Array[F32], 2]  # in the book: online, over the board


class Scene(Struct):
    ring: Annotated[Array[Position], RING]
    plies: int
    known: int
    recent: Annotated[Array[Recent], RECENT]  # the opponent's last move first
    arrived: Annotated[Array[I16], 64]  # how many plies ago the piece on each square came, or 0
    us: Side
    them: Side
    earlier_us: Side  # before the opponent's last move
    earlier_them: Side
    our_checks: int
    their_checks: int
    their_mates: int
    lead: int
    static: int
    danger: int  # the material that a pass would lose
    passing: int  # the net's score after a pass
    best_material: int
    best_settled: int
    players: Annotated[Array[F32], 2]
    count: int
    moves: Annotated[Array[U16], MAX_MOVES]
    options: Annotated[Array[Option], MAX_MOVES]


@inline
def ago(scene: Scene, plies: int) -> Position:
    """An earlier position, or the present one if that is not known."""
    return scene.ring[(scene.plies - (plies if plies <= scene.known else 0)) & (RING - 1)]


@kernel
def _replay(scene: Scene, case: Case, start: Position, moves: Array[U16]) -> None:
    scene.plies, scene.known = case.plies, case.known
    for square in range(64):
        scene.arrived[square] = 0
    for back in range(RECENT):
        move = scene.recent[back]
        move.origin, move.target, move.kind, move.victim = NO_SQUARE, NO_SQUARE, NO_KIND, NO_KIND
    copy_position(start, scene.ring[0])
    for ply in range(case.plies):
        before, code, back = scene.ring[ply & (RING - 1)], moves[case.first + ply], case.plies - ply
        make(before, code, scene.ring[(ply + 1) & (RING - 1)])
        if back <= case.known:
            target = castled_squares(code)[0] if flag_of(code) == CASTLING else target_of(code)
            scene.arrived[target] = back
            if back <= RECENT:
                move = scene.recent[back - 1]
                move.origin, move.target = origin_of(code), target
                move.kind, move.victim = kind_of(before.board[origin_of(code)]), victim_of(before, code)


@inline
def settled(look: Lookahead, ply: int, by_net: bool) -> int:
    look.budget = _SETTLING
    return settle(look, ply, -MATE, MATE, by_net)


@kernel
def _try_moves(scene: Scene, look: Lookahead) -> None:
    position, after = look.line[0], look.line[1]
    scene.count, scene.best_material, scene.best_settled = legal_moves(position, scene.moves), -MATE, -MATE
    for index in range(scene.count):
        option = scene.options[index]
        make(position, scene.moves[index], after)
        option.static, option.settled = -judgement(look, 1), -settled(look, 1, True)
        option.material = -settled(look, 1, False)
        option.reply, option.players[0], option.players[1] = look.best[1], 0, 0
        if not after.checkers and scene.them.mobility < 8 and not has_legal_move(after):
            option.settled = option.material = 0
        scene.best_material = max(scene.best_material, option.material)
        scene.best_settled = max(scene.best_settled, option.settled)


@kernel
def _look_up(scene: Scene, book: Book) -> None:
    scene.players[0] = scene.players[1] = 0
    low, high = book_range(book, ago(scene, 0))
    for place in range(low, high):
        entry = book.entries[place]
        for index in range(scene.count):
            if scene.moves[index] == entry.move:
                players = scene.options[index].players
                players[0], players[1] = math.exp(entry.online / 16) - 1, math.exp(entry.over_the_board / 16) - 1
                scene.players[0] += players[0]
                scene.players[1] += players[1]


@kernel
def set_scene(scene: Scene, look: Lookahead, case: Case, start: Position, moves: Array[U16], book: Book) -> None:
    _replay(scene, case, start, moves)
    position, side = look.line[0], ago(scene, 0).side
    copy_position(ago(scene, 0), position)
    survey(position, side, scene.us)
    survey(position, side ^ 1, scene.them)
    survey(ago(scene, 1), side, scene.earlier_us)
    survey(ago(scene, 1), side ^ 1, scene.earlier_them)
    scene.lead, scene.static = material(position), judgement(look, 0)
    scene.our_checks = safe_checks(position, scene.them.attacks)[0]
    scene.their_checks, scene.their_mates, scene.danger, scene.passing = 0, 0, 0, scene.static
    if not position.checkers:
        pass_turn(position, look.line[1])
        scene.their_checks, scene.their_mates = safe_checks(look.line[1], scene.us.attacks)
        scene.danger, scene.passing = scene.lead + settled(look, 1, False), -settled(look, 1, True)
    _try_moves(scene, look)
    _look_up(scene, book)


@kernel
def repetitions(scene: Scene, key: U64) -> int:
    """How often the position after a move has stood of late."""
    count = 0
    for back in range(1, min(scene.known, ago(scene, 0).halfmoves, RING - 1) + 1, 2):
        count += int(ago(scene, back).key == key)
    return count
