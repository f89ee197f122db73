"""Tuning the search by SPSA: in a pair of games, each parameter is nudged up for one side and down for the other."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kibitz.arena.adjudication import Adjudication
from kibitz.arena.entrants import Entrant
from kibitz.arena.game import Pairing, Rules, play_game
from kibitz.arena.starts import Start
from kibitz.parallel import Journal, Workers
from kibitz.search.parameters import Parameters, bounds_of, parameters_text

# Spall's exponents, for the step and for the nudge, and the share of a run that keeps the first steps small.
_STEP_DECAY, _NUDGE_DECAY, _STABILITY = 0.602, 0.101, 0.1
_LAST_NUDGE = 0.12
"""Of a parameter's default."""
_RULES = Rules(Adjudication(800, 10))


@dataclass(frozen=True)
class Trial:
    number: int
    up: Entrant
    down: Entrant
    start: Start


def play_trial(trial: Trial) -> tuple[float, list[str]]:
    """A task for `Workers`: the wins less the losses of `up`, and the reasons for any forfeits."""
    sides = (trial.up, trial.down), (trial.down, trial.up)
    first, second = (play_game(Pairing(trial.number, *each, trial.start, _RULES, 1)) for each in sides)
    return 2 * (first.points - second.points), [each.reason for each in (first, second) if each.is_forfeit]


class Tuner:
    """`rate` is how far one more win moves a parameter at the end of a run, as a share of its nudge."""

    def __init__(self, names: Sequence[str], pairs: int, rate: float, seed: int) -> None:
        self.values = {name: float(Parameters.defaults[name]) for name in names}
        self.played, self._pairs, self._rate, self._seed = 0, pairs, rate, seed

    def _nudge(self, name: str, number: int) -> float:
        last = max(_LAST_NUDGE * Parameters.defaults[name], 0.6)
        return float(last * (self._pairs / (number + 1)) ** _NUDGE_DECAY)

    def _signs(self, number: int) -> dict[str, int]:
        dice = random.Random(f"signs {self._seed} {number}")
        return {name: dice.choice((-1, 1)) for name in self.values}

    def _bounded(self, name: str, value: float) -> float:
        low, high = bounds_of(name)
        return min(max(value, low), high)

    def nudged(self, number: int, side: int) -> dict[str, int]:
        """Rounded by chance, so that a small parameter can move by less than 1."""
        dice, signs = random.Random(f"rounding {self._seed} {number}"), self._signs(number)
        return {
            name: int(self._bounded(name, value + side * signs[name] * self._nudge(name, number)) + dice.random())
            for name, value in self.values.items()
        }

    def learn(self, number: int, lead: float) -> None:
        settling = ((1 + _STABILITY) * self._pairs / (_STABILITY * self._pairs + number + 1)) ** _STEP_DECAY
        for name, sign in self._signs(number).items():
            step = self._rate * settling * self._nudge(name, self._pairs - 1) ** 2 / self._nudge(name, number)
            self.values[name] = self._bounded(name, self.values[name] + step * sign * lead)
        self.played += 1

    def run(
        self, sides: Sequence[Entrant], starts: Sequence[Start], journal: Journal, workers: Workers
    ) -> Iterator[list[str]]:
        """Go on from `journal`, and yield the reasons for any forfeits after each pair of games."""

        def trial(number: int) -> Trial:
            up, down = (
                replace(each, options=(("Parameters", parameters_text(self.nudged(number, side))),))
                for each, side in zip(sides, (1, -1), strict=True)
            )
            return Trial(number, up, down, starts[number % len(starts)])

        for number, lead in journal.items():
            self.learn(number, lead)
        for each, (lead, forfeits) in workers.run(
            play_trial, (trial(n) for n in range(self._pairs) if n not in journal)
        ):
            journal.add(each.number, lead)
            self.learn(each.number, lead)
            yield forfeits
