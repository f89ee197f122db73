"""One person's habits, as changes to the model's logits.

Habits are kept by situation, from the exact position down to a piece and a square. In each, a move's feature is how
much more often the person has played it than the model expected. A linear layer adds their taste in kinds of move,
and a vector for the model's last layer their style. That vector means nothing to other weights, which leave it out.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.formats.time_control import POOLS
from kibitz.formats.weights import load_weights, save_weights
from kibitz.models.activations import Floats
from kibitz.models.human.batch import Batch
from kibitz.models.human.layers import WIDTH
from kibitz.models.human.move_features import MOVE_NUMBERS
from kibitz.models.human.network import Output, log_softmax
from kibitz.models.human.writing import UNIT
from kibitz.rules.pieces import PAWN

KIND, VERSION = "profile", 2
"""Version 1 had no style."""
SLOT_BITS = 24
PRIORS = np.array([0.1, 0.3, 0.5, 0.5, 1, 1, 3, 3], np.float32)
"""For each situation, how many sightings the model's own opinion counts for."""
SITUATIONS = len(PRIORS)
_MIX = np.uint64(0x9E37_79B9_7F4A_7C15)


def slots_of(batch: Batch) -> NDArray[np.uint32]:
    """[move, situation]"""
    positions = batch.positions
    own = np.take_along_axis(positions["colours"], positions["side"][:, None].astype(np.intp), 1)[:, 0]
    pawns, stage = positions["kinds"][:, PAWN], np.bitwise_count(positions["colours"]).sum(1) // 6
    their_move, own_move = batch.rows[:, 0], batch.rows[:, 3]
    situations = np.stack(
        [
            each.astype(np.uint64)
            for each in (positions["key"], own, pawns, pawns & own, own_move, their_move, stage, stage)
        ],
        1,
    )
    moves = np.repeat((batch.move_rows[:, :1].astype(np.uint64) << 16) | batch.moves[:, None], SITUATIONS, 1)
    moves[:, -1] >>= 16  # the piece and its square, from wherever it comes
    mixed = ((situations ^ situations >> 32) * _MIX + np.arange(SITUATIONS, dtype=np.uint64))[batch.owners]
    mixed = ((mixed ^ mixed >> 29) + moves * _MIX) * _MIX
    return np.asarray((mixed ^ mixed >> 31) * _MIX >> 64 - SLOT_BITS, np.uint32)


def surprises(played: NDArray[Any], expected: NDArray[Any]) -> Floats:
    return np.asarray(np.log((played + PRIORS) / (expected + PRIORS)), np.float32)


@dataclass(frozen=True)
class Profile:
    name: str
    rating: int
    pool: str
    games: int
    slots: NDArray[np.uint32]
    """In order."""
    counts: NDArray[np.float16]
    """For each slot: played, and expected."""
    habit_weights: Floats
    """For each situation, and then for the model's own logit."""
    taste: Floats
    style: Floats
    model: int
    """The identity of the weights that `style` is for."""

    def adjust(self, output: Output, model: int) -> Floats:
        """The log-probabilities of `output`'s moves for this person."""
        slots = slots_of(output.batch)
        places = np.searchsorted(self.slots, slots).clip(max=len(self.slots) - 1)
        counts = self.counts[places].astype(np.float32) * (self.slots[places] == slots)[..., None]
        features = np.column_stack([surprises(counts[..., 0], counts[..., 1]), output.logits])
        changes = features @ self.habit_weights + output.batch.move_numbers @ (self.taste / UNIT)
        if model == self.model:
            changes[output.chosen.places] += output.tokens @ self.style
        return log_softmax(output.logits + changes, output.batch.starts)

    def save(self, path: Path) -> None:
        tensors = {name: getattr(self, name) for name in ("slots", "counts", "habit_weights", "taste", "style")}
        save_weights(
            path,
            KIND,
            VERSION,
            tensors,
            {name: str(getattr(self, name)) for name in ("name", "rating", "pool", "games", "model")},
        )


def load_profile(path: Path) -> Profile:
    """Raises FormatError."""
    tensors, notes = load_weights(path, KIND, VERSION)
    try:
        rating, games, model = int(notes["rating"]), int(notes["games"]), int(notes.get("model", 0))
        tensors.setdefault("style", np.zeros(WIDTH, np.float32))
        profile = Profile(notes["name"], rating, notes["pool"], games, model=model, **tensors)
        shapes = profile.counts.shape, profile.habit_weights.shape, profile.taste.shape, profile.style.shape
        if (
            shapes != ((len(profile.slots), 2), (SITUATIONS + 1,), (MOVE_NUMBERS,), (WIDTH,))
            or profile.pool not in POOLS
        ):
            raise ValueError
        if not len(profile.slots) or not all(np.isfinite(each).all() for each in tensors.values()):
            raise ValueError
        if profile.slots.ndim != 1 or (profile.counts < 0).any() or (np.diff(profile.slots.astype(np.int64)) < 0).any():
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise FormatError(f"{path} is damaged: it does not hold a whole profile") from None
    return profile
