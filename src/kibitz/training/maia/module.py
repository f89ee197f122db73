"""Maia's residual net in PyTorch, and its weights as Lc0 wants them."""

import torch
from torch import Tensor, nn

from kibitz.models.layers import Affine, folded
from kibitz.models.lc0 import file
from kibitz.models.lc0.encoding import PLANES, POLICY_PLANES
from kibitz.training.layers import Convolution, weights_of

SQUEEZE, VALUE_PLANES, VALUE_WIDTH = 8, 32, 128
_HALFMOVES, _HALFMOVE_SCALE = 109, 1 / 99


def _affine(layer: nn.Linear | nn.Conv2d) -> Affine:
    assert layer.bias is not None
    return Affine(layer.weight.detach().numpy().copy(), layer.bias.detach().numpy().copy())


def _folded(layer: Convolution) -> Affine:
    return folded(weights_of(layer), "")


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Convolution(width, width), Convolution(width, width)
        self.squeeze, self.excite = (
            nn.Linear(width, max(width // SQUEEZE, 1)),
            nn.Linear(max(width // SQUEEZE, 1), 2 * width),
        )

    def forward(self, planes: Tensor) -> Tensor:
        change = self.second(self.first(planes).relu_())
        gates, shifts = self.excite(self.squeeze(change.mean((2, 3))).relu_())[:, :, None, None].chunk(2, 1)
        return torch.relu_(torch.addcmul(planes, gates.sigmoid(), change) + shifts)

    def folded(self) -> file.Block:
        return file.Block(_folded(self.first), _folded(self.second), (_affine(self.squeeze), _affine(self.excite)))


class Module(nn.Module):
    def __init__(self, blocks: int, width: int) -> None:
        super().__init__()
        self._blocks = [Block(width) for _ in range(blocks)]
        self.input, self.tower = Convolution(PLANES, width), nn.Sequential(*self._blocks)
        self.policy, self.moves = Convolution(width, width), nn.Conv2d(width, POLICY_PLANES, 3, padding=1)
        self.value, self.hidden, self.result = (
            Convolution(width, VALUE_PLANES, 1),
            nn.Linear(64 * VALUE_PLANES, VALUE_WIDTH),
            nn.Linear(VALUE_WIDTH, 3),
        )

    def forward(self, squares: Tensor) -> tuple[Tensor, Tensor]:
        """From [position, square, plane], the logits of the policy and of the result."""
        squares = squares.clone()
        squares[..., _HALFMOVES] *= _HALFMOVE_SCALE
        planes = self.tower(self.input(squares.view(-1, 8, 8, PLANES).permute(0, 3, 1, 2)).relu_())
        result = self.result(self.hidden(self.value(planes).relu_().flatten(1)).relu_())
        return self.moves(self.policy(planes).relu_()).flatten(1), result

    def folded(self) -> file.Weights:
        first = _folded(self.input)
        first.weights[:, _HALFMOVES] *= _HALFMOVE_SCALE  # Lc0 gives the count as it is
        value = _folded(self.value), _affine(self.hidden), _affine(self.result)
        return file.Weights(
            first, [block.folded() for block in self._blocks], (_folded(self.policy), _affine(self.moves)), value
        )
