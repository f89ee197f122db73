"""Principal variation search. Scores fail soft, and mean nothing once `searcher.stopped` is set."""

from kibitz.evaluation.scores import DECISIVE, INFINITE, MATE, MAX_PLY, NO_SCORE
from kibitz.native import inline, kernel
from kibitz.rules.exchange import exchange_at_least
from kibitz.rules.moves import NO_MOVE
from kibitz.rules.position import attacked, is_noisy, occupancy
from kibitz.search.endings import known_score
from kibitz.search.history import (
    Tried,
    bonus_for,
    corrected,
    fetch_corrections,
    learn_error,
    noisy_history,
    note_tried,
    quiet_history,
    raw_evaluation,
    reward_cutoff,
    reward_follow_up,
    reward_quiet,
    reward_swing,
)
from kibitz.search.ordering import Picker, begin, pick
from kibitz.search.parameters import PLY
from kibitz.search.quiescence import quiesce
from kibitz.search.selectivity import (
    Node,
    is_far_ahead,
    is_far_behind,
    is_hopeless,
    is_improving,
    is_safe_to_prune,
    late_reduction,
    may_be_attacking,
    may_pass,
    null_depth,
)
from kibitz.search.state import (
    Root,
    Searcher,
    can_repeat,
    extend_variation,
    frame,
    is_drawn,
    must_stop,
    play,
    play_null,
)
from kibitz.search.table import (
    EXACT,
    LOWER,
    NO_BOUND,
    UPPER,
    Entry,
    flags_of,
    holds,
    is_proof,
    probe,
    score_of,
    settles,
    store,
    trusted_bound,
    was_principal,
)

_TRUSTED_HALFMOVES = 90
"""Nearer the fifty-move rule, a stored score may have been reached with more time to spare."""
_KNOWN_DEPTH = 6
"""A tablebase's score is stored as this much deeper, which spares most probes."""


@kernel
def search(searcher: Searcher, ply: int, depth: int, alpha: int, beta: int, cut: bool) -> int:
    if depth <= 0:
        return quiesce(searcher, ply, alpha, beta, may_be_attacking(searcher, ply))
    position, here, node = searcher.positions[ply], frame(searcher, ply), Node()
    node.ply, node.depth, node.principal, node.cut = ply, min(depth, MAX_PLY - 1), beta - alpha > 1, cut
    searcher.variations[ply].length = 0
    if must_stop(searcher):
        return 0
    if ply > 0:
        if is_drawn(searcher, ply) or ply >= MAX_PLY - 1:
            return 0
        alpha, beta = max(alpha, ply - MATE), min(beta, MATE - ply - 1)  # mate distance pruning
        if alpha < 0 and here.excluded == NO_MOVE and can_repeat(searcher, ply):
            alpha = 0
        if alpha >= beta:
            return alpha

    fetch_corrections(searcher, ply)
    entry = probe(searcher.table, position.key)
    hit = here.excluded == NO_MOVE and holds(entry, position.key)
    _recall(searcher, node, entry, hit)
    is_deep = node.hash_depth >= depth or is_proof(node.hash_score, beta)
    is_settled = is_deep and settles(node.hash_bound, node.hash_score, beta)
    if is_settled and not node.principal and position.halfmoves < _TRUSTED_HALFMOVES:
        return node.hash_score
    known = known_score(searcher, ply) if ply > 0 else NO_SCORE
    if known != NO_SCORE:
        depth = min(node.depth + _KNOWN_DEPTH, MAX_PLY - 1)
        store(searcher.table, entry, position.key, ply, depth, NO_MOVE, known, NO_SCORE, flags_of(EXACT, False))
        return known

    raw = _assess(searcher, node, entry, hit)
    frame(searcher, ply + 1).killer, frame(searcher, ply + 2).cutoffs = NO_MOVE, 0
    if not node.principal and not position.checkers and here.excluded == NO_MOVE:
        score = _shortcut(searcher, node, beta)
        if score != NO_SCORE:
            return score
    here.threats = attacked(position, position.side ^ 1, occupancy(position))
    is_unknown = node.hash_move == NO_MOVE and here.excluded == NO_MOVE and ply > 0
    if is_unknown and (node.principal or cut) and node.depth >= searcher.parameters.internal_reduction_depth:
        node.depth -= 1  # internal iterative reduction

    best, best_move = _search_moves(searcher, node, alpha, beta)
    if searcher.stopped or here.excluded != NO_MOVE or (ply == 0 and searcher.root.restricted):
        return best
    bound = LOWER if best >= beta else EXACT if best_move != NO_MOVE else UPPER
    store(
        searcher.table, entry, position.key, ply, node.depth, best_move, best, raw, flags_of(bound, node.was_principal)
    )
    is_positional = not position.checkers and (best_move == NO_MOVE or not is_noisy(position, best_move))
    if is_positional and abs(best) < DECISIVE and settles(bound, best, here.evaluation):
        learn_error(searcher, ply, node.depth, best - here.evaluation)
    if bound == UPPER and frame(searcher, ply - 1).quiet:
        reward_quiet(searcher, ply - 1, frame(searcher, ply - 1).move, bonus_for(searcher, node.depth) >> 1)
    return best


@inline
def _recall(searcher: Searcher, node: Node, entry: Entry, hit: bool) -> None:
    halfmoves = searcher.positions[node.ply].halfmoves
    node.hash_move, node.hash_bound = (entry.move, trusted_bound(entry, halfmoves)) if hit else (NO_MOVE, NO_BOUND)
    node.hash_score, node.hash_depth = score_of(entry, node.ply), entry.depth
    node.was_principal = node.principal or (hit and was_principal(entry))
    if node.ply == 0 and searcher.root.line.length:
        node.hash_move = searcher.root.line.moves[0]


@inline
def _assess(searcher: Searcher, node: Node, entry: Entry, hit: bool) -> int:
    """Evaluate a node, and return the evaluation before correction, for the hash table."""
    position, here, parent = searcher.positions[node.ply], frame(searcher, node.ply), frame(searcher, node.ply - 1)
    if position.checkers:
        here.evaluation, here.doubt, node.estimate, node.improving = NO_SCORE, 0, NO_SCORE, False
        return NO_SCORE
    raw = NO_SCORE
    if here.excluded == NO_MOVE:
        raw = entry.evaluation if hit and entry.evaluation != NO_SCORE else raw_evaluation(searcher, node.ply)
        here.evaluation = corrected(searcher, node.ply, raw)
        if not hit:
            flags = flags_of(NO_BOUND, node.was_principal)
            store(searcher.table, entry, position.key, node.ply, 0, NO_MOVE, 0, raw, flags)
        if parent.evaluation != NO_SCORE:
            gain = -here.evaluation - parent.evaluation
            if parent.quiet:
                reward_swing(searcher, node.ply - 1, gain)
            if parent.reduction >= searcher.parameters.hindsight_reduction and gain > 0:
                node.depth += 1  # hindsight: the move that led here is better than its reduction assumed
            elif parent.reduction > 0 and node.depth >= 2 and gain < -searcher.parameters.hindsight_margin:
                node.depth -= 1
    is_informed = settles(node.hash_bound, node.hash_score, here.evaluation)
    node.estimate, node.improving = (
        node.hash_score if is_informed else here.evaluation,
        is_improving(searcher, node.ply),
    )
    return raw


@inline
def _shortcut(searcher: Searcher, node: Node, beta: int) -> int:
    """A score for a null-window node that needs no full search, or NO_SCORE."""
    if not node.was_principal and is_far_ahead(searcher, node, beta):
        return (node.estimate + beta) >> 1
    if is_far_behind(searcher, node, beta - 1):
        score = quiesce(searcher, node.ply, beta - 1, beta, may_be_attacking(searcher, node.ply))
        if score < beta:
            return score
    if may_pass(searcher, node, beta):
        score = _null_move(searcher, node, beta)
        if score >= beta:
            return score
    tuned = searcher.parameters
    raised = beta + tuned.probcut_margin
    is_refuted = node.hash_bound != NO_BOUND and node.hash_score < raised
    if node.depth >= tuned.probcut_depth and abs(beta) + tuned.probcut_margin < DECISIVE and not is_refuted:
        return _probcut(searcher, node, raised)
    return NO_SCORE


@inline
def _null_move(searcher: Searcher, node: Node, beta: int) -> int:
    """If passing is good enough, so is some move. Deep down, a search without passes checks that."""
    ply, depth = node.ply, null_depth(searcher, node, beta)
    play_null(searcher, ply)
    score = -search(searcher, ply + 1, depth, -beta, 1 - beta, not node.cut)
    if score >= beta and node.depth >= searcher.parameters.null_verification_depth and searcher.null_ply == 0:
        searcher.null_ply = ply + 1 + 3 * max(depth, 0) // 4
        score = min(score, search(searcher, ply, depth, beta - 1, beta, False))
        searcher.null_ply = 0
    return beta if score >= DECISIVE else score


@kernel
def _probcut(searcher: Searcher, node: Node, raised: int) -> int:
    """A capture that is far above beta in a shallow search will very likely reach beta in a deep one."""
    ply, picker, tuned = node.ply, Picker(), searcher.parameters
    begin(picker, node.hash_move, NO_MOVE, True)
    while pick(searcher, ply, picker):
        move = picker.move
        if exchange_at_least(searcher.positions[ply], move, (raised - frame(searcher, ply).evaluation) >> 1):
            play(searcher, ply, move)
            score = -quiesce(searcher, ply + 1, -raised, 1 - raised, False)
            if score >= raised:
                depth = node.depth - tuned.probcut_reduction
                score = -search(searcher, ply + 1, depth, -raised, 1 - raised, not node.cut)
            if score >= raised and not searcher.stopped:
                key, flags = searcher.positions[ply].key, flags_of(LOWER, node.was_principal)
                depth = node.depth - tuned.probcut_reduction + 1
                store(searcher.table, probe(searcher.table, key), key, ply, depth, move, score, NO_SCORE, flags)
                return score if score >= DECISIVE else score - tuned.probcut_margin
    return NO_SCORE


@inline
def _singular_extension(searcher: Searcher, node: Node, beta: int) -> tuple[int, int]:
    """Extend the hash move if no other comes near it. Also returns a score if others beat beta too, else NO_SCORE."""
    tuned, here = searcher.parameters, frame(searcher, node.ply)
    is_deep = node.depth >= tuned.singular_depth and node.hash_depth >= node.depth - 3
    is_good = node.hash_bound & LOWER != 0 and abs(node.hash_score) < DECISIVE
    if not (is_deep and is_good and 0 < node.ply < 2 * searcher.iteration):
        return 0, NO_SCORE
    near = max(node.hash_score - (tuned.singular_margin * node.depth >> 4), 1 - DECISIVE)
    here.excluded = node.hash_move
    score = search(searcher, node.ply, (node.depth - 1) >> 1, near - 1, near, node.cut)
    here.excluded = NO_MOVE
    if score < near:
        double = not node.principal and score < near - tuned.double_extension_margin
        is_quiet = not is_noisy(searcher.positions[node.ply], node.hash_move)
        return 1 + int(double) + int(double and is_quiet and score < near - tuned.triple_extension_margin), NO_SCORE
    if beta <= score < DECISIVE and not node.principal:
        return 0, score
    return (-2 if node.hash_score >= beta or node.cut else 0), NO_SCORE


@inline
def _search_move(
    searcher: Searcher, node: Node, depth: int, count: int, history: int, best: int, alpha: int, beta: int
) -> int:
    """Score the `count`th move, just played: reduced and with a null window first, and in full only if it holds up."""
    child, here, tuned, score = node.ply + 1, frame(searcher, node.ply), searcher.parameters, alpha + 1
    if node.depth >= 2 and count > 1 + int(node.ply == 0):
        reduced = max(min(depth - late_reduction(searcher, node, count, history) // PLY, depth), 1)
        here.reduction = (depth - reduced) * PLY
        score = -search(searcher, child, reduced, -alpha - 1, -alpha, True)
        here.reduction = 0
        if score > alpha and reduced < depth:
            depth += int(score > best + tuned.deeper_margin + 2 * depth) - int(score < best + tuned.shallower_margin)
            if reduced < depth:
                score = -search(searcher, child, depth, -alpha - 1, -alpha, not node.cut)
            if here.quiet and score >= beta:
                reward_follow_up(searcher, node.ply, here.arrival, bonus_for(searcher, node.depth))
    elif count > 1 or not node.principal:
        score = -search(searcher, child, depth, -alpha - 1, -alpha, not node.cut)
    if node.principal and score > alpha:
        score = -search(searcher, child, depth, -beta, -alpha, False)
    return score


@inline
def _is_allowed(root: Root, move: int) -> bool:
    found = False
    for index in range(root.count):
        found |= root.moves[index] == move
    return found


@inline
def _search_moves(searcher: Searcher, node: Node, alpha: int, beta: int) -> tuple[int, int]:
    """The best score, and its move if that is above alpha."""
    ply, picker, tried, root = node.ply, Picker(), Tried(), searcher.root
    position, here = searcher.positions[ply], frame(searcher, ply)
    best, best_move, count, tried.count = -INFINITE, NO_MOVE, 0, 0
    begin(picker, node.hash_move, here.killer, False)
    while pick(searcher, ply, picker):
        move = picker.move
        if move == here.excluded or (ply == 0 and not _is_allowed(root, move)):
            continue
        count += 1
        history = (
            noisy_history(searcher, position, move) if is_noisy(position, move) else quiet_history(searcher, ply, move)
        )
        may_prune = ply > 0 and best > -DECISIVE and is_safe_to_prune(position)
        if may_prune and is_hopeless(searcher, node, picker, move, count, history, alpha):
            continue
        extension = 0
        if move == node.hash_move:
            extension, score = _singular_extension(searcher, node, beta)
            if score != NO_SCORE:
                return score, NO_MOVE
        nodes = searcher.nodes
        play(searcher, ply, move)
        score = _search_move(searcher, node, node.depth - 1 + extension, count, history, best, alpha, beta)
        if searcher.stopped:
            return 0, NO_MOVE
        if ply == 0:
            root.effort[move & 4095] += searcher.nodes - nodes
        best = max(best, score)
        if score <= alpha:
            note_tried(tried, move)
            continue
        if best_move != NO_MOVE:
            note_tried(tried, best_move)
        alpha, best_move = score, move
        if node.principal:
            extend_variation(searcher, ply, move)
        if ply == 0:
            root.line, root.score, root.depth = searcher.variations[0], score, searcher.iteration
        if score >= beta:
            here.cutoffs += 1
            reward_cutoff(searcher, ply, node.depth, move, tried)
            break
        if 2 < node.depth < 14 and ply > 0 and abs(score) < DECISIVE:
            node.depth -= 1  # with one good move in hand, a better one is less likely
    if count == 0:
        return (alpha if here.excluded != NO_MOVE else ply - MATE if position.checkers else 0), NO_MOVE
    return best, best_move
