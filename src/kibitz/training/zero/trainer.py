"""A run: workers play with the newest net while this process learns from their games."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from kibitz.errors import FormatError
from kibitz.formats.weights import Tensors, load_weights, save_weights
from kibitz.models.learners.parts import VERSION
from kibitz.models.learners.zero import KIND
from kibitz.parallel import Workers
from kibitz.training.checkpoint import Checkpoint
from kibitz.training.layers import legal_places, weights_of
from kibitz.training.optimisers import Momentum, Optimiser, annealed, autocast
from kibitz.training.zero.buffer import Buffer
from kibitz.training.zero.history import History, Snapshot
from kibitz.training.zero.module import Module, best_device
from kibitz.training.zero.recipe import Recipe
from kibitz.training.zero.selfplay import Task, perform

CHECKPOINT, NET = "checkpoint.safetensors", "zero.safetensors"
CHECKPOINT_SECONDS = 60
_LARGEST_PART = 512
"""Of a batch, at one time."""
_NARROW = 64
"""Up to this width, our kernels in float32 beat PyTorch's in bfloat16."""
_LEAST_BATCHES = 40
"""In the window, however few the games."""
_HEAD_START = 300
"""Batches of positions that a run from a net plays before it learns. Fewer games would be learnt by heart."""
_AVERAGED_STEPS = 200
_ADJUSTABLE = "steps", "resignation", "wandering"
"""The settings that may change when a run is resumed."""
_DROPS = 1 / 7, 3 / 7, 5 / 7
"""When the paper's rate falls to a tenth."""


def files_of_run(folder: Path) -> list[Path]:
    """Those in `folder` that a run writes."""
    numbered = f"snapshots/{'[0-9]' * 6}*.safetensors", f"games/{'[0-9]' * 12}.safetensors"
    patterns = CHECKPOINT, NET, "loss.png", "elo.png", "openings.png", *numbered
    return [path for pattern in patterns for path in folder.glob(pattern)]


def shape_of(net: Path) -> dict[str, Any]:
    """The settings of a recipe that a net fixes. Raises FormatError."""
    tensors, _ = load_weights(net, KIND, VERSION)
    if "stem.squares" not in tensors:
        raise FormatError(f"{net} is damaged: its tensors do not make a net")
    blocks = len({name.split(".")[1] for name in tensors if name.startswith("tower.")})
    return {"blocks": blocks, "width": len(tensors["stem.squares"]), "sees_far": "stem.far.weight" in tensors}


class Trainer:
    """One run, which goes on from what `folder` holds. Raises FormatError.

    A new run begins with random weights, or with the net `start`, which may have fewer blocks.
    """

    def __init__(self, recipe: Recipe, folder: Path, start: Path | None = None) -> None:
        torch.manual_seed(recipe.seed)
        torch.set_flush_denormal(True)
        self.recipe, self._folder, self.device = recipe, folder, best_device()
        self.module = Module(recipe, self.device)
        self.optimiser = (Optimiser if recipe.optimiser == "muon" else Momentum)(self.module, recipe.rate, recipe.decay)
        identity = {key: value for key, value in asdict(recipe).items() if key not in _ADJUSTABLE}
        self._origin = {"start": self._start_from(start)} if start else {}
        self._checkpoint = Checkpoint(folder / CHECKPOINT, KIND, identity | self._origin, self.module, self.optimiser)
        progress = self._checkpoint.resume() or {}
        progress["snapshots"] = [Snapshot(**each) for each in progress.get("snapshots", ())]
        self.history = History(**progress)
        self._head_start = _HEAD_START * recipe.batch if start else 0
        self.buffer = Buffer(recipe, folder / "games", max(_LEAST_BATCHES * recipe.batch, self._head_start))
        self.buffer.restore(self.history.positions)
        self.weights = self._saved_average() or weights_of(self.module)
        """Those that play: an average over the last steps, which is stronger than any one of them."""
        self._being_rated: dict[int, Snapshot] = {}
        if not self.history.snapshots:
            self._take_snapshot()
            self.save()  # from now on the folder is known as this run's

    def _start_from(self, net: Path) -> dict[str, Any]:
        """Returns the net's own record, so that the recipe of the new one is whole."""
        tensors, notes = load_weights(net, KIND, VERSION)
        state = {name: torch.tensor(each) for name, each in tensors.items()}
        for number in range(shape_of(net)["blocks"], self.recipe.blocks):
            state |= self.module.tower[number].state_dict(prefix=f"tower.{number}.")
            state[f"tower.{number}.second.norm.weight"].zero_()  # so that a new block changes nothing yet
        try:
            self.module.load_state_dict(state)
            # Decoded, since text within text would double its escapes with each run of a chain.
            record = {key: json.loads(notes[key]) for key in ("recipe", "step", "games", "start") if key in notes}
        except (RuntimeError, ValueError):
            raise FormatError(f"{net} is damaged: its tensors do not make a net") from None
        return record | {
            "digest": hashlib.sha256(b"".join(each.tobytes() for each in tensors.values())).hexdigest()[:12]
        }

    def _saved_average(self) -> Tensors | None:
        """The checkpoint has only the last step's weights."""
        with suppress(FormatError):
            tensors, notes = load_weights(self._folder / NET, KIND, VERSION)
            if self.history.step and notes.get("step") == str(self.history.step):
                return tensors
        return None

    def _export(self, path: Path) -> None:
        notes = {"recipe": asdict(self.recipe), "step": self.history.step, "games": self.history.games, **self._origin}
        save_weights(path, KIND, VERSION, self.weights, {key: json.dumps(each) for key, each in notes.items()})

    def _path_of(self, snapshot: Snapshot) -> Path:
        return self._folder / "snapshots" / f"{snapshot.step:06}.safetensors"

    def _weights_of(self, snapshot: Snapshot) -> Tensors:
        return load_weights(self._path_of(snapshot), KIND, VERSION)[0]

    def _take_snapshot(self) -> None:
        history = self.history
        history.snapshots.append(Snapshot(history.step, history.seconds, history.openings))
        history.openings = {}
        self._export(self._path_of(history.snapshots[-1]))

    def save(self) -> None:
        self.buffer.save()
        self._checkpoint.save(asdict(self.history))
        self.buffer.prune()
        self._export(self._folder / NET)

    def _rate_share(self) -> float:
        done = (self.history.step + 1) / (self.recipe.steps + 1)
        if self.recipe.optimiser == "muon":
            return annealed(done, min(0.1, (500 if self._origin else 50) / self.recipe.steps), 0.5)
        return float(0.1 ** sum(done > each for each in _DROPS))

    def _step(self) -> list[float]:
        """Returns the losses of the policy and of the value."""
        recipe, losses = self.recipe, np.zeros(2)
        dice, parts = np.random.default_rng([recipe.seed, self.history.step]), -(-recipe.batch // _LARGEST_PART)
        for _ in range(parts):
            lesson = self.buffer.lesson(recipe.batch // parts, dice)
            with autocast() if recipe.width > _NARROW else nullcontext():
                logits, values = self.module(lesson.planes, legal_places(lesson.planes))
            policy, targets = (torch.from_numpy(each).to(self.device) for each in (lesson.policy, lesson.values))
            both = torch.stack([-(policy * logits.log_softmax(1)).sum(1).mean(), (values - targets).square().mean()])
            torch.autograd.backward((both[0] + recipe.value_weight * both[1]) / parts)
            losses += both.detach().cpu().numpy() / parts
        self.optimiser.step(self._rate_share())
        self.history.step += 1
        span = min(1 + self.history.step // 10, _AVERAGED_STEPS) if recipe.optimiser == "muon" else 1
        self.weights = {
            name: self.weights[name] + (each - self.weights[name]) / span
            for name, each in weights_of(self.module).items()
        }
        return list(losses.tolist())

    def _learn(self) -> None:
        """Take the steps that the games so far allow."""
        recipe, history, losses = self.recipe, self.history, []
        while history.step < min(
            recipe.steps, int(recipe.reuse * (self.buffer.total - self._head_start) / recipe.batch)
        ):
            losses.append(self._step())
            last = history.snapshots[-1].step
            if history.step in (
                recipe.steps,
                last + min(max(last, recipe.snapshot_steps // 16, 1), recipe.snapshot_steps),
            ):
                self._take_snapshot()
        if losses:
            history.losses.append([history.step, *np.mean(losses, 0).round(4).tolist()])

    def _tasks(self) -> Iterator[Task]:
        """Ratings that are due come before self-play."""
        history, uses_gpu = self.history, self.device.type != "cpu"
        while True:
            pairs = zip(history.snapshots, history.snapshots[1:], strict=False)
            due = next(
                ((old, new) for old, new in pairs if not new.score and new not in self._being_rated.values()), None
            )
            history.tasks += 1
            if due:
                self._being_rated[history.tasks] = due[1]
                yield Task(self.recipe, history.tasks, self._weights_of(due[1]), self._weights_of(due[0]), uses_gpu)
            elif history.step < self.recipe.steps:
                yield Task(self.recipe, history.tasks, self.weights, None, uses_gpu)
            else:
                return

    def train(self, workers: Workers) -> Iterator[Snapshot | None]:
        """Yields after each task, with the snapshot if it rated one."""
        history, saved = self.history, time.monotonic()
        began = saved - history.seconds
        for task, result in workers.run(perform, self._tasks()):
            history.seconds = time.monotonic() - began
            if rated := self._being_rated.pop(task.number, None):
                rated.score = result
                history.plot(self._folder)
            else:
                for game in result:
                    self.buffer.add(game)
                    history.add_game(game)
                self._learn()
            if rated or time.monotonic() - saved > CHECKPOINT_SECONDS:
                self.save()
                saved = time.monotonic()
            yield rated
        self.save()
