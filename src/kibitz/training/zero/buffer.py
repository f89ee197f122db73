"""The newest games of self-play, in memory and on disk."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.formats.weights import load_weights, save_weights
from kibitz.models.learners.encoding import encode_positions, mirrored
from kibitz.models.planes import Planes, recents_of
from kibitz.rules.conversion import position_of
from kibitz.rules.recent import Question
from kibitz.training.zero.recipe import Recipe

KIND, VERSION = "zero games", 1
TAUGHT_MOVES = 32
PLY = np.dtype(
    [("number", "u2"), ("move", "u2"), ("value", "f2"), ("moves", "u2", TAUGHT_MOVES), ("shares", "f2", TAUGHT_MOVES)]
)
"""The move played at one ply of a game, the value to learn there, and the search's policy over its best moves."""


@dataclass(frozen=True)
class Lesson:
    planes: Planes
    policy: NDArray[np.float32]
    """In the order of the legal moves."""
    values: NDArray[np.float32]


class Buffer:
    """A ring of plies, each known by how many came before it. Each `save` adds a file, named by where it begins."""

    def __init__(self, recipe: Recipe, folder: Path, least: int) -> None:
        """However few the games, the window holds the `least` plies."""
        self._least = least
        self._recipe, self._folder, self._start = recipe, folder, position_of(chess.Board()).memory
        self._ring = np.zeros(recipe.window + recipe.longest, PLY)  # with room for the oldest ply's past
        self.total = self._saved = 0

    def add(self, plies: NDArray[Any]) -> None:
        self._ring[np.arange(self.total, self.total + len(plies)) % len(self._ring)] = plies
        self.total += len(plies)

    def plies(self, numbers: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self._ring[numbers % len(self._ring)])

    def lesson(self, count: int, dice: np.random.Generator) -> Lesson:
        recipe = self._recipe
        window = min(max(int(recipe.recent_share * self.total), self._least), recipe.window, self.total)
        chosen = dice.integers(self.total - window, self.total, count)
        plies, questions = self.plies(chosen), np.zeros(count, Question.dtype)
        questions["first"], questions["plies"] = recipe.longest * np.arange(count), plies["number"]
        pasts = (chosen - plies["number"])[:, None] + np.arange(recipe.longest)
        recents = recents_of(questions, self._start, self._ring["move"][pasts.ravel() % len(self._ring)])
        planes, legal = encode_positions(recents), recents["moves"][:, : recents["count"].max()]
        policy = np.einsum(
            "pmt,pt->pm", legal[..., None] == plies["moves"][:, None], plies["shares"].astype(np.float32)
        )
        if recipe.mirrors:
            planes = mirrored(planes, dice.random(count) < 0.5)
        return Lesson(planes, policy / policy.sum(1, keepdims=True), plies["value"].astype(np.float32))

    def _files(self) -> dict[int, Path]:
        return dict(sorted((int(path.stem), path) for path in self._folder.glob("[0-9]" * 12 + ".safetensors")))

    def save(self) -> None:
        first = max(self._saved, self.total - len(self._ring))
        if first < self.total:
            plies = self.plies(np.arange(first, self.total))
            columns = {name: np.ascontiguousarray(plies[name]) for name in PLY.names or ()}
            save_weights(self._folder / f"{first:012}.safetensors", KIND, VERSION, columns)
        self._saved = self.total

    def prune(self) -> None:
        """Once a checkpoint names the present total, delete the files that have left the ring."""
        for path in [path for first, path in self._files().items() if first <= self.total - len(self._ring)][:-1]:
            path.unlink()

    def restore(self, total: int) -> None:
        """Go back to a checkpoint's total. Raises FormatError."""
        needed = max(total - len(self._ring), 0)
        for first, path in self._files().items():
            if first >= total:  # written just before a kill
                path.unlink()
            elif first <= max(needed, self.total):
                columns, _ = load_weights(path, KIND, VERSION)
                plies = np.zeros(len(columns["move"]), PLY)
                for name, column in columns.items():
                    plies[name] = column
                self.total = first
                self.add(plies)
        if self.total != total:
            raise FormatError(f"{self._folder} lacks games that its checkpoint needs")
        self._saved = total
