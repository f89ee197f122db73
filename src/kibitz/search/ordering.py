"""Moves in the order of their promise, each stage generated only when the search gets that far."""

from typing import Annotated

from kibitz.native import I32, U16, U64, Array, Struct, has, inline, kernel
from kibitz.rules.attacks import pawns_attack, pieces_attack
from kibitz.rules.exchange import exchange_at_least, value_of
from kibitz.rules.movegen import add_noisy_moves, add_quiet_moves, is_legal
from kibitz.rules.moves import MAX_MOVES, NO_MOVE, is_promotion, origin_of, promoted_to, target_of
from kibitz.rules.pieces import BISHOP, KING, KNIGHT, NOWHERE, PAWN, QUEEN, ROOK, kind_of
from kibitz.rules.position import Position, checking_squares, is_noisy, occupancy, pieces, victim_of
from kibitz.search.history import fetch_histories, noisy_history, pawn_history, quiet_history
from kibitz.search.state import Searcher, arrival_of

HASH_MOVE, LIST_NOISY, GOOD_NOISY, KILLER, LIST_QUIET, QUIET, BAD_NOISY = range(7)
_VICTIM_WEIGHT, _SAFE_CHECK, _UNDERPROMOTION = 16, 16_000, -100_000
_THREAT, _THREAT_STEP = 6000, 2500
_INDEX_BITS = 9


class Picker(Struct):
    move: int  # the one last picked
    stage: int
    hash_move: int
    killer: int
    skips_quiet: bool
    skips_bad: bool
    keeps_checks: bool  # the safe ones, although it skips quiet moves
    cursor: int
    count: int
    bad_count: int  # captures that lose material are put back at the front of the list
    moves: Annotated[Array[U16], MAX_MOVES]
    scores: Annotated[Array[I32], MAX_MOVES]


class _Outlook(Struct):
    """Squares, by the kind of the piece that would go there."""

    lesser_threats: Annotated[Array[U64], 6]
    checks: Annotated[Array[U64], 6]


@inline
def begin(picker: Picker, hash_move: int, killer: int, only_good_noisy: bool) -> None:
    picker.stage, picker.hash_move, picker.killer, picker.bad_count = HASH_MOVE, hash_move, killer, 0
    picker.skips_quiet = picker.skips_bad = only_good_noisy
    picker.keeps_checks = False


@inline
def _take_best(picker: Picker) -> int:
    """With the index packed under the score, finding the best needs no branch."""
    cursor, best = picker.cursor, -1 << 60
    for index in range(cursor, picker.count):
        best = max(best, picker.scores[index] << _INDEX_BITS | index)
    index = best & (1 << _INDEX_BITS) - 1
    move = picker.moves[index]
    picker.moves[index], picker.scores[index] = picker.moves[cursor], picker.scores[cursor]
    picker.cursor = cursor + 1
    return move


@inline
def _list_noisy(searcher: Searcher, ply: int, picker: Picker) -> None:
    """The most valuable victim first, then by history, then the least valuable attacker."""
    position = searcher.positions[ply]
    picker.cursor, picker.count = 0, add_noisy_moves(position, picker.moves, 0)
    for index in range(picker.count):
        move = picker.moves[index]
        score = _VICTIM_WEIGHT * value_of(victim_of(position, move)) + (noisy_history(searcher, position, move) >> 1)
        if is_promotion(move):
            score += _VICTIM_WEIGHT * value_of(QUEEN) if promoted_to(move) == QUEEN else _UNDERPROMOTION
        picker.scores[index] = score - position.board[origin_of(move)]


@inline
def _attacks_by(position: Position, kind: int) -> U64:
    """The opponent's."""
    return pieces_attack(kind, pieces(position, kind, position.side ^ 1), occupancy(position))


@inline
def _survey(position: Position, outlook: _Outlook) -> None:
    lesser, enemy = outlook.lesser_threats, position.side ^ 1
    lesser[PAWN] = lesser[KING] = outlook.checks[KING] = NOWHERE
    lesser[KNIGHT] = lesser[BISHOP] = pawns_attack(pieces(position, PAWN, enemy), enemy)
    lesser[ROOK] = lesser[KNIGHT] | _attacks_by(position, KNIGHT) | _attacks_by(position, BISHOP)
    lesser[QUEEN] = lesser[ROOK] | _attacks_by(position, ROOK)
    for kind in range(QUEEN):
        outlook.checks[kind] = checking_squares(position, kind)
    outlook.checks[QUEEN] = outlook.checks[BISHOP] | outlook.checks[ROOK]


@inline
def _list_quiet(searcher: Searcher, ply: int, picker: Picker) -> None:
    """By history, with a push for safe checks, and for pieces to keep off squares that lesser men attack."""
    position, start, outlook = searcher.positions[ply], picker.bad_count, _Outlook()
    by_pawns, count = pawn_history(searcher, position), start
    if not picker.skips_quiet:
        fetch_histories(searcher, ply)
    _survey(position, outlook)
    for index in range(start, add_quiet_moves(position, picker.moves, start)):
        move = picker.moves[index]
        kind = kind_of(position.board[origin_of(move)])
        is_check = has(outlook.checks[kind], target_of(move)) and exchange_at_least(position, move, 0)
        if picker.skips_quiet and not is_check:
            continue
        threats = outlook.lesser_threats[kind]
        flight = int(has(threats, origin_of(move))) - int(has(threats, target_of(move)))
        score = quiet_history(searcher, ply, move) + by_pawns[arrival_of(position, move)]
        picker.moves[count] = move
        picker.scores[count] = score + (_THREAT + _THREAT_STEP * kind) * flight + _SAFE_CHECK * int(is_check)
        count += 1
    picker.cursor, picker.count = start, count


@kernel
def _next_move(searcher: Searcher, ply: int, picker: Picker) -> int:
    position = searcher.positions[ply]
    if picker.stage == HASH_MOVE:
        picker.stage = LIST_NOISY
        move = picker.hash_move
        if move != NO_MOVE and is_legal(position, move) and (not picker.skips_quiet or is_noisy(position, move)):
            return move
    if picker.stage == LIST_NOISY:
        picker.stage = GOOD_NOISY
        _list_noisy(searcher, ply, picker)
    if picker.stage == GOOD_NOISY:
        while picker.cursor < picker.count:
            move = _take_best(picker)
            if move == picker.hash_move:
                continue
            tolerance = searcher.parameters.quiescence_exchange + (noisy_history(searcher, position, move) >> 6)
            if (not is_promotion(move) or promoted_to(move) == QUEEN) and exchange_at_least(position, move, -tolerance):
                return move
            picker.moves[picker.bad_count] = move
            picker.bad_count += 1
        picker.stage = KILLER
    if picker.stage == KILLER:
        picker.stage = LIST_QUIET
        move = picker.killer
        is_new = not picker.skips_quiet and move != NO_MOVE and move != picker.hash_move
        if is_new and is_legal(position, move) and not is_noisy(position, move):
            return move
    wants_quiet = not picker.skips_quiet or picker.keeps_checks
    if picker.stage == LIST_QUIET:
        picker.stage = QUIET
        if wants_quiet:
            _list_quiet(searcher, ply, picker)
    if picker.stage == QUIET:
        while wants_quiet and picker.cursor < picker.count:
            move = _take_best(picker)
            if picker.keeps_checks or (move != picker.hash_move and move != picker.killer):
                return move
        picker.stage, picker.cursor = BAD_NOISY, 0
    if picker.skips_bad or picker.cursor >= picker.bad_count:
        return NO_MOVE
    picker.cursor += 1
    return picker.moves[picker.cursor - 1]


@inline
def pick(searcher: Searcher, ply: int, picker: Picker) -> bool:
    """Set `picker.move` to each legal move in turn, for as long as there is one."""
    picker.move = _next_move(searcher, ply, picker)
    return picker.move != NO_MOVE
