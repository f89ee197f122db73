"""`zero`'s residual net in PyTorch."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats
from kibitz.models.layers import EPSILON
from kibitz.models.learners.encoding import PIECE_PLANES, PLANES, encode_positions
from kibitz.models.opinion import undrawn
from kibitz.models.planes import Planes
from kibitz.training.convolving import PlaneFilters, as_squares, filtered
from kibitz.training.layers import Convolution, MoveHead
from kibitz.training.normalising import activated
from kibitz.training.zero.recipe import Recipe


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class Stem(nn.Module):
    def __init__(self, width: int, sees_far: bool) -> None:
        super().__init__()
        self.near = PlaneFilters(PLANES, width, 1 if sees_far else 3)
        self.far = PlaneFilters(PIECE_PLANES, width, 15) if sees_far else None
        self.squares, self.norm = nn.Parameter(torch.zeros(width, 8, 8)), nn.BatchNorm2d(width, EPSILON)

    def forward(self, inputs: Planes) -> Tensor:
        return activated(self.norm, filtered(inputs, self.squares, *filter(None, (self.near, self.far))))


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Convolution(width, width), Convolution(width, width)
        nn.init.constant_(self.second.norm.weight, 0.3)

    def forward(self, planes: Tensor) -> Tensor:
        return self.second.activated(self.first.activated(planes), planes)


class Module(nn.Module):
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        super().__init__()
        width, self._device = recipe.width, device
        self.stem, self.tower = (
            Stem(width, recipe.sees_far),
            nn.Sequential(*(Block(width) for _ in range(recipe.blocks))),
        )
        self.policy, self.moves = Convolution(width, width, 1), MoveHead(width)
        self.value, self.hidden, self.result = (
            Convolution(width, width, 1),
            nn.Linear(width, width),
            nn.Linear(width, 1),
        )
        self.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, inputs: Planes, places: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of `places`, and the value."""
        planes = self.tower(self.stem(inputs))
        value = self.result(self.hidden(as_squares(self.value.activated(planes)).mean(1)).relu_())
        return self.moves(self.policy.activated(planes), places.to(self._device)), value[:, 0].float().tanh()


class TorchJudge:
    """The tree search's Judge on a GPU. On a CPU, ZeroNet is faster."""

    def __init__(self, recipe: Recipe, weights: Tensors, device: torch.device) -> None:
        self._module = Module(recipe, device).eval()
        self._module.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})

    @torch.no_grad()
    def __call__(self, recents: NDArray[Any]) -> tuple[Floats, Floats]:
        planes = encode_positions(recents)
        logits, values = self._module(planes, torch.from_numpy(planes.places).long())
        return np.ascontiguousarray(logits.cpu().numpy()), undrawn(values.cpu().numpy()[:, None])
