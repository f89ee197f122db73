import numpy as np
import pytest

from kibitz.arena.ratings import Results
from kibitz.arena.statistics import SCORES, Sprt, elo_of, estimate


def game_shares(elo, draws=0.3):
    """Loss, draw and win."""
    score = 1 / (1 + 10 ** (-elo / 400))
    draws *= 2 * min(score, 1 - score)
    return np.array([1 - score - draws / 2, draws, score - draws / 2])


def pair_shares(elo):
    """The opening favours one colour, which a count of single games would take for noise."""
    return np.convolve(game_shares(elo + 120), game_shares(elo - 120))


@pytest.mark.parametrize(("elo", "pairs"), [(0, 100), (150, 30), (400, 50)])
def test_intervals_cover_the_truth_95_times_in_100(elo, pairs):
    shares = pair_shares(elo)
    truth, matches = elo_of(shares @ SCORES), np.random.default_rng(1).multinomial(pairs, shares, 400).tolist()
    covered = [(found.low or -np.inf) <= truth <= (found.high or np.inf) for found in map(estimate, matches)]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_all_wins_and_all_draws_give_bounds():
    wins, draws = estimate([0, 0, 0, 0, 10]), estimate([0, 0, 10, 0, 0])
    assert wins.high is None
    assert 100 < wins.low < wins.elo < 1000
    assert (draws.elo, draws.superiority) == (0, pytest.approx(0.5, abs=0.01))
    assert draws.low < -50 < 50 < draws.high


def test_the_likelihood_ratio_is_fishtests():
    assert Sprt(0, 2).ratio([365, 16618, 36229, 16974, 390]) == pytest.approx(2.25, abs=0.01)
    assert Sprt(-1.75, 0.25).ratio([127, 4883, 10712, 5150, 104]) == pytest.approx(3.01, abs=0.01)


@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (25, "H0")])
def test_the_sequential_test_errs_at_its_stated_rates(elo, wrong):
    better = pair_shares(25)
    mean = better @ SCORES
    normalised = (mean - 0.5) / np.sqrt(2 * better @ (np.array(SCORES) - mean) ** 2) * 800 / np.log(10)
    test, dice, verdicts = Sprt(0, normalised, 0.1, 0.1), np.random.default_rng(2), []
    for _ in range(250):
        counts = dice.multinomial(40, pair_shares(elo))
        while not (verdict := test.verdict(counts.tolist())):
            counts += dice.multinomial(20, pair_shares(elo))
        verdicts.append(verdict)
    assert 0.04 <= verdicts.count(wrong) / len(verdicts) <= 0.14


def test_tournament_intervals_cover_the_truth():
    truth, dice, covered = {"a": 0, "b": 100, "c": 150, "d": 400}, np.random.default_rng(3), []
    for _ in range(200):
        results = Results()
        for one, other in ("ab", "ac", "bc", "bd", "cd"):
            for halves in dice.choice(3, 60, p=game_shares(truth[one] - truth[other])):
                results.add(one, other, halves / 2)
        found = results.standings(("a", 0))
        covered += [abs(each.rating - truth[each.name]) <= each.error for each in found if each.name != "a"]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_a_perfect_score_has_a_finite_rating_and_strangers_are_left_out():
    results = Results()
    for white, black in ("ab", "ab", "ab", "xy"):
        results.add(white, black, 1)
    first, second = results.standings()
    assert (first.name, second.name) == ("a", "b")
    assert 100 < first.rating < 500
    assert first.error > 100
