"""`cnn` in PyTorch: two convolutions, a pooling, another convolution, and a logit for each move."""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d

from kibitz.models.learners.encoding import PIECE_PLANES
from kibitz.models.planes import Planes
from kibitz.training.convolving import BoardFilters, PlaneFilters, filtered
from kibitz.training.layers import MoveHead, legal_places


class Module(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.squares = PlaneFilters(PIECE_PLANES, width, 15), nn.Parameter(torch.zeros(width, 8, 8))
        self.second, self.pooled = BoardFilters(width, width), nn.Linear(4 * width, width)
        self.fourth, self.moves = BoardFilters(width, width), MoveHead(width)
        nn.init.normal_(self.first.weight, std=0.1)
        for layer in (self.second, self.fourth):
            nn.init.kaiming_normal_(layer.weight)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, inputs: Planes) -> Tensor:
        """The logits of the legal moves."""
        planes = self.second(filtered(inputs, self.squares, self.first).relu()).relu_()
        # Pooling loses the squares that a move needs, so what it finds is told to every square instead.
        whole = self.pooled(max_pool2d(planes, 4).permute(0, 2, 3, 1).flatten(1))
        return torch.as_tensor(self.moves(self.fourth(planes + whole[..., None, None]).relu_(), legal_places(inputs)))
