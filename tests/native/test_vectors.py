import numpy as np

from kibitz.native import I16, I32, Array, kernel, shifted
from kibitz.native.vectors import GROUPS, LANES, add_groups, clipped_square_dot, sum_groups, weigh_groups


@kernel
def through_a_layer(values: Array[I16], weights: Array[I16], groups: Array[I32], hidden: Array[I16]) -> int:
    add_groups(96, groups, values, weights)
    add_groups(32, shifted(groups, GROUPS), shifted(values, 96), shifted(weights, 96))
    weigh_groups(hidden, groups, weights, values)
    return sum_groups(groups)


def test_groups_agree_with_their_python_bodies_and_add_up_to_the_dot_product():
    dice = np.random.default_rng(1)
    values, weights = dice.integers(-300, 300, 128, np.int16), dice.integers(-127, 128, LANES * LANES, np.int16)
    compiled, plain = ([np.zeros(LANES, np.int32), np.zeros(LANES, np.int16)] for _ in range(2))
    total = clipped_square_dot(128, values, weights)
    assert through_a_layer(values, weights, *compiled) == through_a_layer.function(values, weights, *plain) == total
    assert all((one == other).all() for one, other in zip(compiled, plain, strict=True))
