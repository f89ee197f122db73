"""The human model's network in PyTorch. `kibitz.models.human.network` is the same in NumPy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kibitz.models.activations import Floats
from kibitz.models.human.batch import Batch, Candidates, owners_of
from kibitz.models.human.candidates import CANDIDATE_NUMBERS, CANDIDATE_TABLE
from kibitz.models.human.form import FORM_NUMBERS
from kibitz.models.human.layers import TOKEN, WIDTH
from kibitz.models.human.move_features import MOVE_NUMBERS, MOVE_TABLE
from kibitz.models.human.network import BLOCKS, COLUMNS, FIRST_WIDTH, PLAN_WIDTH, TIME
from kibitz.models.human.position_features import POSITION_NUMBERS, POSITION_TABLE
from kibitz.models.human.searching import SEARCHED_NUMBERS
from kibitz.models.human.sight import SIGHT_NUMBERS, SIGHT_TABLE
from kibitz.models.human.writing import UNIT
from kibitz.native.floats import LANES
from kibitz.training.human.layers import attention, normed, summed
from kibitz.training.optimisers import REAL

Chooser = Callable[[Floats], tuple[Candidates, Floats | None]]
"""From the first stage's logits: the candidates, and the numbers from any search of them."""


@dataclass(frozen=True)
class Stages:
    """The logits of every move by the first stage, and the second's changes to those of the candidates."""

    logits: Tensor
    changes: Tensor
    cases: Tensor
    places: Tensor

    def log_shares(self) -> tuple[Tensor, Tensor]:
        """After each stage."""
        return _log_softmax(self.logits, self.cases), _log_softmax(
            self.logits.index_add(0, self.places, self.changes), self.cases
        )


@dataclass(frozen=True)
class Verdicts:
    """`first` and `final` are log-probabilities of every move; `risks`, logits that each candidate is a blunder."""

    first: Tensor
    final: Tensor
    risks: Tensor
    outlook: Tensor
    stages: Stages
    hidden: tuple[Tensor, Tensor]
    """Each stage's last layer."""


def silent(inputs: int, outputs: int) -> nn.Linear:
    """A layer that adds nothing until it has learnt, so that weights from before it can be gone on from."""
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


def _table(rows: int, width: int, scale: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, width) * scale)


def _log_softmax(logits: Tensor, owners: Tensor) -> Tensor:
    count = int(owners[-1]) + 1
    lowered = logits - torch.zeros(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)[owners]
    return lowered - torch.zeros(count).index_add(0, owners, lowered.exp()).log().index_select(0, owners)


def _real(numbers: NDArray[np.int8], unit: float) -> Tensor:
    return torch.from_numpy(numbers).to(REAL if torch.is_autocast_enabled("cpu") else torch.float32).mul_(unit)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.split, self.merge = nn.Linear(WIDTH, TOKEN, bias=False), nn.Linear(WIDTH, WIDTH, bias=False)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH, bias=False)

    def forward(self, tokens: Tensor, starts: NDArray[np.int32]) -> Tensor:
        tokens = tokens + self.merge(attention(self.split(normed(tokens)), starts))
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
        self.summary, self.outlook = nn.Linear(2 * WIDTH + 4, WIDTH), nn.Linear(WIDTH, COLUMNS)
        nn.init.zeros_(self.rescore.weight)
        self.outlook.bias.data[TIME] = 1.5
        self.form, self.searched = silent(FORM_NUMBERS, WIDTH), silent(SEARCHED_NUMBERS, WIDTH)
        self.sight, self.sight_table = silent(SIGHT_NUMBERS, WIDTH), _table(SIGHT_TABLE, WIDTH, 0)
        self.plan_table, self.plan = _table(POSITION_TABLE, PLAN_WIDTH, 0.03), nn.Linear(WIDTH, PLAN_WIDTH)
        self.thought, self.advice = nn.Linear(PLAN_WIDTH, WIDTH), silent(WIDTH, 2 * FIRST_WIDTH + WIDTH)

    def _outlook(
        self, seen: Tensor, tokens: Tensor, shares: Tensor, risks: Tensor, starts: NDArray[np.int32]
    ) -> Tensor:
        cases, count = torch.from_numpy(owners_of(starts)).long(), len(seen)
        pooled = torch.zeros(count, WIDTH).index_add(0, cases, shares[:, None] * tokens)
        terms = torch.stack([risks.sigmoid(), torch.ones_like(shares), shares])
        at_risk, covered, agreement = torch.zeros(3, count).index_add(1, cases, shares * terms)
        likeliest = torch.zeros(count).scatter_reduce(0, cases, shares, "amax")
        doubts = (torch.stack([at_risk, 1 - covered, 1 - likeliest, agreement], 1) + 0.01).log()
        summary = self.summary(torch.cat([seen, pooled.to(seen.dtype), doubts.to(seen.dtype)], 1))
        return torch.as_tensor(self.outlook(summary.relu_()).float())

    def forward(self, batch: Batch, choose: Chooser, regulars: NDArray[np.int32]) -> Verdicts:
        """`regulars` holds each mover's row among the habits, or -1."""
        owners, habits = batch.owners[:, None], summed(self.habits, regulars[:, None])
        seen = summed(self.position_table, batch.rows) + self.position(_real(batch.numbers, 1 / UNIT))
        seen = (seen + self.form(_real(batch.form, 1 / UNIT)) + habits).relu_()
        plan = self.thought((summed(self.plan_table, batch.rows) + self.plan(seen)).relu_()).relu_()
        early, gates, late = self.advice(plan).split([FIRST_WIDTH, FIRST_WIDTH, WIDTH], 1)
        numbers = _real(batch.move_numbers, 1 / UNIT)
        first = self.move(numbers) + summed(self.move_table, batch.move_rows)
        first = torch.addcmul(summed(early + self.early(seen), owners), first, summed(1 + gates, owners)).relu_()
        second = self.hidden(first).relu_()
        logits = self.score(second)[:, 0].float()

        chosen, searched = choose(logits.detach().numpy())
        places = torch.from_numpy(chosen.places).long()
        parts = [each.index_select(0, places) for each in (numbers, first, second)]
        parts += [summed(self.candidate_table, chosen.rows), _real(chosen.numbers, 2 / UNIT)]
        tokens = self.token(torch.cat(parts, 1)) + summed(late + self.late(seen) + habits, owners[chosen.places])
        tokens = tokens + summed(self.sight_table, chosen.sight_rows) + self.sight(_real(chosen.sight, 1 / UNIT))
        if searched is not None:
            tokens = tokens + self.searched(torch.from_numpy(searched))
        for block in self.blocks:
            tokens = block(tokens, chosen.starts)
        tokens = normed(tokens)
        both = nn.functional.linear(tokens, torch.cat([self.rescore.weight, self.risk.weight])).float()
        changes, risks = (both + torch.cat([self.rescore.bias, self.risk.bias])).unbind(1)
        stages = Stages(logits, changes, torch.from_numpy(owners[:, 0]).long(), places)
        early_shares, final = stages.log_shares()
        outlook = self._outlook(seen, tokens, final.detach()[places].exp(), risks, chosen.starts)
        return Verdicts(early_shares, final, risks, outlook, stages, (second, tokens))


class Mimic(nn.Module):
    """How a teacher differs from people.

    Maia overlooks tactics that the model sees and people see too. Without this branch to take up such faults, they
    are the first thing that the model learns from it, and it gets worse.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Linear(FIRST_WIDTH, LANES), nn.ReLU(True), silent(LANES, 1))
        self.second = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(True), silent(WIDTH, 1))

    def forward(self, verdicts: Verdicts, is_alone: bool) -> tuple[Tensor, Tensor]:
        """The teacher's log-probabilities as each stage expects them. If it `is_alone`, the model learns nothing."""
        stages = verdicts.stages
        inputs = stages.logits, stages.changes, *verdicts.hidden
        logits, changes, second, tokens = (each.detach() if is_alone else each for each in inputs)
        logits, changes = logits + self.first(second)[:, 0].float(), changes + self.second(tokens)[:, 0].float()
        return Stages(logits, changes, stages.cases, stages.places).log_shares()
