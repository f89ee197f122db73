"""One move under question, with the searches that its explanation needs, each made once."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import Literal

import chess

from kibitz.coach.judging import chance
from kibitz.coach.lines import Played, lead
from kibitz.coach.probing import GLANCE, Prober, after_move, centipawns, score_of
from kibitz.coach.reasons.forcing import best_defended
from kibitz.coach.reasons.tactics import Frame
from kibitz.coach.reasons.threats import Threat
from kibitz.players.protocol import Line


@dataclass(frozen=True)
class Inquiry:
    prober: Prober
    board: chess.Board
    move: chess.Move
    best: Line
    """On `board`: the line to recommend."""
    reply: Line
    """After the move."""
    threat: Threat | None

    @cached_property
    def after(self) -> chess.Board:
        return after_move(self.board, self.move)

    @cached_property
    def better(self) -> Played:
        return self.prober.followed(self.board, self.best)

    @cached_property
    def worse(self) -> Played:
        """From the opponent's reply on."""
        return self.prober.followed(self.after, self.reply)

    @cached_property
    def played(self) -> Played:
        """As `worse`, from the move itself on."""
        return Played([self.board, *self.worse.boards], [self.move, *self.worse.moves])

    @cached_property
    def allowed(self) -> Frame:
        return Frame(self.board, "allowed", (self.board.san(self.move),))

    @cached_property
    def missed(self) -> Frame:
        return Frame(self.board, "missed")

    @cached_property
    def took(self) -> int:
        """What the move itself wins, in pawns."""
        return lead(self.after, self.board.turn) - lead(self.board, self.board.turn)

    def _stands_out(self, board: chess.Board, line: Line, *left_out: chess.Move) -> bool:
        """Whether the next best move to a line's gives up most of the gap."""
        others = tuple(move for move in board.legal_moves if move not in (*line.moves[:1], *left_out))
        if not others:
            return False
        with_it, without = self.chances
        return (
            chance(score_of(line)) - chance(score_of(self.prober.line(board, 3 * GLANCE, others)))
            > (with_it - without) / 2
        )

    @cached_property
    def has_key_move(self) -> bool:
        """Whether it was the better move or nothing. If not, the move played did some harm of its own."""
        return self._stands_out(self.board, self.best, self.move)

    @cached_property
    def has_key_reply(self) -> bool:
        """Whether just one reply punishes the move. If not, the harm lies in the position."""
        return self._stands_out(self.after, self.reply)

    def well_defended(self) -> "Inquiry":
        """With the defences that lose least in both lines."""
        best, reply = (
            best_defended(self.prober, self.better, 0, self.best),
            best_defended(self.prober, self.worse, self.took, self.reply),
        )
        return self if (best, reply) == (self.best, self.reply) else replace(self, best=best, reply=reply)

    @cached_property
    def shortfall(self) -> float:
        """In pawns, between the lines. A lost side throws in checks and captures, so no one moment can be trusted."""
        better, played = (
            median(line.balance[line.settled(ply)] for ply in (5, 8, 11)) for line in (self.better, self.played)
        )
        return better - played

    def score_of(self, frame: Frame) -> int:
        """In centipawns, for the side that gains by the frame's line."""
        return centipawns(self.reply if frame is self.allowed else self.best)

    @property
    def gap(self) -> int:
        """In centipawns."""
        return centipawns(self.best) + centipawns(self.reply)

    @property
    def chances(self) -> tuple[float, float]:
        """The mover's, with the better move and with this one."""
        return chance(score_of(self.best)), chance(-score_of(self.reply))

    @property
    def leaves(self) -> Literal["lost", "level"] | None:
        """Whether the move leaves a lost game, or a level one in place of an advantage."""
        with_it, without = self.chances
        return "lost" if without <= 22 else "level" if 42 <= without <= 58 and with_it >= 66 else None
