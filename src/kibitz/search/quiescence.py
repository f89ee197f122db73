"""The search of captures at the end of a line, until the position is quiet enough to evaluate."""

from kibitz.evaluation.scores import DECISIVE, MATE, MAX_PLY, NO_SCORE
from kibitz.native import kernel
from kibitz.rules.exchange import exchange_at_least, value_of
from kibitz.rules.moves import NO_MOVE, is_promotion, target_of
from kibitz.rules.pieces import NOWHERE
from kibitz.rules.position import is_direct_check, is_noisy, victim_of
from kibitz.search.history import corrected, fetch_corrections, raw_evaluation
from kibitz.search.ordering import Picker, begin, pick
from kibitz.search.state import Searcher, extend_variation, frame, is_drawn, must_stop, play
from kibitz.search.table import (
    LOWER,
    NO_BOUND,
    UPPER,
    flags_of,
    holds,
    probe,
    score_of,
    settles,
    store,
    trusted_bound,
    was_principal,
)

_MOST_CAPTURES = 2
"""Beyond these, only recaptures, promotions and checks are searched."""


@kernel
def quiesce(searcher: Searcher, ply: int, alpha: int, beta: int, with_checks: bool) -> int:
    """`with_checks` adds the safe quiet checks, at this ply only."""
    position, here, principal = searcher.positions[ply], frame(searcher, ply), beta - alpha > 1
    if principal:
        searcher.variations[ply].length = 0
        searcher.seldepth = max(searcher.seldepth, ply)
    if must_stop(searcher) or is_drawn(searcher, ply) or ply >= MAX_PLY - 1:
        return 0

    fetch_corrections(searcher, ply)
    entry = probe(searcher.table, position.key)
    hit = holds(entry, position.key)
    stored, bound, hash_move = (
        score_of(entry, ply),
        trusted_bound(entry, position.halfmoves) if hit else NO_BOUND,
        entry.move if hit else NO_MOVE,
    )
    if with_checks and entry.depth == 0:
        bound &= LOWER  # a search that left out the checks shows no upper bound
    if not principal and settles(bound, stored, beta):
        return stored
    was_pv = hit and was_principal(entry)

    raw, best = NO_SCORE, ply - MATE
    here.threats = NOWHERE
    if not position.checkers:
        raw = entry.evaluation if hit and entry.evaluation != NO_SCORE else raw_evaluation(searcher, ply)
        best = corrected(searcher, ply, raw)
        if abs(stored) < DECISIVE and settles(bound, stored, best):
            best = stored
        if best >= beta:  # stand pat
            best = best if beta <= -DECISIVE or best >= DECISIVE else best + beta >> 1
            if not hit:
                store(searcher.table, entry, position.key, ply, 0, NO_MOVE, best, raw, flags_of(LOWER, False))
            return best
        alpha = max(alpha, best)

    picker, best_move, count = Picker(), NO_MOVE, 0
    hope, last_target = best + searcher.parameters.quiescence_futility, target_of(frame(searcher, ply - 1).move)
    begin(picker, hash_move, NO_MOVE, not position.checkers)
    picker.keeps_checks = with_checks and not position.checkers
    while pick(searcher, ply, picker):
        move = picker.move
        count += 1
        is_forcing = target_of(move) == last_target or is_promotion(move) or is_direct_check(position, move)
        if not position.checkers and not is_forcing:
            if count > _MOST_CAPTURES or hope + 3 * value_of(victim_of(position, move)) <= alpha:
                continue
            if hope <= alpha and not exchange_at_least(position, move, 1):
                continue
        play(searcher, ply, move)
        score = -quiesce(searcher, ply + 1, -beta, -alpha, False)
        if searcher.stopped:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if principal:
                extend_variation(searcher, ply, move)
            if score >= beta:
                break
        if best > -DECISIVE and not is_noisy(position, move):  # one quiet way out of check shows that it is not mate
            picker.skips_quiet = True
    if -DECISIVE < beta <= best < DECISIVE:
        best = best + beta >> 1  # captures alone overstate a lead
    flags = flags_of(LOWER if best >= beta else UPPER, was_pv)
    store(searcher.table, entry, position.key, ply, 0, best_move, best, raw, flags)
    return best
