"""A run of Flounder's training, all of which is kept in its file of weights."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import chess
import numpy as np

from kibitz.arena.entrants import Pace, enter
from kibitz.arena.plots import drawing
from kibitz.errors import FormatError
from kibitz.evaluation import slots
from kibitz.formats.weights import load_weights, save_weights
from kibitz.models.activations import Floats
from kibitz.players.registry import make_player
from kibitz.training.flounder.playing import GAMES_A_BATCH, Method, Opponent, Pupil

_POINTS = 12
"""On the curve."""


def recipe_in(path: Path) -> dict[str, Any]:
    """That of the run whose file this is, or nothing."""
    with suppress(FormatError, KeyError, ValueError, TypeError):
        return {"preset": "poster", **json.loads(load_weights(path, slots.KIND, slots.VERSION)[1]["recipe"])}
    return {}


@dataclass
class Run:
    recipe: dict[str, Any]
    net: Floats
    pretrained: Floats
    batches: int = 0
    curve: list[tuple[float, float]] = field(default_factory=list)
    """The latest batches' mean lengths and scores."""
    opponents: list[tuple[int, str]] = field(default_factory=list)
    """Each with the number of batches before it, since a resumed run may take another."""

    @staticmethod
    def load(path: Path) -> "Run":
        """Raises FormatError."""
        net, (tensors, notes) = slots.load_slots(path), load_weights(path, slots.KIND, slots.VERSION)
        curve = tensors.get("curve", np.zeros(0)).tolist()
        opponents = [(first, spec) for first, spec in json.loads(notes.get("opponents", "[]"))]
        return Run(recipe_in(path), net, tensors.get("pretrained", net.copy()), int(notes["batches"]), curve, opponents)

    def save(self, path: Path) -> None:
        tensors = {"net": self.net, "pretrained": self.pretrained, "curve": np.array(self.curve, np.float32)}
        notes = {
            "recipe": json.dumps(self.recipe),
            "batches": str(self.batches),
            "opponents": json.dumps(self.opponents),
        }
        save_weights(path, slots.KIND, slots.VERSION, tensors, notes)

    def _opponent(self, method: Method, stack: ExitStack) -> Opponent:
        (entrant,) = enter([method.opponent], Pace(nodes=method.nodes))
        player = stack.enter_context(make_player(entrant.spec))

        def move(board: chess.Board) -> chess.Move:
            if board.ply() <= method.random_plies + 1:
                player.new_game()
            return player.play(board, entrant.pace.limits()).move

        return move

    def play(self, method: Method) -> Iterator[tuple[float, float]]:
        """Yields as `Pupil.learn` does."""
        with ExitStack() as stack:
            pupil = Pupil(self.net, self.pretrained, method, self._opponent(method, stack))
            for figures in pupil.learn(self.batches, self.recipe["seed"]):
                if not self.opponents or self.opponents[-1][1] != method.opponent:
                    self.opponents.append((self.batches, method.opponent))
                self.batches += 1
                self.curve.append(figures)
                yield figures

    def plot(self, method: Method, path: Path) -> None:
        """Against Stockfish it never scores, so there the curve is of how long it lasts."""
        batches = np.arange(self.batches - len(self.curve), self.batches) + 1
        figures = np.array(self.curve).reshape(-1, 2) @ ([0, 100] if method.trials else [1, 0])
        parts = [each for each in np.array_split(np.arange(len(batches)), _POINTS) if len(each)]
        with drawing(path) as axes:
            errors = [1.96 * figures[each].std() / len(each) ** 0.5 for each in parts]
            games, means = ([column[each].mean() for each in parts] for column in (GAMES_A_BATCH * batches, figures))
            axes.errorbar(games, means, errors, fmt="o-", capsize=3)
            label = "Score against its pretrained self (%)" if method.trials else "Moves a game"
            axes.set(xlabel="Games of TD learning", ylabel=f"{label}, with 95% intervals")
