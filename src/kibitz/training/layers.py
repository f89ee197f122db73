"""What the PyTorch nets that look at the board are made of."""

import torch
from torch import Tensor, nn

from kibitz.formats.weights import Tensors
from kibitz.models.layers import EPSILON
from kibitz.models.learners.encoding import MOVE_PLANES, PIECE_PLANES, TARGETS
from kibitz.models.planes import Planes
from kibitz.native.floats import LANES

ILLEGAL = -1e4
"""The logit of a slot that holds no move."""


def weights_of(module: nn.Module) -> Tensors:
    state = module.state_dict().items()
    return {name: each.cpu().contiguous().numpy().copy() for name, each in state if each.is_floating_point()}


def legal_places(planes: Planes) -> Tensor:
    """As wide as the position with the most moves needs."""
    return torch.from_numpy(planes.places[:, : (planes.places >= 0).sum(1).max()]).long()


def as_boards(squares: Tensor) -> Tensor:
    """From [position, square, channel] to [position, channel, rank, file], without moving anything."""
    return squares.view(len(squares), 8, 8, -1).permute(0, 3, 1, 2)


class Convolution(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int = 3) -> None:
        super().__init__()
        self.filters = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs, EPSILON)

    def forward(self, planes: Tensor) -> Tensor:
        return torch.as_tensor(self.norm(self.filters(planes)))


class WholeBoard(nn.Conv2d):
    """Filters of 15 x 15 over the pieces, so that each square sees along every line at once."""

    def __init__(self, outputs: int) -> None:
        super().__init__(PIECE_PLANES, outputs, 15, padding=7, bias=False)

    def forward(self, squares: Tensor) -> Tensor:
        # Most of such a filter lies off the board. As one matrix from squares to squares, it costs a quarter.
        turned = self.weight.permute(1, 2, 3, 0).flip(1, 2).contiguous()
        matrix = turned.unfold(1, 8, 1).unfold(2, 8, 1).permute(1, 2, 0, 4, 5, 3)
        product = squares[..., :PIECE_PLANES].flip(1).flatten(1) @ matrix.reshape(64 * PIECE_PLANES, -1)
        return as_boards(product.view(len(squares), 64, -1))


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
        origins, targets = self.ends(planes).permute(0, 2, 3, 1).flatten(1, 2).chunk(2, 2)
        known = places.clamp(min=0)
        origin = known % 64
        matches = (origins @ targets.mT).flatten(1).gather(1, 64 * origin + self.targets[known])
        steps = self.steps(planes).permute(0, 2, 3, 1).flatten(1).gather(1, MOVE_PLANES * origin + known // 64)
        return torch.as_tensor(matches + steps).float().masked_fill(places < 0, ILLEGAL)
