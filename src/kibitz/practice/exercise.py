"""A card as a task: what is asked, and the line that answers it."""

from dataclasses import dataclass
from typing import Literal

import chess

from kibitz.coach import motifs
from kibitz.library.cards import Card
from kibitz.practice import kinds, topics
from kibitz.practice.mining import LONGEST_MATE, cashes_in
from kibitz.practice.mistakes import mistake_of
from kibitz.practice.oracle import after

Goal = Literal["mate", "win", "hold", "improve", "recall", "best"]
_LONGEST_COMBINATION = 5
"""In plies. Further on, a review's line is not to be trusted."""
_ASKED: dict[Goal, str] = {
    "mate": "{side} to play and mate.",
    "win": "{side} to play and win.",
    "hold": "{side} to play. Take care: a natural move loses.",
    "improve": "Find a better move than {mistake}.",
    "recall": "Play your repertoire move.",
    "best": "Find the best move for {side}.",
}


@dataclass(frozen=True, kw_only=True)
class Exercise:
    board: chess.Board
    line: tuple[chess.Move, ...]
    """The solution, which begins and ends with a move of the solver."""
    goal: Goal
    also: tuple[chess.Move, ...] = ()
    """Other first moves that are known to be right."""
    mistake: chess.Move | None = None
    """What was played in the game."""
    motifs: tuple[str, ...] = ()
    is_guarding: bool = False
    """Whether the motifs are dangers, and not the solver's own chances."""

    @property
    def question(self) -> str:
        side = chess.COLOR_NAMES[self.board.turn].title()
        return _ASKED[self.goal].format(side=side, mistake=self.mistake and self.board.san(self.mistake))


def _moves(ucis: list[str]) -> tuple[chess.Move, ...]:
    return tuple(map(chess.Move.from_uci, ucis))


def _mistake(card: Card) -> Exercise:
    """A missed mate or combination must be played to its end. Otherwise one good move is enough."""
    mistake, board = mistake_of(card), card.board.copy(stack=False)
    best = tuple(board.push_san(san) for san in mistake.best_line or []) or _moves(card.answers[:1])
    is_mate = board.is_checkmate() and len(best) % 2 == 1 and len(best) < 2 * LONGEST_MATE
    lengths = range(1, min(len(best), _LONGEST_COMBINATION) + 1, 2)
    is_missed = any(reason.missed and reason.motif in motifs.TACTICS for reason in mistake.reasons)
    start = card.board.copy(stack=False)
    length = next((each for each in lengths if is_missed and cashes_in(start, best[:each])), 1)
    return Exercise(
        board=card.board,
        line=best if is_mate else best[:length],
        goal="mate" if is_mate else "improve",
        also=()
        if is_mate or not mistake.better or mistake.better == mistake.best
        else (start.parse_san(mistake.better),),
        mistake=chess.Move.from_uci(mistake.uci),
        motifs=tuple(mistake.motifs),
        is_guarding=not is_missed,
    )


def exercise_of(card: Card) -> Exercise:
    """For any card that is not played out."""
    if card.kind == kinds.MISTAKE:
        return _mistake(card)
    if card.kind == kinds.REPERTOIRE:
        answers = _moves(card.answers)
        return Exercise(board=card.board, line=answers[:1], goal="recall", also=answers[1:])
    line, themes = _moves(card.source["line"]), card.source.get("themes", [])
    goal: Goal = "best"
    if after(card.board, line).is_checkmate():
        goal = "mate"
    elif {"advantage", "crushing"} & set(themes):
        goal = "win"
    elif (
        len(line) == 1
        and topics.HOLDS in themes
        and {topics.DEFENCE, topics.TEMPTATION} & set(topics.topics_of(themes))
    ):
        goal = "hold"
    also = _moves(card.answers[1:])
    return Exercise(board=card.board, line=line, goal=goal, also=also, motifs=tuple(topics.topics_of(themes)))
