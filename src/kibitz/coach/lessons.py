"""Which of a game's mistakes are worth stopping at."""

from dataclasses import replace

from kibitz.coach.judging import INACCURACY
from kibitz.coach.reviewed import MoveReview

KEY_MOMENTS = 5
_SAME_CHANCE = 6
"""Plies within which a chance counts as having stayed open."""
_DECIDED = 88
"""Win chance."""


def _lesson(move: MoveReview) -> set[tuple[str, str]]:
    """The moves that were missed or allowed."""
    if not move.judgement:
        return set()
    if not move.reasons or move.reasons[0].missed:
        return {("missed", (move.better or "").rstrip("+#"))}
    first = move.reasons[0]
    answer = first.line[1] if len(first.line) > 1 else ""
    # A man that is put en prise is a new slip each time, even if the same capture would take it.
    return {("allowed", answer.rstrip("+#"))} if answer and move.uci[2:4] not in answer else set()


def with_repeats(moves: list[MoveReview]) -> list[MoveReview]:
    """A chance that stays open for several moves is one lesson: the later moves point to the first."""
    marked: list[MoveReview] = []
    for index, move in enumerate(moves):
        earlier = [
            each
            for each in range(index - 2, max(index - _SAME_CHANCE, 0) - 1, -2)
            if _lesson(moves[each]) & _lesson(move)
        ]
        firsts = [each if (first := marked[each].repeats) is None else first for each in earlier]
        # A slight slip does not stand for a later blunder.
        firsts = [each for each in firsts if moves[each].judgement != INACCURACY or move.judgement == INACCURACY]
        marked.append(replace(move, repeats=firsts[0]) if firsts else move)
    return marked


def _is_decided(move: MoveReview) -> bool:
    after = move.chance if move.colour == "white" else 100 - move.chance
    return after >= _DECIDED or after + move.lost <= 100 - _DECIDED


def key_moments(moves: list[MoveReview]) -> list[int]:
    """The costliest lessons, in the order of the game."""
    lessons = [
        index for index, move in enumerate(moves) if move.judgement and move.repeats is None and not _is_decided(move)
    ]
    return sorted(sorted(lessons, key=lambda index: -moves[index].lost)[:KEY_MOMENTS])
