"""The human model's network in PyTorch. `kibitz.models.human.network` is the same in NumPy."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kibitz.models.human.batch import Batch, Describer
from kibitz.models.human.layers import CANDIDATES, TOKEN, WIDTH
from kibitz.models.human.move_features import MOVE_NUMBERS, MOVE_TABLE
from kibitz.models.human.network import BLOCKS, FIRST_WIDTH, TIME, TIME_SPREAD
from kibitz.models.human.position_features import CANDIDATE_NUMBERS, CANDIDATE_TABLE, POSITION_NUMBERS, POSITION_TABLE
from kibitz.models.human.writing import UNIT
from kibitz.native.floats import LANES
from kibitz.training.human.layers import attention, normed, summed
from kibitz.training.optimisers import REAL


@dataclass(frozen=True)
class Verdicts:
    """`first` and `final` are log-probabilities of every move; `risks`, logits that each candidate is a blunder."""

    first: Tensor
    final: Tensor
    places: NDArray[np.int32]
    risks: Tensor
    outlook: Tensor


def _table(rows: int, width: int, scale: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, width) * scale)


def _log_softmax(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    lowered = logits - torch.zeros(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)[owners]
    return lowered - torch.zeros(count).index_add(0, owners, lowered.exp()).log().index_select(0, owners)


def _real(numbers: NDArray[np.int8], unit: float) -> Tensor:
    return torch.from_numpy(numbers).to(REAL if torch.is_autocast_enabled("cpu") else torch.float32).mul_(unit)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.split, self.merge = nn.Linear(WIDTH, TOKEN, bias=False), nn.Linear(WIDTH, WIDTH, bias=False)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH, bias=False)

    def forward(self, tokens: Tensor, real: NDArray[np.int32]) -> Tensor:
        tokens = tokens + self.merge(attention(self.split(normed(tokens)), real))
        return torch.add(tokens, self.down(self.up(normed(tokens)).relu_()))


class Module(nn.Module):
    """Each of the `regulars` has a vector for their habits, which keeps those out of the shared weights."""

    def __init__(self, regulars: int) -> None:
        super().__init__()
        self.position_table, self.move_table = (
            _table(POSITION_TABLE, WIDTH, 0.03),
            _table(MOVE_TABLE, FIRST_WIDTH, 0.03),
        )
        self.candidate_table, self.habits = _table(CANDIDATE_TABLE, LANES, 0.02), _table(regulars + 1, WIDTH, 0)
        self.position = nn.Linear(POSITION_NUMBERS, WIDTH)
        self.early, self.late = nn.Linear(WIDTH, FIRST_WIDTH), nn.Linear(WIDTH, WIDTH)
        self.move, self.hidden = nn.Linear(MOVE_NUMBERS, FIRST_WIDTH, bias=False), nn.Linear(FIRST_WIDTH, FIRST_WIDTH)
        self.score = nn.Linear(FIRST_WIDTH, 1, bias=False)
        self.token = nn.Linear(MOVE_NUMBERS + 2 * FIRST_WIDTH + LANES + CANDIDATE_NUMBERS, WIDTH, bias=False)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.rescore, self.risk = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        self.summary, self.outlook = nn.Linear(2 * WIDTH + 4, WIDTH), nn.Linear(WIDTH, TIME_SPREAD + 1)
        nn.init.zeros_(self.rescore.weight)
        self.outlook.bias.data[TIME] = 1.5

    def forward(self, describer: Describer, batch: Batch, regulars: NDArray[np.int32]) -> Verdicts:
        """`regulars` holds each mover's row among the habits, or -1."""
        count, owners = len(batch.positions), batch.owners
        habits, numbers = summed(self.habits, regulars[:, None]), _real(batch.move_numbers, 1 / UNIT)
        seen = (
            summed(self.position_table, batch.rows) + self.position(_real(batch.numbers, 1 / UNIT)) + habits
        ).relu_()
        early = summed(self.early(seen), owners[:, None])
        first = (self.move(numbers) + summed(self.move_table, batch.move_rows) + early).relu_()
        second = self.hidden(first).relu_()
        logits = self.score(second)[:, 0].float()

        chosen = describer.candidates(batch, logits.detach().numpy())
        places, cases = torch.from_numpy(chosen.places).long(), torch.from_numpy(owners).long()
        parts = [each.index_select(0, places) for each in (numbers, first, second)]
        parts += [summed(self.candidate_table, chosen.rows), _real(chosen.numbers, 2 / UNIT)]
        tokens = (
            self.token(torch.cat(parts, 1)).view(count, CANDIDATES, WIDTH) + (self.late(seen) + habits)[:, None]
        ).flatten(0, 1)
        for block in self.blocks:
            tokens = block(tokens, chosen.real)
        tokens, is_real = normed(tokens), torch.from_numpy(np.arange(CANDIDATES) < chosen.real[:, None]).flatten()
        both = nn.functional.linear(tokens, torch.cat([self.rescore.weight, self.risk.weight])).float()
        changes, risks = (both + torch.cat([self.rescore.bias, self.risk.bias])).unbind(1)
        final = _log_softmax(logits.index_add(0, places, changes * is_real), cases, count)

        shares = (final.detach()[places].exp() * is_real).view(count, CANDIDATES)
        pooled = (shares.to(tokens.dtype)[:, :, None] * tokens.view(count, CANDIDATES, WIDTH)).sum(1)
        at_risk = (shares * risks.sigmoid().view(count, CANDIDATES)).sum(1)
        doubts = (
            torch.stack([at_risk, 1 - shares.sum(1), 1 - shares.amax(1), (shares * shares).sum(1)], 1) + 0.01
        ).log()
        outlook = self.outlook(self.summary(torch.cat([seen, pooled.to(seen.dtype), doubts.to(seen.dtype)], 1)).relu_())
        return Verdicts(_log_softmax(logits, cases, count), final, chosen.places, risks, outlook.float())
