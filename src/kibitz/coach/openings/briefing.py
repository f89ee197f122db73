"""What to know about an opponent before the game."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import chess

from kibitz.coach.openings.gaps import Flow, Gap, follow
from kibitz.coach.openings.habits import Habits
from kibitz.coach.openings.judge import Judge
from kibitz.coach.openings.leaks import Leak, WeakLine, leaks_of, weak_lines
from kibitz.coach.openings.peers import Forecast, Shares
from kibitz.coach.openings.places import Place, after, numbered, one_in, place_of
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.library.positions import key_of

FEW_GAMES = 20
LATELY = 20
"""Their latest games in a position."""
COVERED_MOVE = 5
_CROSSROADS, _MOVES, _LISTED, _TONIGHT = 6, 3, 3, 6
_STEM_PLIES, _LINE_PLIES, _UNLIKELY = 4, 12, 0.04
_STILL_PLAYED = 0.15
"""A mistake that they are less likely to make again is not worth an evening."""
_REACHABLE, _REACHABLE_WEIGHT, _MOVES_JUDGED = 0.005, 10, 120


@dataclass(frozen=True, kw_only=True)
class Habit:
    move: str
    games: int
    score: float | None
    lately: float | None
    """Its share of their latest games there, if they have many more than those."""
    expected: float
    """The chance that they play it next time."""


@dataclass(frozen=True)
class Crossroads:
    place: Place
    games: int
    moves: list[Habit]


@dataclass(frozen=True)
class Homework:
    kind: Literal["mistake", "weak line", "gap", "main line"]
    place: Place
    why: str


@dataclass(frozen=True, kw_only=True)
class Briefing:
    games: int
    score: float | None
    has_few_games: bool
    plays: list[Crossroads]
    weak_lines: list[WeakLine]
    mistakes: list[Leak]
    coverage: float | None
    """The share of games against them that your repertoire covers to COVERED_MOVE, if you have one."""
    gaps: list[Gap]
    tonight: list[Homework]


def _crossroads(board: chess.Board, habits: Habits, theirs: Forecast) -> Crossroads:
    played, expected = habits.moves(board), theirs(board)
    games = sorted(index for each in played.values() for index in each)
    latest = set(games[:LATELY])
    # Their favourite of old is shown even where they have given it up.
    shown = dict.fromkeys([*islice(expected, _MOVES - 1), *islice(played, 1), *expected])
    moves = [
        Habit(
            move=numbered(board, move),
            games=len(own := played.get(move, [])),
            score=habits.score(own),
            lately=len(latest.intersection(own)) / LATELY if len(games) >= 2 * LATELY else None,
            expected=expected[move],
        )
        for move in islice(shown, _MOVES)
        if expected[move] >= _UNLIKELY or len(played.get(move, [])) >= max(len(games) / 5, 1)
    ]
    return Crossroads(place_of(board), len(games), moves)


def _likeliest(plies: int, either: Forecast) -> list[list[tuple[float, chess.Board]]]:
    """For each ply, the likely ways that a game begins, likeliest first."""
    layers = [[(1.0, chess.Board())]]
    for _ in range(plies):
        ways = [(share * part, board, move) for share, board in layers[-1] for move, part in either(board).items()]
        ways.sort(key=lambda way: -way[0])
        layers.append([(share, after(board, move)) for share, board, move in ways[: 2 * _CROSSROADS]])
    return layers


def _main_lines(stems: list[tuple[float, chess.Board]], either: Forecast, flow: Flow) -> list[Homework]:
    lines: list[Homework] = []
    for share, board in stems[:_LISTED]:
        if lines and share < _UNLIKELY:
            break
        stem = board.root().variation_san(board.move_stack)
        while len(board.move_stack) < _LINE_PLIES and (shares := either(board)):
            move = next(iter(shares))
            if shares[move] < 1 / 3:  # from here it is anybody's guess
                break
            board = after(board, move)
        ready = " You have it prepared." if flow.repertoire.size and key_of(board) in flow.reached else ""
        lines.append(Homework("main line", place_of(board), f"Expect {stem} in {one_in(share)}.{ready}"))
    return lines


def _targets(mistakes: list[Leak], weak: list[WeakLine], flow: Flow) -> list[Homework]:
    """Their weaknesses that your repertoire leads to; or any, if you have none."""

    def odds(board: chess.Board) -> str | None:
        if not flow.repertoire.size:
            return ""
        share = flow.share(key_of(board))
        return f" Your repertoire gets there in {one_in(share)}." if share >= _REACHABLE else None

    targets = []
    for leak in mistakes:
        if (way := odds(board := leak.place.board())) is not None:
            why = f"They played {leak.move}? in {leak.games} of {leak.reached} games: {leak.punishment} ({leak.score})."
            targets.append(Homework("mistake", place_of(after(board, chess.Move.from_uci(leak.uci))), why + way))
    del targets[2:]
    for line in weak:
        if (way := odds(line.place.board())) is not None:
            why = f"They score {line.score:.0%} in {line.games} games here."
            targets.append(Homework("weak line", line.place, why + way))
    return targets[:_LISTED]


def brief(
    habits: Habits,
    their_peers: Forecast,
    repertoire: Repertoire,
    yours: Forecast,
    judge: Judge,
    progress: Callable[[float], None],
) -> Briefing:
    """`repertoire` is yours against them, and `yours` tells what you play where it has no move."""
    theirs = habits.forecast(their_peers)

    def either(board: chess.Board) -> Shares:
        if board.turn == habits.colour:
            return theirs(board)
        node = repertoire.at(board)
        return {node.lines[0].move: 1.0} if node and node.edges else yours(board)

    flow, layers = follow(repertoire, theirs), _likeliest(_STEM_PLIES, either)
    # What they play is told for the positions that you are likeliest to give them, and those that they know best.
    likely = sorted((way for layer in layers for way in layer), key=lambda way: -way[0])
    ours = [board for share, board in likely if board.turn == habits.colour and share >= _UNLIKELY]
    common = (board for board in habits.positions(3) if board.turn == habits.colour)
    boards = {key_of(board): board for board in (*ours[: _CROSSROADS - 2], *islice(common, _CROSSROADS), *ours)}
    shown = sorted(islice(boards.values(), _CROSSROADS), key=lambda board: [move.uci() for move in board.move_stack])

    def interest(board: chess.Board) -> float:
        return _REACHABLE_WEIGHT if flow.share(key_of(board)) >= _REACHABLE else 1

    mistakes, weak = leaks_of(habits, judge, progress, _MOVES_JUDGED, interest), weak_lines(habits, 2 * _LISTED)
    mistakes = [leak for leak in mistakes if theirs(leak.place.board())[chess.Move.from_uci(leak.uci)] >= _STILL_PLAYED]
    mistakes.sort(key=lambda leak: -leak.points * interest(leak.place.board()))
    gaps = flow.gaps(_LISTED) if repertoire.size else []
    unready = [Homework("gap", gap.place, f"You have no answer to this: {one_in(gap.share)}.") for gap in gaps[:2]]
    lines = _main_lines(layers[-1], either, flow)
    tonight = {each.place.fen: each for each in (*lines[:1], *unready, *_targets(mistakes, weak, flow))}
    tonight |= {each.place.fen: each for each in lines[1:] if each.place.fen not in tonight}
    return Briefing(
        games=len(habits.games),
        score=habits.score(range(len(habits.games))),
        has_few_games=len(habits.games) < FEW_GAMES,
        plays=[_crossroads(board, habits, theirs) for board in shown],
        weak_lines=weak[:_LISTED],
        mistakes=mistakes[:_LISTED],
        coverage=flow.coverage(COVERED_MOVE) if repertoire.size else None,
        gaps=gaps,
        tonight=list(tonight.values())[:_TONIGHT],
    )
