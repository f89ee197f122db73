"""The judgements that make the search narrow: which nodes and moves to skip, and which to search less deeply."""

from kibitz.evaluation.mopping import has_bare_king
from kibitz.evaluation.scores import DECISIVE, NO_SCORE
from kibitz.native import Struct, bit, inline
from kibitz.rules.exchange import exchange_at_least, value_of
from kibitz.rules.moves import NO_MOVE, origin_of, target_of
from kibitz.rules.pieces import KING, NOWHERE, PAWN
from kibitz.rules.position import Position, is_direct_check, is_noisy, victim_of
from kibitz.search.ordering import GOOD_NOISY, Picker
from kibitz.search.parameters import PLY
from kibitz.search.state import Searcher, frame


class Node(Struct):
    """What is known of a node before its moves are searched."""

    ply: int
    depth: int
    principal: bool
    was_principal: bool  # now, or when the hash table last saw it
    cut: bool  # expected to fail high
    improving: bool
    estimate: int  # the evaluation, or the hash table's score where that is better informed
    hash_move: int
    hash_score: int
    hash_bound: int
    hash_depth: int


@inline
def is_safe_to_prune(position: Position) -> bool:
    """With only pawns, or against a bare king, too much turns on zugzwangs and waiting moves."""
    has_pieces = position.colours[position.side] & ~position.kinds[PAWN] & ~position.kinds[KING] != NOWHERE
    return has_pieces and not has_bare_king(position)


@inline
def is_improving(searcher: Searcher, ply: int) -> bool:
    earlier = frame(searcher, ply - 2).evaluation
    if earlier == NO_SCORE:
        earlier = frame(searcher, ply - 4).evaluation
    return frame(searcher, ply).evaluation > earlier


@inline
def may_be_attacking(searcher: Searcher, ply: int) -> bool:
    """After a pass or a way out of check, captures alone would miss a mate that the side to move has been building."""
    return frame(searcher, ply - 1).move == NO_MOVE or searcher.positions[ply - 1].checkers != NOWHERE


@inline
def is_far_ahead(searcher: Searcher, node: Node, beta: int) -> bool:
    """Reverse futility."""
    tuned = searcher.parameters
    margin = tuned.reverse_futility_margin * (2 * node.depth - 2 * int(node.improving) + int(not node.cut)) >> 1
    margin += frame(searcher, node.ply).doubt * tuned.reverse_futility_doubt >> 6
    is_shallow = node.depth <= tuned.reverse_futility_depth
    return is_shallow and node.estimate - margin >= beta and beta > -DECISIVE and node.estimate < DECISIVE


@inline
def is_far_behind(searcher: Searcher, node: Node, alpha: int) -> bool:
    """Razoring."""
    tuned = searcher.parameters
    is_shallow = node.depth <= tuned.razoring_depth
    return is_shallow and node.estimate + tuned.razoring_margin * node.depth * node.depth < alpha < 2000


@inline
def may_pass(searcher: Searcher, node: Node, beta: int) -> bool:
    tuned = searcher.parameters
    margin = tuned.null_margin - tuned.null_margin_relief * node.depth
    return (
        node.depth >= tuned.null_depth
        and node.estimate >= beta > -DECISIVE
        and frame(searcher, node.ply).evaluation >= beta + margin
        and frame(searcher, node.ply - 1).move != NO_MOVE
        and node.ply >= searcher.null_ply
        and is_safe_to_prune(searcher.positions[node.ply])
    )


@inline
def null_depth(searcher: Searcher, node: Node, beta: int) -> int:
    tuned = searcher.parameters
    lead = min(tuned.null_reduction_lead * (node.estimate - beta), 3 * PLY)
    return node.depth - (tuned.null_reduction + tuned.null_reduction_depth * node.depth + lead) // PLY


@inline
def base_reduction(searcher: Searcher, depth: int, count: int) -> int:
    tuned = searcher.parameters
    return tuned.reduction_base + (
        tuned.reduction_growth * searcher.logarithms[depth] * searcher.logarithms[count] >> 20
    )


@inline
def is_hopeless(
    searcher: Searcher, node: Node, picker: Picker, move: int, count: int, history: int, alpha: int
) -> bool:
    """Whether to skip the `count`th move. This may also tell the picker to skip all the quiet ones."""
    tuned, position, depth = searcher.parameters, searcher.positions[node.ply], node.depth
    if count >= (tuned.late_move_count + depth * depth) >> int(not node.improving):  # late move pruning
        picker.skips_quiet = True
    is_check = is_direct_check(position, move)
    if is_noisy(position, move):
        if picker.stage <= GOOD_NOISY:
            return False
        hope = frame(searcher, node.ply).evaluation + value_of(victim_of(position, move)) + (history >> 7)
        is_futile = hope + tuned.capture_futility_margin * depth <= alpha < 2000  # capture futility
        if is_futile and depth <= tuned.capture_futility_depth and not (is_check or position.checkers):
            return True
        margin = (tuned.noisy_exchange_margin * depth + (history >> 6)) * (1 + int(is_check))
        return not exchange_at_least(position, move, -margin)  # SEE pruning
    if is_check:  # the evaluation says little of what a check can win
        return not exchange_at_least(position, move, -tuned.noisy_exchange_margin * depth)
    if depth <= tuned.history_pruning_depth and history < -tuned.history_pruning_margin * depth:  # history pruning
        picker.skips_quiet = True
        return True
    reduction = base_reduction(searcher, depth, count) - (history * tuned.reduction_history >> 10)
    remaining = max(depth - reduction // PLY, 0)
    hope = frame(searcher, node.ply).evaluation + tuned.futility_base + tuned.futility_margin * remaining
    if not position.checkers and remaining <= tuned.futility_depth and hope <= alpha < 2000:  # futility pruning
        picker.skips_quiet = True
        return True
    if not frame(searcher, node.ply).threats & (bit(origin_of(move)) | bit(target_of(move))):
        return False  # nothing can take it, not even through the square that it leaves
    return not exchange_at_least(position, move, -tuned.quiet_exchange_margin * remaining * remaining)


@inline
def late_reduction(searcher: Searcher, node: Node, count: int, history: int) -> int:
    """Late move reductions, for the `count`th move, which has just been played."""
    tuned, ply = searcher.parameters, node.ply
    reduction = base_reduction(searcher, node.depth, count) - (history * tuned.reduction_history >> 10)
    reduction -= tuned.reduction_noisy * int(not frame(searcher, ply).quiet)
    reduction -= tuned.reduction_principal * (int(node.principal) + int(node.was_principal) - 1)
    reduction -= tuned.reduction_check * int(searcher.positions[ply + 1].checkers != NOWHERE)
    reduction += tuned.reduction_cut_node * int(node.cut) + tuned.reduction_worsening * int(not node.improving)
    reduction += tuned.reduction_cutoffs * int(frame(searcher, ply + 1).cutoffs > 2)
    reduction -= tuned.reduction_doubt * frame(searcher, ply).doubt
    if node.hash_move != NO_MOVE and is_noisy(searcher.positions[ply], node.hash_move):
        reduction += tuned.reduction_noisy_hash_move
    return reduction - PLY // 2
