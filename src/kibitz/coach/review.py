"""Reviewing: the engine's verdict on a move, the human model's on how hard it was, and the reasons."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import accumulate

import chess
from chess.engine import Cp, MateGiven

from kibitz.coach.hints import Hint, hints_for
from kibitz.coach.judging import GOOD_ENOUGH, INACCURACY, chance, game_accuracy, judgement, move_accuracy
from kibitz.coach.lessons import key_moments, with_repeats
from kibitz.coach.lines import in_san, play_out
from kibitz.coach.peers import ask_peers
from kibitz.coach.probing import GLANCE, Prober, after_move, chance_of, is_drawn, mate_in, score_of
from kibitz.coach.reason import Reason
from kibitz.coach.reasons.explaining import reasons_against
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.praising import achievement, praise
from kibitz.coach.reasons.remedies import failed_defence, remedy_for
from kibitz.coach.reasons.threats import find_threat
from kibitz.coach.reviewed import BEST, BOOK, FORCED, GOOD, SHORT_MATE, MoveReview, Review
from kibitz.errors import PositionError
from kibitz.formats.openings import DEEPEST, opening_at
from kibitz.formats.pgn.game import Game
from kibitz.formats.ratings import USUAL_RATING, within_range
from kibitz.formats.time_control import pool_of, time_control_of
from kibitz.models.human.model import HumanModel, Prediction, Setting
from kibitz.players.control import Control
from kibitz.players.protocol import Line
from kibitz.rules.phases import phase_of
from kibitz.rules.validation import validate

NODES = 2_800_000
"""To judge a whole game: half for a first look at every position, half for a second at the doubtful moves."""
_FIRST_MOST, _SECOND_MOST = 1 / 100, 1 / 20
"""The largest share of the nodes that one position gets in each look."""
_THIRD_SHARE, _THIRD_MOST = 0.5, 1 / 14
"""So much again goes on the mistakes that are still obscure: some are none, and in others a tactic comes to light."""
_DOUBTFUL, _OBSCURE = 7, 9
"""Points of win chance."""
_ANSWER_SHARES = 1 / 12, 1 / 3
"""Of the nodes. A short search's scores wander by a few points, so an answer that fails gets a second look."""
_SHOWN_PLIES = 8
_OPENING_EDGE = Cp(15)
_PLAYABLE = 30
"""Win chance. A named line that leaves less, such as the Fool's Mate, is a fault all the same."""
_ANYONE = Setting()
_DRAWN = Line(moves=(), score=Cp(0))


def _lost(before: Line, after: Line) -> float:
    return chance_of(before) - chance(-score_of(after))


def _is_obscure(board: chess.Board, move: chess.Move, best: Line, reply: Line) -> bool:
    """Whether a move seems a mistake, though neither line shows a mate or much material changing hands."""
    if move == best.moves[0] or _lost(best, reply) < _OBSCURE or mate_in(best) or mate_in(reply):
        return False
    better, played = play_out(board, best.moves), play_out(board, [move, *reply.moves])
    return better.outcome - played.outcome < 2


def _is_named(after: chess.Board) -> bool:
    return after.ply() <= DEEPEST and opening_at(after) is not None


def _with_book(moves: list[MoveReview]) -> list[MoveReview]:
    """The catalogue leaves some positions unnamed on the way to a named one."""
    named = [index for index, move in enumerate(moves) if move.quality == BOOK]
    on_the_way = {index - back for index in named for back in (1, 2, 3)}
    return [
        replace(move, quality=BOOK) if index in on_the_way and move.quality in (BEST, GOOD, FORCED) else move
        for index, move in enumerate(moves)
    ]


class Reviewer:
    """Keeps an engine and the human model from game to game. One thread uses it at a time."""

    def __init__(self, nodes: int = NODES, model: HumanModel | None = None) -> None:
        self._nodes, self._prober, self._model = nodes, Prober(), model or HumanModel()

    def close(self) -> None:
        self._prober.close()

    def line(self, board: chess.Board, nodes: float) -> Line:
        """The best line, which is empty where there is no move."""
        return self._prober.line(board, nodes)

    def explain(self, board: chess.Board, move: chess.Move, setting: Setting = _ANYONE) -> MoveReview:
        """Any move. Give `board` the game's moves, for repetitions and the human model. Raises PositionError."""
        self._begin(board, move)
        nodes = self._nodes * _SECOND_MOST
        reply = self._prober.reply(after_move(board, move), nodes)
        return self._judged(board, move, self.line(board, nodes), reply, setting)

    def check_answer(self, board: chess.Board, move: chess.Move, setting: Setting = _ANYONE) -> MoveReview | None:
        """None if a move loses next to nothing, and otherwise why it does. Raises PositionError."""
        self._begin(board, move)
        for share in _ANSWER_SHARES:
            best = self.line(board, self._nodes * share)
            if move == best.moves[0]:
                return None
            # From the same position as the best move: a search of the next one makes the gap look wider.
            tried = self._prober.line(board, self._nodes * share, (move,))
            if share == _ANSWER_SHARES[-1]:
                # The best of many wandering scores is too high, so that move is searched alone too.
                best = min(best, self._prober.line(board, self._nodes * share, best.moves[:1]), key=score_of)
            lost, verdict = chance_of(best) - chance_of(tried), judgement(score_of(best), score_of(tried))
            drops_mate = 0 < mate_in(best) <= SHORT_MATE and not 0 < mate_in(tried) <= mate_in(best) + 1
            if lost < GOOD_ENOUGH and verdict in (None, INACCURACY) and not drops_mate:
                return None
            if lost >= 3 * _DOUBTFUL or drops_mate:
                break
        reply = self._prober.reply(after_move(board, move), self._nodes * _SECOND_MOST)
        return self._judged(board, move, best, reply, setting, at_least=INACCURACY)

    def threat(self, board: chess.Board) -> Reason | None:
        """What the opponent would do if the mover passed, if that mates or wins material. Raises PositionError."""
        self._begin(board)
        found = find_threat(self._prober, board, self.line(board, 5 * GLANCE), 5 * GLANCE, in_full=True)
        return found.reason if found else None

    def hints(self, board: chess.Board, setting: Setting = _ANYONE) -> list[Hint]:
        """The idea, the piece and the move; none where the game is over. Raises PositionError."""
        self._begin(board)
        best = self.line(board, self._nodes * _SECOND_MOST)
        if not best.moves:
            return []
        shares = self._predict(board, setting).moves
        best = ask_peers(self._prober, board, shares, best.moves[0], best, GOOD_ENOUGH).recommended
        line, threat = (
            self._prober.followed(board, best),
            find_threat(self._prober, board, best, 2 * GLANCE, in_full=True),
        )
        return hints_for(
            line, next(iter(achievement(self._prober, board, best, line)), None), threat.reason if threat else None
        )

    def review(
        self,
        game: Game,
        progress: Callable[[float], None] = lambda _: None,
        control: Control | None = None,
        *,
        ratings: Mapping[chess.Color, int] | None = None,
    ) -> Review:
        """The game's own evaluations are not used. Raises ReviewStopped.

        `ratings` overrule the tags. A player with no rating is taken to have the other's, or 1500.
        """
        self._prober.forget()
        self._prober.control = control
        known = {colour: (ratings or {}).get(colour) or game.rating(colour) for colour in chess.COLORS}
        rated = {side: within_range(known[side] or known[not side] or USUAL_RATING) for side in known}
        lines, board, clocks, moves = self._lines(game, progress), game.start(), [None, None, *game.clocks], []
        if board == chess.Board():
            lines[0] = Line(moves=lines[0].moves, score=_OPENING_EDGE)
        first = chance_of(lines[0]) if board.turn else 100 - chance_of(lines[0])
        terms = Setting(pool=pool_of(game.tags), time_control=time_control_of(game.tags))
        for ply, move in enumerate(game.moves):
            setting = replace(terms, rating=rated[board.turn], opponent=rated[not board.turn])
            setting = replace(setting, clock=clocks[ply], opponent_clock=clocks[ply + 1])
            after = after_move(board, move)
            moves.append(self._judged(board, move, lines[ply], _DRAWN if is_drawn(after) else lines[ply + 1], setting))
            board = after
            progress(0.7 + 0.3 * (ply + 1) / len(game.moves))
        moves = with_repeats(_with_book(moves))
        accuracy = game_accuracy([first, *(move.chance for move in moves)], game.start().turn)
        return Review(
            {side: value and round(value, 1) for side, value in accuracy.items()},
            moves,
            {chess.COLOR_NAMES[colour]: rating for colour, rating in rated.items()},
            key_moments(moves),
        )

    def _begin(self, board: chess.Board, move: chess.Move | None = None) -> None:
        """The same question then gets the same answer."""
        validate(board)
        if move is not None and not board.is_legal(move):
            raise PositionError(f"{move} is not a legal move here")
        self._prober.control = None
        self._prober.forget()

    def _predict(self, board: chess.Board, setting: Setting) -> Prediction:
        return self._model.predict(board, [setting])[0]

    def _lines(self, game: Game, progress: Callable[[float], None]) -> list[Line]:
        """For every position. Going backwards, the hash table already knows where the game went."""
        board, count = game.end(), len(game.moves) + 1
        lines = [self.line(board, self._nodes * min(0.5 / count, _FIRST_MOST))]
        while board.move_stack:
            board.pop()
            lines.append(self.line(board, self._nodes * min(0.5 / count, _FIRST_MOST)))
            progress(0.35 * len(lines) / count)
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
            progress(0.35 + 0.2 * (done + 1) / len(again))
        boards = list(accumulate(game.moves, after_move, initial=game.start()))
        obscure = [ply for ply in doubtful if _is_obscure(boards[ply], game.moves[ply], *lines[ply : ply + 2])]
        again = sorted({*obscure, *(ply + 1 for ply in obscure)}, reverse=True)
        for done, ply in enumerate(again):
            lines[ply] = self.line(boards[ply], self._nodes * min(_THIRD_SHARE / len(again), _THIRD_MOST))
            progress(0.55 + 0.15 * (done + 1) / len(again))
        return lines

    def _judged(
        self,
        board: chess.Board,
        move: chess.Move,
        best: Line,
        reply: Line,
        setting: Setting,
        at_least: str | None = None,
    ) -> MoveReview:
        after, before, later = -score_of(reply), score_of(best), after_move(board, move)
        white = after if board.turn else -after
        is_graded = bool(move) and move != best.moves[0]
        is_book = bool(move) and not at_least and chance(after) >= _PLAYABLE and _is_named(later)
        verdict = (judgement(before, after) or at_least) if is_graded and not is_book else None
        people = self._predict(board, setting) if best.moves else None
        threat = find_threat(self._prober, board, best, GLANCE * (2 if verdict else 0.4))
        plain = BOOK if is_book else FORCED if board.legal_moves.count() == 1 else GOOD
        judged = MoveReview(
            san=board.san(move),
            uci=move.uci(),
            fen=board.fen(),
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
            quality=verdict or (BEST if plain == GOOD and move and (not is_graded or after == MateGiven) else plain),
            judgement=verdict,
            threat=threat.reason.line[1] if threat else None,
            rating=setting.rating,
            usual_seconds=round(people.seconds, 1) if people else None,
        )
        case = Inquiry(self._prober, board, move, best, reply, threat)
        if verdict and people:
            return self._explained(judged, case, people.moves, setting)
        if judged.quality == BEST and not is_graded and people and (praised := praise(case, people.moves[move])):
            share = round(people.moves[move], 4)
            return replace(judged, quality=praised[0], reasons=praised[1], found_by=share, played_by=share)
        return judged

    def _explained(
        self, judged: MoveReview, case: Inquiry, shares: dict[chess.Move, float], setting: Setting
    ) -> MoveReview:
        def natural(board: chess.Board) -> tuple[chess.Move, float]:
            return next(iter(self._predict(board, Setting(rating=setting.rating, pool=setting.pool)).moves.items()))

        board, best = case.board, case.best
        peers = ask_peers(self._prober, board, shares, case.move, best, 5 if judged.judgement == INACCURACY else 10)
        case = replace(case, best=peers.recommended).well_defended()
        reasons = reasons_against(case)
        return replace(
            judged,
            reasons=reasons,
            remedy=remedy_for(case, reasons),
            defence=failed_defence(case, reasons[0], natural) if reasons else None,
            best_line=in_san(board, best.moves[:_SHOWN_PLIES]),
            better_line=case.better.sans(_SHOWN_PLIES),
            refutation=case.worse.sans(_SHOWN_PLIES),
            found_by=round(shares[best.moves[0]], 4),
            played_by=round(shares[case.move], 4),
            # Where every move is lost or won anyway, only the best one avoids the fault.
            avoided_by=round(peers.avoided if judged.lost >= GOOD_ENOUGH else shares[best.moves[0]], 4),
        )
