"""The compiled convolutions give PyTorch's own results and gradients."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="the trainers need PyTorch: install kibitz[train]")

import torch
from torch.nn.functional import conv2d

from kibitz.formats.pgn.reading import read_games
from kibitz.models.human.cases import gather
from kibitz.models.learners.encoding import encode_positions
from kibitz.training.convolving import BoardFilters, PlaneFilters, as_boards


def assert_alike(ours, exact, sources):
    slopes = torch.randn(exact.shape)
    found, wanted = ([each, *torch.autograd.grad(each, sources, slopes)] for each in (ours, exact))
    for one, other in zip(found, wanted, strict=True):
        torch.testing.assert_close(one, other, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(("inputs", "size"), [(12, 15), (119, 3), (119, 1)])
def test_filters_over_planes(inputs, size, rated_games):
    torch.manual_seed(0)
    planes = encode_positions(gather(read_games(rated_games(5).encode())).recents(np.arange(5), np.arange(5, 10)))
    layer, boards = PlaneFilters(inputs, 32, size), as_boards(torch.from_numpy(planes.dense()))
    assert_alike(layer.over(planes), layer(boards[:, :inputs]), [layer.weight])


@pytest.mark.parametrize(("inputs", "outputs"), [(32, 32), (64, 32), (32, 96)])
def test_filters_over_boards(inputs, outputs):
    torch.manual_seed(0)
    layer, boards = BoardFilters(inputs, outputs), torch.randn(7, inputs, 8, 8, requires_grad=True)
    exact = conv2d(boards, layer.weight, layer.bias, padding=1)
    assert_alike(layer(boards), exact, [boards, layer.weight, layer.bias])
