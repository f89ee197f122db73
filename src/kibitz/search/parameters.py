"""Every tunable number of the modern search. Margins are scores; reductions are in 1024ths of a ply."""

import fnmatch
from collections.abc import Iterable, Mapping

from kibitz.errors import SpecError
from kibitz.native import Struct

PLY = 1024
_RANGE = 4
"""A parameter may be set to this many times more or less than its default."""


class Parameters(Struct):
    aspiration_depth: int = 4
    aspiration_window: int = 13

    reverse_futility_depth: int = 7  # deeper, a null move must show that no mate is threatened
    reverse_futility_margin: int = 57  # a ply
    reverse_futility_doubt: int = 40  # 64ths of the correction
    razoring_depth: int = 4
    razoring_margin: int = 280  # a ply squared
    hindsight_reduction: int = 3 * PLY
    hindsight_margin: int = 100

    null_depth: int = 3
    null_margin: int = 80
    null_margin_relief: int = 12  # a ply
    null_reduction: int = 4 * PLY
    null_reduction_depth: int = 340  # a ply
    null_reduction_lead: int = 5  # a point over beta
    null_verification_depth: int = 14

    probcut_depth: int = 5
    probcut_margin: int = 170
    probcut_reduction: int = 4  # plies
    internal_reduction_depth: int = 3

    late_move_count: int = 3
    futility_depth: int = 8
    futility_base: int = 70
    futility_margin: int = 62  # a ply
    capture_futility_depth: int = 6
    capture_futility_margin: int = 100  # a ply
    history_pruning_depth: int = 5
    history_pruning_margin: int = 2300  # a ply
    quiet_exchange_margin: int = 18  # a ply squared
    noisy_exchange_margin: int = 82  # a ply; also for quiet checks, and doubled for captures that check

    singular_depth: int = 6
    singular_margin: int = 12  # sixteenths, a ply
    double_extension_margin: int = 9
    triple_extension_margin: int = 70

    reduction_base: int = 820
    reduction_growth: int = 430  # by log(depth) times log(moves)
    reduction_noisy: int = 600
    reduction_principal: int = 1000
    reduction_cut_node: int = 2150
    reduction_worsening: int = 850
    reduction_check: int = 650
    reduction_noisy_hash_move: int = 850
    reduction_cutoffs: int = 800
    reduction_history: int = 150  # by 1024 points of history
    reduction_doubt: int = 6  # a point of correction
    deeper_margin: int = 35
    shallower_margin: int = 9

    history_bonus: int = 190  # a ply
    history_bonus_offset: int = 100
    history_bonus_limit: int = 1900
    correction_weight: int = 32  # 1024ths of the mean of four
    quiescence_futility: int = 155
    quiescence_exchange: int = 40

    clock_moves: int = 22  # the clock is spread over this many moves
    increment_share: int = 80  # per cent, as are the rest
    clock_limit: int = 70
    overrun_limit: int = 450
    effort_base: int = 215
    effort_slope: int = 155
    unstable_time: int = 135
    stability_step: int = 7


def bounds_of(name: str) -> tuple[int, int]:
    return -(-Parameters.defaults[name] // _RANGE), Parameters.defaults[name] * _RANGE


def named(patterns: Iterable[str]) -> list[str]:
    """Raises SpecError."""
    found = set()
    for pattern in patterns:
        if not (matches := fnmatch.filter(Parameters.defaults, pattern.casefold())):
            raise SpecError(f"no parameter is called {pattern!r}: there are {', '.join(Parameters.defaults)}")
        found.update(matches)
    return [name for name in Parameters.defaults if name in found]


def parameters_text(values: Mapping[str, int]) -> str:
    return " ".join(f"{name}:{value}" for name, value in values.items())


def parse_parameters(text: str) -> dict[str, int]:
    """Every parameter, with those that `parameters_text` gave in place of their defaults. Raises SpecError."""
    values = dict(Parameters.defaults)
    for word in text.split():
        pattern, _, value = word.partition(":")
        for name in named([pattern]):
            low, high = bounds_of(name)
            if not (value.isdecimal() and len(value) < 10 and low <= int(value) <= high):
                raise SpecError(f"a parameter is set as NAME:VALUE, and {name} is from {low} to {high}, not {value!r}")
            values[name] = int(value)
    return values
