"""A training run on disk: the model, the optimiser, and how far the run has come."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn

from kibitz.errors import CheckpointError, FormatError
from kibitz.formats.weights import load_weights, save_weights
from kibitz.training.optimisers import Momentum, Optimiser

VERSION = 1


@dataclass(frozen=True)
class Checkpoint:
    """The file in which one run keeps its state. `recipe` and the progress are anything that JSON can hold."""

    path: Path
    trainer: str
    """Such as `maia`."""
    recipe: Mapping[str, Any]
    """The settings that must stay the same for the run to be resumed."""
    model: nn.Module
    optimiser: Optimiser | Momentum
    has_grown: bool = False
    """Whether the model has layers that an older checkpoint lacks. They keep their first weights."""

    def save(self, progress: Mapping[str, Any]) -> None:
        """Replace the file atomically."""
        parts = {"model": self.model.state_dict(), "optimiser": self.optimiser.state()}
        tensors = {
            f"{part}:{name}": value.detach().cpu().contiguous().numpy()
            for part, state in parts.items()
            for name, value in state.items()
        }
        notes = {"recipe": json.dumps(dict(self.recipe)), "progress": json.dumps(dict(progress))}
        save_weights(self.path, f"{self.trainer} checkpoint", VERSION, tensors, notes)

    def resume(self) -> dict[str, Any] | None:
        """Restore the model and the optimiser and return the saved progress; None with no file. Raises FormatError."""
        if not self.path.exists():
            return None
        try:
            tensors, notes = load_weights(self.path, f"{self.trainer} checkpoint", VERSION)
        except FormatError as error:
            raise CheckpointError(f"{error}. Begin anew with --force") from None
        parts: dict[str, dict[str, torch.Tensor]] = {"model": {}, "optimiser": {}}
        try:
            self._check_recipe(json.loads(notes["recipe"]))
            progress = dict(json.loads(notes["progress"]))
            for key, value in tensors.items():
                part, _, name = key.partition(":")
                parts[part][name] = torch.tensor(value)
            self.model.load_state_dict(parts["model"], strict=not self.has_grown)
            self.optimiser.restore(parts["optimiser"])
        except (KeyError, RuntimeError, json.JSONDecodeError):
            raise CheckpointError(f"{self.path} does not fit this model: begin anew with --force") from None
        return progress

    def _check_recipe(self, saved: dict[str, Any]) -> None:
        wanted = json.loads(json.dumps(dict(self.recipe)))
        for key in saved | wanted:
            if saved.get(key) != wanted.get(key):
                raise CheckpointError(
                    f"{self.path} is of a run with {key} {saved.get(key)}, not {wanted.get(key)}: "
                    "repeat that run's settings, or begin anew with --force"
                )
