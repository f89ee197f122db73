"""What may happen in a game in progress. Nothing here stores, waits or reads the time."""

from typing import Any

import chess
import chess.pgn

from kibitz.arena.endings import AGREEMENT, Ending, by_flag, by_resignation, by_rules
from kibitz.errors import KibitzError, PositionError
from kibitz.formats.pgn.writing import pgn_text
from kibitz.services.live.record import Record
from kibitz.services.positions import MOST_PLIES, board_after, legal


class LiveGame:
    """Its methods change `record`, and raise KibitzError for what the game does not allow."""

    def __init__(self, number: int, record: Record) -> None:
        self.number, self.record, self.terms = number, record, record.terms
        self.board = board_after(record.path.fen, record.path.moves, chess960=record.path.chess960)

    @property
    def user(self) -> chess.Color:
        return self.terms.colour == "white"

    @property
    def is_opponents_turn(self) -> bool:
        return self.terms.opponent is not None and self.board.turn != self.user and not self.record.ending

    @property
    def played(self) -> int:
        """Plies, without those that the game began with."""
        return len(self.board.move_stack) - len(self.terms.moves)

    @property
    def is_set_up(self) -> bool:
        return bool(self.terms.fen.strip() or self.terms.moves)

    @property
    def is_ticking(self) -> bool:
        """Each side's first move is free, and so is the coach's time."""
        record = self.record
        is_held = record.ending or record.set_aside or record.unchecked or record.blunder
        return bool(self.terms.base) and self.played >= 2 and not is_held

    @property
    def claim(self) -> Ending | None:
        """The draw that either side may claim now."""
        return None if self.record.ending else by_rules(self.board)

    @property
    def back_to(self) -> int | None:
        """The plies that would be left after taking back the user's last move."""
        plies = 2 if self.terms.opponent and self.board.turn == self.user else 1
        return len(self.board.move_stack) - plies if self.played >= plies and not self.record.ending else None

    def left(self, colour: chess.Color) -> float | None:
        """Seconds on a clock."""
        if not self.terms.base:
            return None
        is_to_move, ending = colour == self.board.turn, self.record.ending
        if is_to_move and ending and ending.cause == "time":
            return 0.0
        own = self.record.clocks[-2 if is_to_move else -1 :: -2]
        return max((own[0] if own else self.terms.base) - (self.record.spent if is_to_move else 0), 0.0)

    def spend(self, seconds: float) -> None:
        """Let time pass. The flag may fall."""
        if self.is_ticking:
            self.record.spent += seconds
            if not self.left(self.board.turn):
                self.end(by_flag(self.board, self.board.turn))

    def end(self, ending: Ending | None) -> None:
        if ending:
            record = self.record
            record.ending, record.offer, record.unchecked, record.blunder = ending, None, False, None

    def push(self, move: chess.Move) -> None:
        record, mover = self.record, self.board.turn
        if (left := self.left(mover)) is not None:
            record.clocks.append(left + (self.terms.increment if self.played >= 2 else 0))
        self.board.push(move)
        record.path.moves.append(move.uci())
        record.spent = 0.0
        self.end(by_rules(self.board, claim_draws=False))
        if len(self.board.move_stack) >= MOST_PLIES and not record.ending:
            self.end(Ending(None, "length", f"Draw after {MOST_PLIES // 2} moves", "adjudication"))

    def move(self, uci: str) -> None:
        """The user's, or either person's. It turns down the opponent's offer of a draw."""
        if self.is_opponents_turn:
            raise PositionError("it is not your move")
        self.push(legal(self.board, uci))
        record = self.record
        record.offer, record.declined = record.offer if record.offer == self.user else None, False
        record.unchecked = self.terms.coach and self.is_opponents_turn

    def take_back(self, plies: int) -> None:
        """To before the user's last move, with both clocks as they then stood. `plies` is what `back_to` was."""
        if plies != self.back_to:
            raise PositionError("there is no move to take back")
        record = self.record
        while len(self.board.move_stack) > plies:
            self.board.pop()
        record.path.moves, record.clocks = record.path.moves[:plies], record.clocks[: self.played]
        record.spent, record.offer, record.declined, record.unchecked, record.blunder = 0.0, None, False, False, None

    def hear_coach(self, blunder: dict[str, Any] | None) -> None:
        self.record.blunder = blunder if self.record.unchecked else None
        self.record.unchecked = False

    def play_on(self) -> None:
        """In spite of the coach."""
        self.record.blunder = None

    def set_coach(self, is_on: bool) -> None:
        self.terms.coach = is_on
        if not is_on:
            self.record.unchecked, self.record.blunder = False, None

    def resign(self, colour: chess.Color) -> None:
        if self.terms.opponent and colour != self.user:
            raise KibitzError("you can resign only for your own side")
        self.end(by_resignation(colour))

    def offer_draw(self) -> None:
        """Two people at one board need no offer: they agree."""
        if self.terms.opponent is None:
            raise KibitzError("there is no opponent to answer an offer")
        if self.record.offer == (not self.user):
            self.end(AGREEMENT)
        else:
            self.record.offer, self.record.declined = self.user, False

    def hear_answer(self, accepts: bool) -> None:
        """The opponent's, to the user's offer."""
        if self.record.offer == self.user:
            self.record.offer, self.record.declined = None, not accepts
            self.end(AGREEMENT if accepts else None)

    def agree_draw(self) -> None:
        if self.terms.opponent and self.record.offer != (not self.user):
            raise KibitzError("no draw is on offer")
        self.end(AGREEMENT)

    def decline_draw(self) -> None:
        if self.record.offer == (not self.user):
            self.record.offer = None

    def claim_draw(self) -> None:
        if not self.claim:
            raise KibitzError("there is no draw to claim")
        self.end(self.claim)

    def pgn(self) -> str:
        game, record = chess.pgn.Game.from_board(self.board), self.record
        game.headers.update(record.tags)
        game.headers["Result"] = record.ending.result if record.ending else "*"
        for node, left in zip(list(game.mainline())[len(self.terms.moves) :], record.clocks, strict=False):
            node.set_clock(round(left, 1))
        if record.ending:
            game.headers["Termination"] = record.ending.termination
            game.end().comments.append(record.ending.reason)
        return pgn_text(game)
