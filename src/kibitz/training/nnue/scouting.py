"""Positions like those that a search meets, each scored by the static evaluation of one of Stockfish's nets.

From every few positions of a game a side line wanders off: a random move, and then mostly the game's own later
moves, which keep it plausible. Now and then a short search adds its main line and its last leaves.
"""

from typing import Annotated

from kibitz.evaluation.accumulators import accumulate
from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.scores import MAX_PLY
from kibitz.evaluation.stockfish import evaluate_stockfish
from kibitz.native import U16, U64, Array, Pointer, Struct, bit, has, inline, kernel, scale, shifted, signed
from kibitz.native.dice import Dice, roll
from kibitz.rules.draws import FIFTY_MOVES, has_legal_move, is_dead
from kibitz.rules.exchange import exchange_at_least, exchange_value
from kibitz.rules.making import advance, copy_position
from kibitz.rules.movegen import add_noisy_moves, is_legal, legal_moves
from kibitz.rules.moves import NO_MOVE, MoveList
from kibitz.rules.position import Position
from kibitz.search.deepening import MAX_DEPTH, deepen, start
from kibitz.search.state import Searcher
from kibitz.search.table import next_age
from kibitz.training.nnue.samples import Sample, pack
from kibitz.training.nnue.selfplay import MAX_PLIES, UNLEARNABLE

STRIDE = 4
"""A visit to a game stops at one position in this many."""
LINES = 4
"""From each stop. They use much the same rows of the teacher's weights, which are then in the cache."""
FIRST_PLY, LONGEST_LINE = 6, 9
PLAYED_PLIES, NODES = 120, 50
_SEARCHED, _UNSETTLED = 16, 4
"""One stop in so many is searched, and one position in so many is kept although a capture wins in it."""
_PLANNED, _OVERLOOKED = 8, 16
_DECIDED = 700
"""Beyond this score there is little to learn, so a side line soon ends."""
MOST_SAMPLES = (MAX_PLIES + PLAYED_PLIES) * 64
"""From one game."""


class Scout(Struct):
    searcher: Pointer[Searcher]
    teacher: Pointer[Evaluator]
    dice: Dice
    seen: Array[U64]  # a bit for each position so far, by its key
    seen_words: int
    samples: Array[Sample]
    count: int
    score: int  # the last sample's
    first: Position
    ply: int  # of the last position in `line`, which need not be a move on from the one before
    line: Annotated[Array[Position], MAX_PLY]
    moves: Annotated[Array[U16], MAX_PLIES + PLAYED_PLIES + LONGEST_LINE + _PLANNED]


@kernel
def _winning_capture(position: Position) -> int:
    moves, best, most = MoveList().moves, NO_MOVE, 0
    for index in range(add_noisy_moves(position, moves, 0)):
        gain = exchange_value(position, moves[index])
        if gain > most:
            best, most = moves[index], gain
    return best


@kernel
def _label(scout: Scout, position: Position, is_settled: bool) -> None:
    if position.checkers or is_dead(position) or not (is_settled or roll(scout.dice, _UNSETTLED) == 0):
        return
    word, place = scale(position.key, scout.seen_words), signed(position.key) & 63
    if has(scout.seen[word], place):
        return
    scout.seen[word] |= bit(place)
    scout.ply += 1
    copy_position(position, scout.line[scout.ply])
    scout.score = min(max(evaluate_stockfish(scout.teacher, scout.line, scout.ply), -UNLEARNABLE), UNLEARNABLE)
    pack(position, scout.score, scout.samples[scout.count])
    scout.count += 1


@kernel
def _random_move(position: Position, dice: Dice) -> int:
    """One that loses material is drawn again, but only twice: a search meets lopsided positions too."""
    moves, move = MoveList().moves, NO_MOVE
    count = legal_moves(position, moves)
    for _ in range(3 if count else 0):
        move = moves[roll(dice, count)]
        if exchange_at_least(position, move, 0):
            break
    return move


@inline
def _planned_move(position: Position, plan: Array[U16], step: int) -> int:
    for index in range(step & 1, step + _PLANNED, 2):
        move = plan[index]
        if move != NO_MOVE and is_legal(position, move) and exchange_at_least(position, move, 0):
            return move
    return NO_MOVE


@kernel
def _wander(scout: Scout, root: Position, plan: Array[U16]) -> None:
    position, plies = Position(), 2 + roll(scout.dice, LONGEST_LINE - 1)
    copy_position(root, position)
    for step in range(plies + 1):
        move = _winning_capture(position)
        if step:
            _label(scout, position, move == NO_MOVE)
        if step == plies or (step and abs(scout.score) > _DECIDED and roll(scout.dice, 2)):
            return
        if step and move == NO_MOVE and roll(scout.dice, 4):
            move = _planned_move(position, plan, step)
        if move == NO_MOVE or roll(scout.dice, _OVERLOOKED) == 0:
            move = _random_move(position, scout.dice)
        if move == NO_MOVE:
            return
        advance(position, move)


@kernel
def _search(searcher: Searcher, position: Position) -> int:
    """It is cut off in the middle, so that the positions left on its stack are a fair sample of its nodes."""
    copy_position(position, searcher.positions[0])
    next_age(searcher.table)
    start(searcher, 0, NODES)
    deepen(searcher, 1, MAX_DEPTH, NODES)
    return searcher.root.line.moves[0]


@inline
def _label_search(scout: Scout, root: Position) -> None:
    searcher, position = scout.searcher, Position()
    _search(searcher, root)
    for ply in range(1, LONGEST_LINE):
        if searcher.positions[ply].key:  # else no search has come this far
            _label(scout, searcher.positions[ply], _winning_capture(searcher.positions[ply]) == NO_MOVE)
    copy_position(root, position)
    for ply in range(min(searcher.root.line.length, LONGEST_LINE)):
        advance(position, searcher.root.line.moves[ply])
        _label(scout, position, _winning_capture(position) == NO_MOVE)


@inline
def _play_on(scout: Scout, plies: int) -> int:
    """People resign before the endings that an engine has to win. Returns the game's new length."""
    position = Position()
    copy_position(scout.first, position)
    for ply in range(plies + PLAYED_PLIES):
        if ply >= plies:
            if not has_legal_move(position) or is_dead(position) or position.halfmoves > FIFTY_MOVES // 3:
                return ply
            scout.moves[ply] = _random_move(position, scout.dice) if ply < 4 else _search(scout.searcher, position)
        advance(position, scout.moves[ply])
    return plies + PLAYED_PLIES


@kernel
def visit(scout: Scout, plies: int, phase: int, plays_on: bool, is_new: bool) -> None:
    """Add samples from the game in `moves`. Its own positions are among them if it `is_new` in this `phase`."""
    position, length = Position(), _play_on(scout, plies) if plays_on else plies
    for ply in range(length, length + LONGEST_LINE + _PLANNED):
        scout.moves[ply] = NO_MOVE
    copy_position(scout.first, position)
    for ply in range(length):
        if ply >= plies or (ply >= FIRST_PLY and (ply + ply // (2 * STRIDE) + phase) % STRIDE == 0):
            copy_position(position, scout.line[0])
            scout.ply = 0
            accumulate(scout.teacher, scout.line, 0)
            if is_new or ply >= plies:
                _label(scout, position, _winning_capture(position) == NO_MOVE)
            for _ in range(LINES):
                scout.ply = 0
                _wander(scout, position, shifted(scout.moves, ply))
            if roll(scout.dice, _SEARCHED) == 0:
                scout.ply = 0
                _label_search(scout, position)
        advance(position, scout.moves[ply])
