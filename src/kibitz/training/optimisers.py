"""What the PyTorch trainers share: Muon for matrices, AdamW for the rest, a schedule and the CPU's best float."""

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn

# Without hardware for it, bfloat16 is some forty times slower than float32.
REAL = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32

_MOMENTUM = 0.9
_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # Keller Jordan's quintic, which drives singular values towards 1
_ITERATIONS = 4


def use_threads(count: int) -> None:
    torch.set_num_threads(count)


def autocast() -> torch.autocast:
    """A block that computes in REAL."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == REAL)


def annealed(done: float, warm_up: float = 0.02, cool_down: float = 0.8) -> float:
    """The share of the peak rate when `done` of a run is over: a straight rise, a plateau, a straight fall to zero."""
    return max(0.0, min(done / warm_up, 1.0, (1 - done) / cool_down))


def hidden_matrices(model: nn.Module) -> list[Tensor]:
    """The weights that suit Muon: those of dense and convolutional layers with more than one output."""
    return [m.weight for m in model.modules() if isinstance(m, nn.Linear | nn.Conv2d) and len(m.weight) > 1]


def orthogonalised(matrix: Tensor) -> Tensor:
    """Roughly `matrix` with every singular value set to 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    x = (matrix / matrix.norm().clamp(min=1e-12)).to(REAL)
    for _ in range(_ITERATIONS):
        square = x @ x.T
        x = torch.addmm(x, torch.addmm(square, square, square, beta=cubic, alpha=quintic), x, beta=linear)
    return torch.as_tensor(x)


class Optimiser:
    """Muon for `matrices` (by default the hidden ones) and AdamW for a model's other weights, at one rate.

    PyTorch's own Muon always computes in bfloat16, and takes no convolutions.
    """

    def __init__(self, model: nn.Module, rate: float, decay: float, matrices: Iterable[Tensor] | None = None) -> None:
        self.rate, self.decay = rate, decay
        chosen = set(map(id, hidden_matrices(model) if matrices is None else matrices))
        self._weights = dict(model.named_parameters())
        self._momenta = {name: torch.zeros_like(each) for name, each in self._weights.items() if id(each) in chosen}
        rest = [each for name, each in self._weights.items() if name not in self._momenta]
        self._adam = torch.optim.AdamW([{"params": rest}], rate, betas=(0.9, 0.99), weight_decay=decay, fused=True)

    @torch.no_grad()
    def step(self, share: float = 1.0) -> None:
        """Follow the gradients at `share` of the peak rate, and clear them."""
        rate = self._adam.param_groups[0]["lr"] = self.rate * share
        self._adam.step()
        for name, momentum in self._momenta.items():
            weight = self._weights[name]
            if weight.grad is not None:
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                direction = orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                size = 0.2 * max(direction.shape) ** 0.5  # as long a step as AdamW's, so that one rate serves both
                weight.mul_(1 - rate * self.decay).sub_(direction.reshape(weight.shape), alpha=rate * size)
        for weight in self._weights.values():
            weight.grad = None

    def state(self) -> dict[str, Tensor]:
        """All that the optimiser remembers, as `WEIGHT/WHAT`."""
        tensors = {f"{name}/momentum": momentum for name, momentum in self._momenta.items()}
        for name, weight in self._weights.items():
            tensors |= {f"{name}/{what}": value for what, value in self._adam.state.get(weight, {}).items()}
        return tensors

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """Take up what `state` returned."""
        for key, value in state.items():
            name, _, what = key.rpartition("/")
            weight = self._weights[name]
            if what == "momentum":
                self._momenta[name].copy_(value)
            else:
                # The fused step needs its averages laid out in memory as the weight is.
                like = torch.empty((), device=weight.device) if what == "step" else torch.empty_like(weight)
                self._adam.state[weight][what] = like.copy_(value)


class Momentum:
    """Gradient descent with momentum, and a penalty of `decay` times the weights' sum of squares."""

    def __init__(self, model: nn.Module, rate: float, decay: float) -> None:
        self.rate, self._weights = rate, dict(model.named_parameters())
        self._descent = torch.optim.SGD(model.parameters(), rate, _MOMENTUM, weight_decay=2 * decay)

    def step(self, share: float = 1.0) -> None:
        self._descent.param_groups[0]["lr"] = self.rate * share
        self._descent.step()
        self._descent.zero_grad()

    def state(self) -> dict[str, Tensor]:
        kept = self._descent.state
        return {name: kept[each]["momentum_buffer"] for name, each in self._weights.items() if each in kept}

    def restore(self, state: Mapping[str, Tensor]) -> None:
        for name, value in state.items():
            self._descent.state[self._weights[name]]["momentum_buffer"] = value.to(self._weights[name].device)
