"""Why a move was bad, in plain words. Nothing is said that the engine's lines do not show."""

from dataclasses import dataclass

import chess

from kibitz.coach.lines import TRUSTED_PLIES, Played, lead, play_out
from kibitz.coach.old_motifs import BACK_RANK, MATE_ALLOWED, MATE_MISSED, Tactic, find_tactic, is_back_rank_mate
from kibitz.evaluation.classical import explain
from kibitz.players.protocol import Line

_NOTICEABLE = 15
"""Centipawns, for a positional term."""
_AMOUNTS = {
    1: "a pawn",
    2: "two pawns' worth of material",
    3: "a piece's worth of material",
    5: "a rook's worth of material",
    9: "a queen's worth of material",
}


@dataclass(frozen=True)
class Reason:
    motif: str | None
    text: str


def _mate_in(line: Line) -> int:
    return max((line.score.mate() or 0) if line.score is not None else 0, 0)


def _amount(pawns: int) -> str:
    return _AMOUNTS.get(pawns, f"{pawns} pawns' worth of material")


def _told(line: Played, tactic: Tactic) -> str:
    return f"{f'after {line.through(tactic.ply - 1)}, ' if tactic.ply else ''}{line.san(tactic.ply)} {tactic.effect}"


def _mate(line: Played, moves: int, verb: str, motif: str) -> Reason:
    is_back_rank = is_back_rank_mate(line.boards[-1])
    text = f"This {verb} {'a back-rank ' if is_back_rank else ''}mate in {moves}: {line.through(2 * moves)}."
    return Reason(BACK_RANK if is_back_rank else motif, text)


def _positional(better: Played, worse: Played) -> str:
    """By the handcrafted terms, where the two lines have settled."""
    ends = (line.boards[line.settled(plies)] for line, plies in ((better, 5), (worse, 4)))
    wanted, reached = map(explain, ends)
    losses = {
        topic: (wanted[topic] - reached[topic]) * (1 if better.winner else -1)
        for topic in wanted
        if topic not in ("the move", "material")
    }
    topics = [topic for topic in sorted(losses, key=lambda topic: -losses[topic])[:2] if losses[topic] >= _NOTICEABLE]
    after = f"After {worse.through(3)}" if worse.moves else "After it"
    side = chess.COLOR_NAMES[better.winner].title()
    return f"{after}, {side} is worse off{f' in {_listed(topics)}' if topics else ''} than after {better.san(0)}."


def _listed(words: list[str]) -> str:
    return " and ".join(words)


def explain_move(board: chess.Board, move: chess.Move, best: Line, reply: Line) -> Reason:
    """`best` is the engine's line on `board`, and `reply` its line after `move`."""
    after, start = board.copy(stack=False), lead(board, board.turn)
    after.push(move)
    better, worse = play_out(board, best.moves), play_out(after, reply.moves)
    if _mate_in(reply):
        return _mate(worse, _mate_in(reply), "allows", MATE_ALLOWED)
    if after.is_stalemate():
        return Reason(
            MATE_MISSED if _mate_in(best) else None, f"This is stalemate. {better.san(0)} keeps the game going."
        )
    if _mate_in(best):
        return _mate(better, _mate_in(best), "misses", MATE_MISSED)
    # Material counts as lost or missed only as far as the other line does better.
    kept, left = better.final_lead(), -worse.final_lead()
    lost, missed = min(kept, start) - left, kept - max(left, start)
    allowed = find_tactic(worse, -start) if lost > 0 else None
    overlooked = find_tactic(better, start) if missed > max(lost, 0) else None
    if allowed and (lost >= missed or not overlooked):
        return Reason(allowed.motif, f"This loses {_amount(lost)}: {_told(worse, allowed)}.")
    if overlooked:
        return Reason(overlooked.motif, f"This misses a chance to win {_amount(missed)}: {_told(better, overlooked)}.")
    if lost > 0 and lost >= missed:
        return Reason(None, f"This loses {_amount(lost)}: {worse.through(worse.settled(TRUSTED_PLIES) - 1)}.")
    if missed > 0:
        return Reason(
            None, f"This misses a chance to win {_amount(missed)}: {better.through(better.settled(TRUSTED_PLIES) - 1)}."
        )
    return Reason(None, _positional(better, worse))
