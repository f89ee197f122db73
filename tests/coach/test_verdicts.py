"""When the report dares to call a player better or worse than their peers."""

from types import SimpleNamespace

import pytest

from kibitz.coach.reports.groups import group_of


def game(mistakes, risk=0.1, moves=20):
    judgements = ["blunder", "mistake"] * moves
    return [
        SimpleNamespace(judgement=judgements[each] if each < mistakes else "inaccuracy", lost=15.0, risk=risk)
        for each in range(moves)
    ]


@pytest.mark.parametrize(
    ("games", "verdict"),
    [
        ([game(9)] * 4, "too few to tell"),
        ([game(9)] * 4 + [[]], "too few to tell"),
        ([game(9, risk=0.04)] * 6, "too few to tell"),
        ([game(2)] * 5, "as expected"),
        ([game(3)] * 12, "as expected"),
        ([game(3)] * 13, "worse than peers"),
        ([game(1)] * 12, "as expected"),
        ([game(1)] * 13, "better than peers"),
        ([game(2)] * 12 + [game(20)], "as expected"),  # one dreadful game is no habit
    ],
)
def test_a_verdict_needs_games_and_a_clear_gap(games, verdict):
    assert group_of("all", games).verdict == verdict


def test_a_group_counts_mistakes_and_blunders_only():
    group = group_of("all", [game(3), game(0), []])
    assert (group.games, group.moves, group.mistakes, group.expected, group.points) == (2, 40, 3, 4.0, 0.45)
