"""Tablebases within the search. They are bound in only when there are some, so that others need not compile them."""

from kibitz.evaluation.scores import NO_SCORE, TABLEBASE_WIN
from kibitz.evaluation.syzygy.probing import LOSS, UNKNOWN, WIN, probe_result
from kibitz.native import kernel, popcount
from kibitz.rules.draws import has_legal_move
from kibitz.rules.position import occupancy
from kibitz.search.state import Searcher


@kernel
def known_score(searcher: Searcher, ply: int) -> int:
    """The placeholder for `tablebase_score`, and right as it is where there are no tables."""
    return NO_SCORE


@kernel
def tablebase_score(searcher: Searcher, ply: int) -> int:
    """Or NO_SCORE. A table's result holds under the fifty-move rule only just after a capture or a pawn's move."""
    position = searcher.positions[ply]
    if position.halfmoves or position.castling or popcount(occupancy(position)) > searcher.probed_men:
        return NO_SCORE
    result = probe_result(searcher.shelf, position)
    if result == UNKNOWN or not has_legal_move(position):
        return NO_SCORE
    searcher.table_hits += 1
    return TABLEBASE_WIN - ply if result == WIN else ply - TABLEBASE_WIN if result == LOSS else 0
