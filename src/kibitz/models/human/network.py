"""The human model's network, in NumPy: a score for every move, then a small transformer over the best few."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats, relu, sigmoid
from kibitz.models.human.batch import Batch, Describer, flat
from kibitz.models.human.layers import CANDIDATES, HEADS, WIDTH, attend, sum_rows
from kibitz.models.human.writing import UNIT

FIRST_WIDTH, BLOCKS = 64, 2
WIN, DRAW, LOSS, BLUNDER, TIME, TIME_SPREAD = range(6)
"""The outlook's columns: logits of the mover's result and of a blunder; then, of log(1 + seconds), the mean and the
logarithm of the deviation."""


@dataclass(frozen=True)
class Output:
    batch: Batch
    logits: Floats
    """Of every move, as log-probabilities."""
    outlook: Floats


def log_softmax(logits: Floats, starts: NDArray[np.int32]) -> Floats:
    """Over each case's moves."""
    counts = np.diff(starts)
    lowered = logits - np.repeat(np.maximum.reduceat(logits, starts[:-1]), counts)
    return np.asarray(lowered - np.repeat(np.log(np.add.reduceat(np.exp(lowered), starts[:-1])), counts))


def _normed(rows: Floats) -> Floats:
    rows = rows - rows.sum(1, keepdims=True) / rows.shape[1]
    return np.asarray(rows / np.sqrt(np.einsum("ij,ij->i", rows, rows)[:, None] / rows.shape[1] + 1e-5))


class Network:
    """`weights` are named as in the trainer's module."""

    def __init__(self, weights: Tensors) -> None:
        self._weights = {
            name: np.ascontiguousarray(each.T if name.endswith(".weight") else each, np.float32)
            for name, each in weights.items()
        }

    def _dense(self, name: str, rows: NDArray[Any]) -> Floats:
        result: Floats = rows @ self._weights[f"{name}.weight"]
        return result + self._weights[f"{name}.bias"] if f"{name}.bias" in self._weights else result

    def _summed(self, name: str, bags: NDArray[np.int32]) -> Floats:
        table = self._weights[name]
        sums = np.empty((len(bags), table.shape[1]), np.float32)
        sum_rows(flat(table), table.shape[1], flat(bags), len(bags), bags.shape[1], flat(sums))
        return sums

    def _block(self, name: str, tokens: Floats, real: NDArray[np.int32]) -> Floats:
        shares, mixed = np.empty((len(real), HEADS, CANDIDATES, CANDIDATES), np.float32), np.empty_like(tokens)
        attend(flat(self._dense(f"{name}.split", _normed(tokens))), flat(real), len(real), flat(shares), flat(mixed))
        tokens = tokens + self._dense(f"{name}.merge", mixed)
        return tokens + self._dense(f"{name}.down", relu(self._dense(f"{name}.up", _normed(tokens))))

    def run(self, describer: Describer, batch: Batch) -> Output:
        count, unit = len(batch.positions), np.float32(1 / UNIT)
        seen = relu(self._summed("position_table", batch.rows) + self._dense("position", batch.numbers * unit))
        early, late, numbers = self._dense("early", seen), self._dense("late", seen), batch.move_numbers * unit
        first = relu(self._dense("move", numbers) + self._summed("move_table", batch.move_rows) + early[batch.owners])
        second = relu(self._dense("hidden", first))
        logits = self._dense("score", second)[:, 0]

        chosen = describer.candidates(batch, logits)
        parts = [each[chosen.places] for each in (numbers, first, second)]
        parts += [self._summed("candidate_table", chosen.rows), chosen.numbers * (2 * unit)]
        tokens = self._dense("token", np.concatenate(parts, 1)) + np.repeat(late, CANDIDATES, 0)
        for index in range(BLOCKS):
            tokens = self._block(f"blocks.{index}", tokens, chosen.real)
        tokens, is_real = _normed(tokens), (np.arange(CANDIDATES) < chosen.real[:, None]).ravel()
        logits[chosen.places[is_real]] += self._dense("rescore", tokens)[is_real, 0]
        logits, risks = log_softmax(logits, batch.starts), self._dense("risk", tokens)[:, 0]

        shares = (np.exp(logits[chosen.places]) * is_real).reshape(count, CANDIDATES)
        pooled = np.einsum("ij,ijk->ik", shares, tokens.reshape(count, CANDIDATES, WIDTH))
        at_risk = (shares * sigmoid(risks).reshape(count, CANDIDATES)).sum(1)
        doubts = np.log(
            np.stack([at_risk, 1 - shares.sum(1), 1 - shares.max(1), (shares * shares).sum(1)], 1) + np.float32(0.01)
        )
        outlook = self._dense("outlook", relu(self._dense("summary", np.concatenate([seen, pooled, doubts], 1))))
        return Output(batch, logits, outlook)
