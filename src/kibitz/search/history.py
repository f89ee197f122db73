"""Learning during the search: which moves cause cutoffs, and where the evaluation errs."""

from typing import Annotated

from kibitz.evaluation.evaluator import evaluate
from kibitz.evaluation.mopping import has_bare_king, mop_up
from kibitz.evaluation.scores import MAX_EVALUATION
from kibitz.native import I16, U16, U64, Array, Struct, has, inline, kernel, popcount, prefetch_short, scale, unsigned
from kibitz.rules.draws import FIFTY_MOVES
from kibitz.rules.moves import origin_of, target_of
from kibitz.rules.pieces import KING, KNIGHT, PAWN, QUEEN, ROOK
from kibitz.rules.position import Position, is_noisy, occupancy, victim_of
from kibitz.search.state import ARRIVALS, CORRECTION_SLOTS, PAWN_SLOTS, Searcher, arrival_of, frame

_LIMIT_BITS = 14
_MOST_TRIED = 32
_FIRST, _SECOND = unsigned(0x9E37_79B9_7F4A_7C15), unsigned(0xC2B2_AE3D_27D4_EB4F)


class Tried(Struct):
    """The moves of a node that were searched and were not the best."""

    count: int
    moves: Annotated[Array[U16], _MOST_TRIED]


@inline
def note_tried(tried: Tried, move: int) -> None:
    if tried.count < _MOST_TRIED:
        tried.moves[tried.count] = move
        tried.count += 1


@inline
def _nudge(row: Array[I16], index: int, bonus: int) -> None:
    """The nearer a value is to its limit, the less it grows."""
    row[index] += bonus - (row[index] * abs(bonus) >> _LIMIT_BITS)


@inline
def _quiet_row(searcher: Searcher, ply: int, move: int) -> Array[I16]:
    threats = frame(searcher, ply).threats
    threatened = 2 * int(has(threats, origin_of(move))) + int(has(threats, target_of(move)))
    return searcher.histories.quiet[4 * searcher.positions[ply].side + threatened]


@inline
def _follow_ups(searcher: Searcher, ply: int) -> Array[I16]:
    return searcher.histories.follow_up[frame(searcher, ply).arrival]


@inline
def pawn_history(searcher: Searcher, position: Position) -> Array[I16]:
    """By arrival."""
    return searcher.histories.pawn[scale((position.kinds[PAWN] ^ position.kinds[PAWN] >> 29) * _FIRST, PAWN_SLOTS)]


@inline
def fetch_histories(searcher: Searcher, ply: int) -> None:
    """The mover's part of the rows that a sibling has seldom used."""
    position = searcher.positions[ply]
    for arrival in range(position.side << 6, ARRIVALS, 128):
        for half in (0, 32):
            prefetch_short(_follow_ups(searcher, ply - 1), arrival + half)
            prefetch_short(pawn_history(searcher, position), arrival + half)


@inline
def quiet_history(searcher: Searcher, ply: int, move: int) -> int:
    arrival = arrival_of(searcher.positions[ply], move)
    follows = _follow_ups(searcher, ply - 1)[arrival] + _follow_ups(searcher, ply - 2)[arrival]
    return _quiet_row(searcher, ply, move)[move & 4095] + follows + (_follow_ups(searcher, ply - 4)[arrival] >> 1)


@inline
def noisy_history(searcher: Searcher, position: Position, move: int) -> int:
    return searcher.histories.noisy[arrival_of(position, move)][victim_of(position, move)]


@inline
def bonus_for(searcher: Searcher, depth: int) -> int:
    tuned = searcher.parameters
    return min(tuned.history_bonus * depth - tuned.history_bonus_offset, tuned.history_bonus_limit)


@inline
def reward_follow_up(searcher: Searcher, ply: int, arrival: int, bonus: int) -> None:
    for back in (1, 2, 4):
        if frame(searcher, ply - back).arrival != ARRIVALS:
            _nudge(_follow_ups(searcher, ply - back), arrival, bonus)


@kernel
def reward_quiet(searcher: Searcher, ply: int, move: int, bonus: int) -> None:
    position = searcher.positions[ply]
    _nudge(_quiet_row(searcher, ply, move), move & 4095, bonus)
    _nudge(pawn_history(searcher, position), arrival_of(position, move), bonus)
    reward_follow_up(searcher, ply, arrival_of(position, move), bonus)


@inline
def reward_swing(searcher: Searcher, ply: int, gain: int) -> None:
    """The quiet move at `ply` has raised its side's evaluation by `gain`."""
    move = frame(searcher, ply).move
    _nudge(_quiet_row(searcher, ply, move), move & 4095, min(max(4 * gain, -200), 300))


@inline
def _reward_noisy(searcher: Searcher, position: Position, move: int, bonus: int) -> None:
    _nudge(searcher.histories.noisy[arrival_of(position, move)], victim_of(position, move), bonus)


@kernel
def reward_cutoff(searcher: Searcher, ply: int, depth: int, move: int, tried: Tried) -> None:
    """A capture that cuts off says nothing against the quiet moves."""
    position, bonus = searcher.positions[ply], bonus_for(searcher, depth)
    quiet = not is_noisy(position, move)
    if quiet:
        frame(searcher, ply).killer = move
        reward_quiet(searcher, ply, move, bonus)
    else:
        _reward_noisy(searcher, position, move, bonus)
    for index in range(tried.count):
        if is_noisy(position, tried.moves[index]):
            _reward_noisy(searcher, position, tried.moves[index], -bonus)
        elif quiet:
            reward_quiet(searcher, ply, tried.moves[index], -bonus)


@inline
def _slot(position: Position, one: U64, other: U64) -> int:
    mixed = (one ^ one >> 32) * _FIRST + (other ^ other >> 32) * _SECOND
    return 2 * scale(mixed, CORRECTION_SLOTS) + position.side


@inline
def _correction_slots(searcher: Searcher, ply: int) -> tuple[int, int, int, int]:
    position = searcher.positions[ply]
    pawns, white, black = position.kinds[PAWN], position.colours[0], position.colours[1]
    some = position.kinds[KNIGHT] | position.kinds[ROOK] | position.kinds[KING]
    return (
        _slot(position, pawns & white, pawns & black),
        _slot(position, white & ~pawns, white & some),
        _slot(position, black & ~pawns, black & some),
        _slot(position, unsigned(frame(searcher, ply - 1).arrival), unsigned(frame(searcher, ply - 2).arrival)),
    )


@inline
def fetch_corrections(searcher: Searcher, ply: int) -> None:
    """While the hash table's entry is on its way."""
    slots = _correction_slots(searcher, ply)
    for kind in range(4):
        prefetch_short(searcher.histories.corrections[kind], slots[kind])


@inline
def raw_evaluation(searcher: Searcher, ply: int) -> int:
    score = mop_up(searcher.positions[ply]) if has_bare_king(searcher.positions[ply]) else 0
    score = score if score else evaluate(searcher.evaluator, searcher.positions, ply)
    return min(max(score, -MAX_EVALUATION), MAX_EVALUATION)


@inline
def material_scale(position: Position) -> int:
    """In 256ths."""
    return 216 + 2 * popcount(occupancy(position)) + 3 * popcount(position.kinds[QUEEN])


@kernel
def corrected(searcher: Searcher, ply: int, raw: int) -> int:
    """An evaluation that fades with the material and as the fifty-move rule nears, plus its usual error here."""
    position, slots, error = searcher.positions[ply], _correction_slots(searcher, ply), 0
    for kind in range(4):
        error += searcher.histories.corrections[kind][slots[kind]]
    faded = (raw * material_scale(position) >> 8) * (256 - min(position.halfmoves, FIFTY_MOVES))
    correction = error * searcher.parameters.correction_weight >> 4
    frame(searcher, ply).doubt = abs(correction) >> 8
    return (faded + correction + 128) >> 8


@kernel
def learn_error(searcher: Searcher, ply: int, depth: int, error: int) -> None:
    slots, bonus = _correction_slots(searcher, ply), min(max(2 * error * depth, -4096), 4096)
    for kind in range(4):
        _nudge(searcher.histories.corrections[kind], slots[kind], bonus)
