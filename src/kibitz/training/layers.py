"""What the PyTorch nets that look at the board are made of."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from kibitz.formats.weights import Tensors
from kibitz.models.layers import EPSILON
from kibitz.models.learners.encoding import MOVE_PLANES, TARGETS
from kibitz.models.planes import Planes
from kibitz.native.floats import LANES
from kibitz.training.convolving import BoardFilters, as_squares
from kibitz.training.normalising import activated

ILLEGAL = -1e4
"""The logit of a slot that holds no move."""


def weights_of(module: nn.Module) -> Tensors:
    state = module.state_dict().items()
    return {name: each.cpu().contiguous().numpy().copy() for name, each in state if each.is_floating_point()}


def legal_places(planes: Planes) -> Tensor:
    """As wide as the position with the most moves needs."""
    return torch.from_numpy(planes.places[:, : (planes.places >= 0).sum(1).max()]).long()


class Convolution(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int = 3) -> None:
        super().__init__()
        self.filters = BoardFilters(inputs, outputs, size, bias=False)
        self.norm = nn.BatchNorm2d(outputs, EPSILON)

    def forward(self, planes: Tensor) -> Tensor:
        return torch.as_tensor(self.norm(self.filters(planes)))

    def activated(self, planes: Tensor, onto: Tensor | None = None) -> Tensor:
        """With a ReLU, before which `onto` is added."""
        return activated(self.norm, self.filters(planes), onto)


class MoveHead(nn.Module):
    """A move's logit is its plane's at its origin, plus how well its origin and its target match."""

    targets: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ends, self.steps = nn.Conv2d(width, 2 * LANES, 1), nn.Conv2d(width, MOVE_PLANES, 1, bias=False)
        self.register_buffer("targets", torch.from_numpy(TARGETS), persistent=False)
        with torch.no_grad():
            self.ends.weight *= 0.3  # so that an untrained net likes all moves about the same
            self.steps.weight *= 0.1

    def forward(self, planes: Tensor, places: Tensor) -> Tensor:
        """The logits of `places`, in which -1 is no move."""
        positions, slots = torch.nonzero(places >= 0, as_tuple=True)
        legal, rows = places[positions, slots], as_squares(planes).flatten(0, 1)
        origins = rows.index_select(0, 64 * positions + legal % 64)
        targets = rows.index_select(0, 64 * positions + self.targets[legal])
        weights, biases = self.ends.weight.flatten(1).chunk(2), torch.as_tensor(self.ends.bias).chunk(2)
        matches = linear(origins, weights[0], biases[0]) * linear(targets, weights[1], biases[1])
        steps = origins * self.steps.weight.flatten(1).index_select(0, legal // 64)
        logits = torch.full(places.shape, ILLEGAL, device=places.device)
        return logits.index_put((positions, slots), matches.float().sum(1) + steps.float().sum(1))
