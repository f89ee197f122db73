"""The compiled convolutions give PyTorch's own results and gradients."""

from copy import deepcopy

import numpy as np
import pytest

pytest.importorskip("torch", reason="the trainers need PyTorch: pip install '.[train]'")

import torch
from torch.nn.functional import conv2d

from kibitz.formats.pgn.reading import read_games
from kibitz.models.human.cases import gather
from kibitz.models.learners.encoding import encode_positions
from kibitz.training.convolving import BoardFilters, PlaneFilters, as_boards, filtered
from kibitz.training.normalising import activated


def assert_alike(ours, exact, sources):
    slopes = torch.randn(exact.shape)
    found, wanted = ([each, *torch.autograd.grad(each, sources, slopes)] for each in (ours, exact))
    for one, other in zip(found, wanted, strict=True):
        torch.testing.assert_close(one, other, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(("inputs", "size"), [(12, 15), (119, 15), (119, 3), (119, 1)])
def test_filters_over_planes(inputs, size, rated_games):
    torch.manual_seed(0)
    planes = encode_positions(gather(read_games(rated_games(5).encode())).recents(np.arange(5), np.arange(5, 10)))
    layer, boards = PlaneFilters(inputs, 32, size), as_boards(torch.from_numpy(planes.dense()))
    biases = torch.randn(32, 8, 8, requires_grad=True)
    assert_alike(filtered(planes, biases, layer), layer(boards[:, :inputs]) + biases, [layer.weight, biases])


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize(("inputs", "outputs"), [(32, 32), (64, 32), (32, 96)])
def test_filters_over_boards(inputs, outputs, size):
    torch.manual_seed(0)
    layer, boards = BoardFilters(inputs, outputs, size), torch.randn(7, inputs, 8, 8, requires_grad=True)
    exact = conv2d(boards, layer.weight, layer.bias, padding=size // 2)
    assert_alike(layer(boards), exact, [boards, layer.weight, layer.bias])


@pytest.mark.parametrize("has_shortcut", [False, True])
def test_normalising_with_a_relu(has_shortcut):
    torch.manual_seed(0)
    norm, (boards, onto) = torch.nn.BatchNorm2d(32), (torch.randn(7, 32, 8, 8, requires_grad=True) for _ in range(2))
    for weights in norm.parameters():
        torch.nn.init.normal_(weights)
    inputs, plain = 3 * boards + 2, deepcopy(norm)
    ours, sources = activated(norm, inputs, onto if has_shortcut else None), [inputs, onto][: 1 + has_shortcut]
    exact = torch.batch_norm(inputs, *norm.parameters(), plain.running_mean, plain.running_var, True, 0.1, 1e-5, False)
    assert_alike(ours, (exact + has_shortcut * onto).relu(), [*sources, *norm.parameters()])
    torch.testing.assert_close((norm.running_mean, norm.running_var), (plain.running_mean, plain.running_var))
