"""The human model's network, in NumPy: a score for every move, then a small transformer over the best few."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats, relu, sigmoid
from kibitz.models.human.batch import Batch, Breadth, Candidates, Describer, owners_of
from kibitz.models.human.form import FORM_NUMBERS
from kibitz.models.human.layers import HEADS, MOST_CANDIDATES, WIDTH, attend, normalise, sum_rows
from kibitz.models.human.position_features import POSITION_NUMBERS, POSITION_TABLE
from kibitz.models.human.searching import SEARCHED_NUMBERS, Findings, Seeker
from kibitz.models.human.sight import SIGHT_NUMBERS, SIGHT_TABLE
from kibitz.models.human.writing import UNIT
from kibitz.native import flat
from kibitz.native.floats import LANES

FIRST_WIDTH, PLAN_WIDTH, BLOCKS = 64, 256, 2
BREADTH = Breadth(MOST_CANDIDATES, 5.0)
COLUMNS = 6
WIN, DRAW, LOSS, BLUNDER, TIME, TIME_SPREAD = range(COLUMNS)
"""The outlook's columns: logits of the mover's result and of a blunder; then, of log(1 + seconds), the mean and the
logarithm of the deviation."""
EVIDENCE = 2 * WIDTH + 4 + POSITION_NUMBERS + FORM_NUMBERS + SEARCHED_NUMBERS + COLUMNS


@dataclass(frozen=True)
class Output:
    batch: Batch
    logits: Floats
    """Of every move, as log-probabilities."""
    outlook: Floats
    evidence: Floats
    """What the outlook's correction reads, by case. It ends with the outlook before that."""
    chosen: Candidates
    tokens: Floats
    """What the network made of each candidate."""
    findings: Findings | None


def log_softmax(logits: Floats, starts: NDArray[np.int32]) -> Floats:
    """Over each case's moves."""
    counts = np.diff(starts)
    lowered = logits - np.repeat(np.maximum.reduceat(logits, starts[:-1]), counts)
    return np.asarray(lowered - np.repeat(np.log(np.add.reduceat(np.exp(lowered), starts[:-1])), counts))


def _normed(rows: Floats) -> Floats:
    normalise(flat(rows), len(rows), flat(normed := np.empty_like(rows)))
    return normed


def _later_layers() -> Tensors:
    """Those that weights of version 1 lack, in shapes that add nothing at little cost."""
    shapes = {
        "form.weight": (WIDTH, FORM_NUMBERS),
        "plan_table": (POSITION_TABLE, LANES),
        "plan.weight": (LANES, WIDTH),
        "thought.weight": (1, LANES),
        "advice.weight": (2 * FIRST_WIDTH + WIDTH, 1),
        "sight_table": (SIGHT_TABLE, WIDTH),
        "sight.weight": (WIDTH, SIGHT_NUMBERS),
        "searched.weight": (WIDTH, SEARCHED_NUMBERS),
    }
    return {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}


class Network:
    """`weights` are named as in the trainer's module."""

    def __init__(self, weights: Tensors) -> None:
        self._weights = {
            name: np.ascontiguousarray(each.T if name.endswith(".weight") else each, np.float32)
            for name, each in (_later_layers() | weights).items()
        }

    def _dense(self, name: str, rows: NDArray[Any]) -> Floats:
        result: Floats = rows @ self._weights[f"{name}.weight"]
        return result + self._weights[f"{name}.bias"] if f"{name}.bias" in self._weights else result

    def _summed(self, name: str, bags: NDArray[np.int32]) -> Floats:
        table = self._weights[name]
        sums = np.empty((len(bags), table.shape[1]), np.float32)
        sum_rows(flat(table), table.shape[1], flat(bags), len(bags), bags.shape[1], flat(sums))
        return sums

    def _block(self, name: str, tokens: Floats, starts: NDArray[np.int32]) -> Floats:
        shares, mixed = np.empty((len(tokens), HEADS, MOST_CANDIDATES), np.float32), np.empty_like(tokens)
        split = self._dense(f"{name}.split", _normed(tokens))
        attend(flat(split), flat(starts), len(starts) - 1, flat(shares), flat(mixed))
        tokens = tokens + self._dense(f"{name}.merge", mixed)
        return tokens + self._dense(f"{name}.down", relu(self._dense(f"{name}.up", _normed(tokens))))

    def _summary(self, seen: Floats, tokens: Floats, shares: Floats, starts: NDArray[np.int32]) -> Floats:
        risks = sigmoid(self._dense("risk", tokens)[:, 0])
        terms = np.column_stack([tokens, risks, np.ones_like(shares), shares]) * shares[:, None]
        sums = np.add.reduceat(terms, starts[:-1])
        pooled, (at_risk, covered, agreement) = sums[:, :-3], sums[:, -3:].T
        doubts = np.array([at_risk, 1 - covered, 1 - np.maximum.reduceat(shares, starts[:-1]), agreement]).T
        return np.concatenate([seen, pooled, np.log(doubts + np.float32(0.01))], 1)

    def _corrected(self, evidence: Floats) -> Floats:
        """Weights have a correction only after `train outlook`."""
        if "correction.last.weight" not in self._weights:
            return evidence[:, -COLUMNS:]
        hidden = relu(self._dense("correction.second", relu(self._dense("correction.first", evidence))))
        return evidence[:, -COLUMNS:] + self._dense("correction.last", hidden)

    def run(self, describer: Describer, batch: Batch, seeker: Seeker | None) -> Output:
        unit, owners = np.float32(1 / UNIT), batch.owners
        facts, form = batch.numbers * unit, batch.form * unit
        seen = self._summed("position_table", batch.rows) + self._dense("position", facts)
        seen = relu(seen + self._dense("form", form))
        plan = relu(self._summed("plan_table", batch.rows) + self._dense("plan", seen))
        plan = self._dense("advice", relu(self._dense("thought", plan)))
        early, gates = self._dense("early", seen) + plan[:, :FIRST_WIDTH], 1 + plan[:, FIRST_WIDTH : 2 * FIRST_WIDTH]
        late, numbers = self._dense("late", seen) + plan[:, 2 * FIRST_WIDTH :], batch.move_numbers * unit
        first = self._dense("move", numbers) + self._summed("move_table", batch.move_rows)
        first = relu(first * gates[owners] + early[owners])
        second = relu(self._dense("hidden", first))
        logits = self._dense("score", second)[:, 0]

        chosen = describer.candidates(batch, logits, BREADTH)
        parts = [each[chosen.places] for each in (numbers, first, second)]
        parts += [self._summed("candidate_table", chosen.rows), chosen.numbers * (2 * unit)]
        tokens = self._dense("token", np.concatenate(parts, 1)) + late[owners_of(chosen.starts)]
        tokens += self._summed("sight_table", chosen.sight_rows) + self._dense("sight", chosen.sight * unit)
        if findings := seeker.search(batch, chosen) if seeker else None:
            tokens += self._dense("searched", findings.numbers)
        for index in range(BLOCKS):
            tokens = self._block(f"blocks.{index}", tokens, chosen.starts)
        tokens = _normed(tokens)
        logits[chosen.places] += self._dense("rescore", tokens)[:, 0]
        logits = log_softmax(logits, batch.starts)

        shares, found = np.exp(logits[chosen.places]), np.zeros((len(seen), SEARCHED_NUMBERS), np.float32)
        if findings:
            found = np.add.reduceat(shares[:, None] * findings.numbers, chosen.starts[:-1])
        summary = self._summary(seen, tokens, shares, chosen.starts)
        outlook = self._dense("outlook", relu(self._dense("summary", summary)))
        evidence = np.concatenate([summary, facts, form, found, outlook], 1)
        return Output(batch, logits, self._corrected(evidence), evidence, chosen, tokens, findings)
