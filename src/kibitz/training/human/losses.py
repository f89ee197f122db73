"""What the human model's training descends. Each loss is summed over the cases that have its label."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from kibitz.models.activations import Floats
from kibitz.models.human import network
from kibitz.models.human.cases import BLUNDER, UNKNOWN
from kibitz.training.human.lessons import Lesson
from kibitz.training.human.module import Verdicts

FIRST_STAGE, RESULT, RISK, BLUNDERING, TIMING = 0.3, 0.1, 0.3, 0.3, 0.3
"""The weights of the other losses, beside that of the move."""


def _blunder_losses(verdicts: Verdicts, lesson: Lesson, played: Tensor) -> Tensor:
    is_judged = torch.from_numpy(~np.isnan(lesson.chances_lost))
    blunders, stages = torch.from_numpy(lesson.chances_lost >= BLUNDER).float(), verdicts.stages
    cases = stages.cases[stages.places]
    is_chosen = (stages.places == played[cases]) & is_judged[cases]
    by_move = binary_cross_entropy_with_logits(verdicts.risks, blunders[cases], is_chosen.float(), reduction="sum")
    foreseen = verdicts.outlook[:, network.BLUNDER]
    return RISK * by_move + BLUNDERING * binary_cross_entropy_with_logits(
        foreseen, blunders, is_judged.float(), reduction="sum"
    )


def time_loss(outlook: Tensor, seconds: Floats) -> Tensor:
    is_timed = torch.from_numpy(~np.isnan(seconds))
    spent, spread = torch.from_numpy(np.log1p(np.nan_to_num(seconds))), outlook[:, network.TIME_SPREAD].clamp(-2)
    return (is_timed * (spread + ((spent - outlook[:, network.TIME]) / spread.exp()) ** 2 / 2)).sum()


def people_loss(verdicts: Verdicts, lesson: Lesson, places: NDArray[np.intp]) -> Tensor:
    """From what really happened: the move, which stands at `places`, its cost, its time and the result."""
    played, results = torch.from_numpy(places), torch.from_numpy(lesson.results).long()
    chances = verdicts.outlook[:, network.WIN : network.LOSS + 1]
    loss = RESULT * cross_entropy(chances, results, ignore_index=UNKNOWN, reduction="sum")
    loss += _blunder_losses(verdicts, lesson, played) + TIMING * time_loss(verdicts.outlook, lesson.seconds)
    return loss - (verdicts.final[played] + FIRST_STAGE * verdicts.first[played]).sum()


def teacher_loss(first: Tensor, final: Tensor, shares: Floats) -> Tensor:
    return -torch.from_numpy(shares).float() @ (final + FIRST_STAGE * first)
