"""What was played in a position, by whom and with what result; and where a player keeps going wrong."""

from dataclasses import dataclass, replace

import chess

from kibitz.coach.openings.judge import score_text
from kibitz.coach.openings.leaks import Leak, WeakLine, leaks_of, weak_lines
from kibitz.coach.openings.places import place_of
from kibitz.errors import SpecError
from kibitz.library import games, people, positions
from kibitz.library.filters import Filter
from kibitz.library.games import GameRow
from kibitz.services.openings.basis import habits_of, judge_of, peers_of
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop

_LIKELY, _GAMES_SHOWN, _LISTED = 0.02, 6, 10
MOST_SCORED = 12
_SCORE_EFFORT = 0.4


@dataclass(frozen=True, kw_only=True)
class ExploredMove:
    san: str
    uci: str
    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    """The player's, or with no player White's."""
    peers: float


@dataclass(frozen=True, kw_only=True)
class Explored:
    person: int | None
    name: str | None
    fen: str
    opening: str | None
    rating: int
    """The peers'."""
    games: int
    """With those that ended here."""
    moves: list[ExploredMove]
    """Those that were played, most played first."""
    unplayed: list[ExploredMove]
    """Others that peers play."""
    latest: list[GameRow]


@dataclass(frozen=True)
class Leaks:
    name: str
    games: int
    leaks: list[Leak]
    weak_lines: list[WeakLine]


def explore(shop: Workshop, board: chess.Board, wanted: Filter, rating: int | None = None) -> Explored:
    with shop.library() as library:
        person = people.get(library, wanted.person) if wanted.person is not None else None
        found = positions.continuations(library, board, wanted)
        examples = sorted(number for each in found for number in each.examples)[-_GAMES_SHOWN:]
        latest = sorted((games.row(library, number) for number in examples), key=lambda row: (row.moment, row.id))
    with peers_of(shop, person, rating) as peers:
        shares = peers(board)
    moves = {
        move: ExploredMove(
            san=board.san(move),
            uci=move.uci(),
            games=each.games,
            wins=each.wins,
            draws=each.draws,
            losses=each.losses,
            peers=shares.get(move, 0.0),
        )
        for each in found
        if (move := each.move)
    }
    return Explored(
        person=wanted.person,
        name=person.name if person else None,
        fen=board.fen(),
        opening=place_of(board).opening,
        rating=peers.setting.rating,
        games=sum(each.games for each in found),
        moves=list(moves.values()),
        unplayed=[
            ExploredMove(san=board.san(move), uci=move.uci(), peers=share)
            for move, share in shares.items()
            if share >= _LIKELY and move not in moves
        ],
        latest=latest[::-1],
    )


def scores_of(shop: Workshop, board: chess.Board, moves: list[chess.Move]) -> dict[str, str]:
    """White's after each of some legal moves, by UCI."""
    with judge_of(shop) as judge:
        found = {move: judge.best(board, [move], _SCORE_EFFORT) for move in moves[:MOST_SCORED]}
    return {move.uci(): score_text(line.score, board.turn) for move, line in found.items()}


def find_leaks(shop: Workshop, wanted: Filter, progress: Progress) -> Leaks:
    """Raises SpecError unless the filter has a person and a colour."""
    if wanted.person is None or not wanted.colour:
        raise SpecError("leaks are those of one player with one colour")
    with shop.library() as library:
        name, habits = people.get(library, wanted.person).name, habits_of(library, replace(wanted, board=None))
    with judge_of(shop) as judge:
        leaks = leaks_of(habits, judge, progress.show)
    return Leaks(name, len(habits.games), leaks[:_LISTED], weak_lines(habits, _LISTED))
