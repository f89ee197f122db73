"""`cnn` in PyTorch: two convolutions, a pooling, another convolution, and a logit for each move."""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d

from kibitz.training.layers import MoveHead, WholeBoard


class Module(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.squares = WholeBoard(width), nn.Parameter(torch.zeros(width, 8, 8))
        self.second, self.pooled = nn.Conv2d(width, width, 3, padding=1), nn.Linear(4 * width, width)
        self.fourth, self.moves = nn.Conv2d(width, width, 3, padding=1), MoveHead(width)
        nn.init.normal_(self.first.weight, std=0.1)
        for layer in (self.second, self.fourth):
            nn.init.kaiming_normal_(layer.weight)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, squares: Tensor, places: Tensor) -> Tensor:
        """From [position, square, plane], the logits of `places`."""
        planes = self.second((self.first(squares) + self.squares).relu_()).relu_()
        # Pooling loses the squares that a move needs, so what it finds is told to every square instead.
        whole = self.pooled(max_pool2d(planes, 4).permute(0, 2, 3, 1).flatten(1))
        return torch.as_tensor(self.moves(self.fourth(planes + whole[..., None, None]).relu_(), places))
