"""What to play: moves that are sound by the engine, ranked by what people answer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import chess

from kibitz.coach.openings.gaps import Flow
from kibitz.coach.openings.judge import GLANCE, Judge, Slip, score_text
from kibitz.coach.openings.peers import Forecast
from kibitz.coach.openings.places import Place, after, key_after, numbered, place_of
from kibitz.coach.openings.repertoire import Repertoire

SOUND = 4.0
"""Points of win chance that a suggestion may lose against best play: about 0.4 of a pawn in a level position."""
KNOWN_BONUS = 2.0
"""Points that a move gains in the ranking if every reply to it leads to a position with a prepared answer."""
TRAP, TRAP_OUTCOME = 12.0, 65.0
"""A reply loses if it gives away so many points, and leaves the other side with at least so many."""
_ENGINE_MOVES, _PEOPLE_MOVES, _SHOWN = 3, 3, 5
_REPLIES, _RARE_REPLY = 7, 0.02
_TRAP_PLIES, _TRAP_POSITIONS = 5, 150


@dataclass(frozen=True)
class Trap:
    place: Place
    """It ends in the losing reply."""
    reply: str
    share: float
    """Of the people in that position."""
    punishment: str
    score: str


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    san: str
    uci: str
    score: str
    expected: float
    """The share of the points to expect, after the replies that people choose."""
    peers: float
    known: float
    """The share of replies to it that the repertoire already answers."""
    trap: Trap | None


def punishment_of(board: chess.Board, slip: Slip) -> str:
    return after(board, slip.played.move).variation_san(slip.played.moves[1 : 1 + _TRAP_PLIES])


def trap_in(board: chess.Board, judge: Judge, peers: Forecast) -> Trap | None:
    """If the move that people are likeliest to play here loses."""
    if not (shares := peers(board)):
        return None
    reply = next(iter(shares))
    if not (slip := judge.slip(board, reply, TRAP)) or 100 - slip.played.chance < TRAP_OUTCOME:
        return None
    return Trap(
        place_of(after(board, reply)),
        numbered(board, reply),
        shares[reply],
        punishment_of(board, slip),
        score_text(slip.played.score, board.turn),
    )


def traps_of(flow: Flow, judge: Judge, peers: Forecast, progress: Callable[[float], None]) -> list[tuple[Trap, float]]:
    """In a repertoire's likeliest positions, each with the share of games that fall into it, likeliest first."""
    keys = sorted((key for key in flow.reached if not flow.repertoire.nodes[key].is_own), key=flow.share, reverse=True)
    traps = []
    for done, key in enumerate(keys := keys[:_TRAP_POSITIONS]):
        progress(done / len(keys))
        if trap := trap_in(flow.board(key), judge, peers):
            traps.append((trap, flow.share(key) * trap.share))
    return sorted(traps, key=lambda each: -each[1])


def _expected(board: chess.Board, floor: float, judge: Judge, peers: Forecast) -> float:
    """For the side that has just moved, which has `floor` points against the best reply and against rare ones."""
    likely = [(reply, share) for reply, share in list(peers(board).items())[:_REPLIES] if share >= _RARE_REPLY]
    if not likely:
        return floor
    best = judge.best(board, effort=2 * GLANCE).chance
    losses = (share * max(best - judge.best(board, [reply], GLANCE).chance, 0) for reply, share in likely)
    return min(floor + sum(losses), 100)


def _known(board: chess.Board, repertoire: Repertoire, peers: Forecast) -> float:
    nodes = ((repertoire.nodes.get(key_after(board, reply)), share) for reply, share in peers(board).items())
    return sum(share for node, share in nodes if node and node.edges)


def suggest(
    board: chess.Board, repertoire: Repertoire, judge: Judge, peers: Forecast, habits: Iterable[chess.Move] = ()
) -> list[Suggestion]:
    """Best first. Besides the engine's and people's moves, it weighs `habits` and all that lead into known lines."""
    shares, valued = peers(board), {}
    for _ in range(min(_ENGINE_MOVES, len(shares))):
        line = judge.best(board, [move for move in shares if move not in valued])
        valued[line.move] = line
    familiar = [move for move in shares if key_after(board, move) in repertoire.nodes]
    for move in (*list(shares)[:_PEOPLE_MOVES], *habits, *familiar):
        if move not in valued:
            valued[move] = judge.best(board, [move])
    top, suggestions = max((line.chance for line in valued.values()), default=0), []
    for move, line in valued.items():
        if top - line.chance <= SOUND:
            later = after(board, move)
            suggestions.append(
                Suggestion(
                    san=board.san(move),
                    uci=move.uci(),
                    score=score_text(line.score, board.turn),
                    expected=_expected(later, line.chance, judge, peers) / 100,
                    peers=shares[move],
                    known=_known(later, repertoire, peers),
                    trap=trap_in(later, judge, peers),
                )
            )
    return sorted(suggestions, key=lambda each: -(100 * each.expected + KNOWN_BONUS * each.known))[:_SHOWN]
