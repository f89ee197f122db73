"""Reviewing a game: the engine's verdict on every move, and the human model's on how hard it was."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import chess
from chess.engine import Cp, Mate, MateGiven, Score

from kibitz.coach.explaining import explain_move
from kibitz.coach.judging import GOOD_ENOUGH, INACCURACY, chance, game_accuracy, judgement, move_accuracy
from kibitz.formats.pgn.game import Game
from kibitz.formats.time_control import pool_of, time_control_of
from kibitz.models.human.model import STRONGEST, WEAKEST, HumanModel, Setting
from kibitz.models.human.person import USUAL_RATING
from kibitz.players.protocol import Limits, Line
from kibitz.players.registry import make_player
from kibitz.rules.phases import phase_of

NODES = 5_000_000
"""For a whole game: half for a first look at every position, half for a second at the doubtful moves."""
KEY_MOMENTS = 5
_FIRST_MOST, _SECOND_MOST = 1 / 100, 1 / 20
"""The largest share of the nodes that one position gets in each look."""
_DOUBTFUL = 7
"""Points of win chance."""
_ANSWER_NODES = 300_000, 1_200_000
"""A short search's scores wander by a few points, so an answer that narrowly fails gets a second look."""
_SHOWN_PLIES = 8
_OPENING_EDGE = Cp(15)


@dataclass(frozen=True, kw_only=True)
class MoveReview:
    san: str
    uci: str
    colour: str
    number: int
    phase: str
    clock: float | None
    """Seconds before the move."""
    cp: int | None
    mate: int | None
    chance: float
    """These three are White's, after the move."""
    lost: float
    """Points of the mover's win chance."""
    accuracy: float
    risk: float
    """How often a player of the mover's rating loses ten points or more here."""
    best: str | None
    best_uci: str | None
    judgement: str | None = None
    motif: str | None = None
    explanation: str | None = None
    best_line: list[str] | None = None
    refutation: list[str] | None = None
    found_by: float | None = None
    """How often a player of the mover's rating finds the best move."""
    played_by: float | None = None

    @property
    def avoided(self) -> float:
        """How often a player of the mover's rating makes no mistake here."""
        return 1 - max(self.risk, self.played_by or 0)


@dataclass(frozen=True)
class Review:
    accuracy: dict[str, float | None]
    moves: list[MoveReview]
    ratings: dict[str, int]
    """Those that the human model was asked about."""
    key_moments: list[int]
    """Indices of moves."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), moves=[MoveReview(**move) for move in stored["moves"]])


def _score(line: Line) -> Score:
    assert line.score is not None
    return line.score


def _in_san(board: chess.Board, moves: tuple[chess.Move, ...]) -> list[str]:
    board = board.copy(stack=False)
    return [board.san_and_push(move) for move in moves[:_SHOWN_PLIES]]


def _lost(before: Line, after: Line) -> float:
    return chance(_score(before)) - chance(-_score(after))


class Reviewer:
    """Keeps an engine and the human model from game to game. One thread uses it at a time."""

    def __init__(self, nodes: int = NODES) -> None:
        self._nodes, self._engine, self._model = nodes, make_player("engine,hash=32"), HumanModel()

    def close(self) -> None:
        self._engine.close()

    def line(self, board: chess.Board, nodes: float) -> Line:
        """The best line, which is empty where the game is over."""
        if board.is_checkmate():
            return Line(moves=(), score=Mate(0))
        if not any(board.legal_moves):
            return Line(moves=(), score=Cp(0))
        return self._engine.play(board, Limits(nodes=max(int(nodes), 1))).lines[0]

    def is_good_enough(self, board: chess.Board, move: chess.Move) -> tuple[bool, str]:
        """Whether a legal move loses next to nothing, and if not, why."""
        self._engine.new_game()
        for nodes in _ANSWER_NODES:
            best = self.line(board, nodes)
            if move == best.moves[0]:
                return True, ""
            # From the same position as the best move: a search of the next one makes the gap look wider.
            score = _score(self._engine.play(board, Limits(nodes=nodes, searchmoves=(move,))).lines[0])
            lost = chance(_score(best)) - chance(score)
            if lost < GOOD_ENOUGH and judgement(_score(best), score) in (None, INACCURACY):
                return True, ""
            if lost >= _DOUBTFUL:
                break
        after = board.copy()
        after.push(move)
        return False, explain_move(board, move, best, self.line(after, _ANSWER_NODES[0])).text

    def _lines(self, game: Game, progress: Callable[[float], None]) -> list[Line]:
        """For every position. Going backwards, the hash table already knows where the game went."""
        self._engine.new_game()
        board, count = game.end(), len(game.moves) + 1
        lines = [self.line(board, self._nodes * min(0.5 / count, _FIRST_MOST))]
        while board.move_stack:
            board.pop()
            lines.append(self.line(board, self._nodes * min(0.5 / count, _FIRST_MOST)))
            progress(len(lines) / count / 2)
        lines.reverse()
        doubtful = [
            ply
            for ply, move in enumerate(game.moves)
            if move and lines[ply].moves[0] != move and _lost(*lines[ply : ply + 2]) >= _DOUBTFUL
        ]
        again, board = sorted({*doubtful, *(ply + 1 for ply in doubtful)}, reverse=True), game.end()
        for done, ply in enumerate(again):
            while len(board.move_stack) > ply:
                board.pop()
            if 0.5 / len(again) > 1.5 * min(0.5 / count, _FIRST_MOST):
                lines[ply] = self.line(board, self._nodes * min(0.5 / len(again), _SECOND_MOST))
            progress(0.5 + (done + 1) / len(again) / 2)
        return lines

    def _move(self, board: chess.Board, move: chess.Move, best: Line, reply: Line, setting: Setting) -> MoveReview:
        after, before = -_score(reply), _score(best)
        white = after if board.turn else -after
        is_graded = bool(move) and move != best.moves[0]
        verdict = judgement(before, after) if is_graded else None
        people = self._model.predict(board, [setting])[0] if best.moves else None
        details: dict[str, Any] = {}
        if verdict and people:
            reason, later = explain_move(board, move, best, reply), board.copy(stack=False)
            later.push(move)
            details = {"judgement": verdict, "motif": reason.motif, "explanation": reason.text}
            details |= {"best_line": _in_san(board, best.moves), "refutation": _in_san(later, reply.moves)}
            details |= {"found_by": round(people.moves[best.moves[0]], 4), "played_by": round(people.moves[move], 4)}
        return MoveReview(
            san=board.san(move),
            uci=move.uci(),
            colour=chess.COLOR_NAMES[board.turn],
            number=board.fullmove_number,
            phase=phase_of(board),
            clock=setting.clock,
            cp=white.score(),
            mate=0 if after == MateGiven else white.mate(),
            chance=round(chance(white), 2),
            lost=round(max(_lost(best, reply), 0), 2) if is_graded else 0.0,
            accuracy=round(move_accuracy(chance(before), chance(after)), 1),
            risk=round(people.blunder, 4) if people else 0.0,
            best=board.san(best.moves[0]) if best.moves else None,
            best_uci=best.moves[0].uci() if best.moves else None,
            **details,
        )

    def review(self, game: Game, progress: Callable[[float], None] = lambda _: None) -> Review:
        """The game's own evaluations are not used. A player with no rating is taken to have the other's, or 1500."""
        lines, board, clocks, moves = self._lines(game, progress), game.start(), [None, None, *game.clocks], []
        if board == chess.Board():
            lines[0] = Line(moves=lines[0].moves, score=_OPENING_EDGE)
        ratings = {
            colour: min(max(game.rating(colour) or game.rating(not colour) or USUAL_RATING, WEAKEST), STRONGEST)
            for colour in chess.COLORS
        }
        first, pool, control = (
            chance(_score(lines[0]) if board.turn else -_score(lines[0])),
            pool_of(game.tags),
            time_control_of(game.tags),
        )
        for ply, move in enumerate(game.moves):
            who = {"rating": ratings[board.turn], "opponent": ratings[not board.turn]}
            setting = Setting(**who, pool=pool, time_control=control, clock=clocks[ply], opponent_clock=clocks[ply + 1])
            moves.append(self._move(board, move, lines[ply], lines[ply + 1], setting))
            board.push(move)
        accuracy = game_accuracy([first, *(move.chance for move in moves)], game.start().turn)
        worst = sorted(
            (index for index, move in enumerate(moves) if move.judgement), key=lambda index: -moves[index].lost
        )
        return Review(
            {side: value and round(value, 1) for side, value in accuracy.items()},
            moves,
            {chess.COLOR_NAMES[colour]: rating for colour, rating in ratings.items()},
            sorted(worst[:KEY_MOMENTS]),
        )
