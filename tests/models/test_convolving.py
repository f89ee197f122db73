import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from kibitz.models.layers import Affine, Convolution, add_gated


@pytest.mark.parametrize(
    ("inputs", "outputs", "size", "count"), [(32, 32, 3, 1), (112, 80, 3, 9), (5, 3, 3, 4), (7, 40, 1, 2)]
)
def test_a_convolution_is_the_plain_sum(inputs, outputs, size, count):
    dice = np.random.default_rng(0)
    weights, biases, rows = (
        dice.normal(size=shape).astype("f4") for shape in ((outputs, inputs, size, size), outputs, (count, 64, inputs))
    )
    padded = np.pad(rows.reshape(count, 8, 8, inputs), [(0, 0), *[(size // 2,) * 2] * 2, (0, 0)])
    windows = sliding_window_view(padded, (size, size), (1, 2))
    plain = np.tensordot(windows, weights, ([3, 4, 5], [1, 2, 3])).reshape(count, 64, outputs) + biases
    assert np.allclose(Convolution(Affine(weights, biases), linear=True)(rows), plain, atol=2e-3)
    assert np.allclose(Convolution(Affine(weights, biases))(rows), plain.clip(0), atol=2e-3)
    if inputs == outputs:
        assert np.allclose(Convolution(Affine(weights, biases))(rows, rows.copy()), (plain + rows).clip(0), atol=2e-3)


def test_gates_scale_and_shift_each_channel():
    dice = np.random.default_rng(0)
    (rows, change), (gates, shifts) = dice.normal(size=(2, 3, 64, 20)).astype("f4"), dice.random((2, 3, 20), "f4")
    plain = (rows + change * gates[:, None] + shifts[:, None]).clip(0)
    add_gated(rows, change, gates, shifts)
    assert np.allclose(rows, plain, atol=1e-6)
