"""From a position and its solution to a puzzle with a rating and motifs."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import chess

from kibitz.coach.reasons.tactics import solution_motifs
from kibitz.formats.puzzles import Puzzle
from kibitz.models.human.model import HumanModel
from kibitz.practice import mining, topics
from kibitz.practice.difficulty import rate
from kibitz.practice.mining import Find, Kind
from kibitz.practice.oracle import Oracle, after

SOLVING_NODES = 300_000
_DEFENCES: dict[Kind, str] = {"threat": topics.DEFENCE, "temptation": topics.TEMPTATION}


def position_key(board: chess.Board) -> str:
    """The same wherever the position came from."""
    return hashlib.sha256(board.epd().encode()).hexdigest()[:12]


def _themes(board: chess.Board, line: Sequence[chess.Move]) -> tuple[str, ...]:
    mate = ("mate", f"mateIn{len(line) // 2 + 1}") if after(board, line).is_checkmate() else ()
    return tuple(dict.fromkeys([*topics.themes_of(solution_motifs(board, line)), *mate]))


def labelled(model: HumanModel, puzzle: Puzzle) -> Puzzle:
    """With a rating and themes, where it has none."""
    rating = puzzle.rating or rate(model, puzzle.board, puzzle.line)
    return replace(puzzle, rating=rating, themes=puzzle.themes or _themes(puzzle.board, puzzle.line))


def puzzle_of(model: HumanModel, board: chess.Board, find: Find) -> Puzzle:
    if find.kind in _DEFENCES:
        themes: tuple[str, ...] = topics.THEMES[_DEFENCES[find.kind]], topics.HOLDS
    else:
        themes = _themes(board, find.line)
        themes += () if "mate" in themes else ("advantage",)
    return Puzzle(f"k{position_key(board)[:8]}", board, find.line, rate(model, board, find.line), themes)


def kind_of(puzzle: Puzzle) -> Kind:
    """That of the find from which `puzzle_of` made it."""
    return next((kind for kind, topic in _DEFENCES.items() if topics.THEMES[topic] in puzzle.themes), "attack")


def solution_for(oracle: Oracle, board: chess.Board) -> tuple[chess.Move, ...]:
    """The engine's, for a position that came with none. It is empty if the game is over."""
    oracle.forget()
    if find := mining.attack(oracle, board, SOLVING_NODES // 3):
        return find.line
    best = oracle.best(board, SOLVING_NODES)
    return best.moves if best.mate and len(best.moves) == 2 * best.mate - 1 else best.moves[:1]
