"""A few sentences on how a game went, from the win chances of its review."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import chess

from kibitz.coach.reports.played import WINNING, chance_of
from kibitz.coach.reviewed import MoveReview, Review
from kibitz.coach.timing import loser_on_time
from kibitz.formats.counts import counted
from kibitz.formats.pgn.game import Game
from kibitz.rules.phases import OPENING

BETTER = 62
"""The win chance from which a side is called better: a little over a pawn."""
_OTHER = {"white": "black", "black": "white"}
_DRAWS = {
    chess.Termination.STALEMATE: "by stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "for lack of material",
}


@dataclass(frozen=True)
class _Voice:
    """Speaks to the player of one colour, or of both by their colours."""

    reader: str | None

    def name(self, colour: str) -> str:
        return colour.title() if not self.reader else "you" if colour == self.reader else "your opponent"

    def was(self, colour: str) -> str:
        return f"{self.name(colour)} {'were' if colour == self.reader else 'was'}"


def _leader(move: MoveReview, least: float) -> str | None:
    return next((colour for colour in _OTHER if chance_of(colour, move) >= least), None)


def _standing(move: MoveReview, voice: _Voice) -> str:
    if winner := _leader(move, WINNING):
        return f"{voice.was(winner)} winning"
    leader = _leader(move, BETTER)
    return f"{voice.was(leader)} better" if leader else "the position was about level"


def _opening(review: Review, voice: _Voice) -> str | None:
    plies = next((ply for ply, move in enumerate(review.moves) if move.phase != OPENING), 0)
    return f"{_standing(review.moves[plies - 1], voice)} at the end of the opening." if plies else None


def _lead_changes(moves: list[MoveReview]) -> int:
    leaders = [leader for move in moves if (leader := _leader(move, BETTER))]
    return sum(before != after for before, after in pairwise(leaders))


def _slip(moves: list[MoveReview], colour: str) -> MoveReview | None:
    """The last fault that ended a won position."""
    for before, move in reversed(list(pairwise(moves))):
        if move.colour == colour and move.judgement and chance_of(colour, before) >= WINNING > chance_of(colour, move):
            return move
    return None


def _decisive(moves: list[MoveReview], winner: str) -> list[MoveReview]:
    """The moves from where the winner was better for good to where they were winning."""
    if chance_of(winner, moves[-1]) < WINNING:
        return []
    first = len(moves) - 1
    while first and chance_of(winner, moves[first - 1]) >= BETTER:
        first -= 1
    won = next(index for index in range(first, len(moves)) if chance_of(winner, moves[index]) >= WINNING)
    return moves[first : won + 1] if won else []


def _turns(moves: list[MoveReview], winner: str | None, voice: _Voice) -> Iterator[tuple[MoveReview, str]]:
    """The wins that were let slip, and the move that decided, each with its sentence."""
    decisive = _decisive(moves, winner) if winner else []
    faults = [move for move in decisive if move.colour != winner and move.judgement]
    worst = max(faults, key=lambda move: move.lost, default=None)
    slips = [slip for colour in _OTHER if colour != winner and (slip := _slip(moves, colour))]
    for slip in sorted(slips, key=moves.index):
        after = f", after which {voice.name(winner)} stayed on top" if winner and slip is worst else ""
        yield slip, f"{voice.was(slip.colour)} winning until {slip.label}{after}."
    if winner and worst and worst not in slips:
        yield worst, f"the game turned on {worst.label}, after which {voice.name(winner)} stayed on top."
    elif winner and decisive and not worst:
        first = decisive[0]
        yield first, f"{voice.name(winner)} built up the advantage step by step, from move {first.number}."


def _ending(game: Game, last: MoveReview, winner: str | None, voice: _Voice) -> str:
    outcome = game.end().outcome()
    if outcome and outcome.winner is not None:
        return f"{voice.name(last.colour)} gave mate on move {last.number}."
    if game.result == "*":
        return f"the game stops at move {last.number}, where {_standing(last, voice)}."
    if winner is None:
        how = outcome and _DRAWS.get(outcome.termination)
        how = how or ("by repetition" if game.end().is_repetition() else None)
        if how or not _leader(last, BETTER):
            return f"it was drawn {f'{how} ' if how else ''}on move {last.number}."
        return f"it was drawn on move {last.number}, although {_standing(last, voice)}."
    how = " on time" if loser_on_time(game) else ""
    surprise = "" if chance_of(winner, last) >= BETTER else f", although {_standing(last, voice)}"
    return f"{voice.name(winner)} won{how} after {counted(last.number, 'move')}{surprise}."


def story_of(game: Game, review: Review, reader: str | None = None) -> list[str]:
    """With `reader`, a colour, that side is "you"."""
    moves, voice = review.moves, _Voice(reader)
    if not moves:
        return []
    winner, changes = {"1-0": "white", "0-1": "black"}.get(game.result), _lead_changes(moves)
    turns = [] if game.result == "*" else list(_turns(moves, winner, voice))
    sentences = [
        None if any(move.phase == OPENING for move, _ in turns) else _opening(review, voice),
        f"the lead changed hands {'twice' if changes == 2 else f'{changes} times'}." if changes > 1 else None,
        *(sentence for _, sentence in turns),
        _ending(game, moves[-1], winner, voice),
    ]
    return [sentence[0].upper() + sentence[1:] for sentence in sentences if sentence]
