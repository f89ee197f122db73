"""The human model: what a player of a rating would do in a position."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation.nnue import net_of
from kibitz.formats.ratings import USUAL_RATING
from kibitz.formats.time_control import POOLS, TimeControl
from kibitz.formats.weights import SHIPPED, load_weights
from kibitz.models.activations import sigmoid
from kibitz.models.human.batch import Describer
from kibitz.models.human.book import Entry
from kibitz.models.human.cases import Case, Corpus
from kibitz.models.human.network import BLUNDER, LOSS, TIME, TIME_SPREAD, WIN, Network, Output
from kibitz.models.human.profile import Profile
from kibitz.models.past import Past
from kibitz.rules.conversion import decode

KIND, VERSION = "human", 1
BATCH = 256


@dataclass(frozen=True, kw_only=True)
class Setting:
    """Who is to move, against whom, with how much time."""

    rating: int = USUAL_RATING
    opponent: int | None = None
    pool: str = POOLS[0]
    time_control: TimeControl | None = None
    clock: float | None = None
    opponent_clock: float | None = None


@dataclass(frozen=True)
class Prediction:
    moves: dict[chess.Move, float]
    """The probability of every legal move, likeliest first."""
    wdl: tuple[float, float, float]
    """The mover's chances to win, draw and lose between such players."""
    blunder: float
    """The chance that the move will lose ten points of win chance."""
    seconds: float
    """The median time that it will take."""
    seconds_spread: float
    """The deviation of log(1 + seconds)."""


def network_weights(tensors: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """From a weight file's tensors, where tables are bytes with a step for each row."""
    weights = {name.removeprefix("model/"): each for name, each in tensors.items() if name.startswith("model/")}
    for name in [name for name in weights if name.endswith("_table")]:
        weights[name] = weights[name] * tensors[f"steps/{name}"].astype(np.float32)
    return weights


def prediction_of(output: Output, index: int, chess960: bool) -> Prediction:
    own = slice(*output.batch.starts[index : index + 2])
    moves, shares, outlook = output.batch.moves[own], np.exp(output.logits[own]), output.outlook[index]
    order, odds = np.argsort(-shares, kind="stable"), np.exp(outlook[WIN : LOSS + 1])
    win, draw, loss = (odds / odds.sum()).tolist()
    return Prediction(
        {
            decode(code, chess960): share
            for code, share in zip(moves[order].tolist(), shares[order].tolist(), strict=True)
        },
        (win, draw, loss),
        float(sigmoid(outlook[BLUNDER])),
        max(math.expm1(outlook[TIME]), 0.0),
        math.exp(outlook[TIME_SPREAD]),
    )


def _circumstances(setting: Setting) -> tuple[float, ...]:
    """The fields of a Case from `rating` on."""
    control = setting.time_control or TimeControl(math.nan)
    clocks = (math.nan if left is None else max(left, 0) for left in (setting.clock, setting.opponent_clock))
    who = setting.rating, setting.opponent or setting.rating, POOLS.index(setting.pool)
    return *who, 0, control.base, control.increment, *clocks


class HumanModel:
    """The weights in a file, or the shipped ones. One thread uses it at a time. Raises FormatError."""

    def __init__(self, path: Path | None = None) -> None:
        path = path or SHIPPED / "human.safetensors"
        tensors, self.notes = load_weights(path, KIND, VERSION)
        try:
            self.net = net_of({name.removeprefix("net/"): each for name, each in tensors.items()}, path)
            self._describer = Describer(self.net, [tensors["book"].view(Entry.dtype)])
            self._network, self._past = Network(network_weights(tensors)), Past()
            self.run(chess.Board(), [Setting()])
        except (KeyError, ValueError) as error:
            raise FormatError(f"{path} is damaged: {error}") from None

    def run_cases(self, cases: NDArray[Any], corpus: Corpus) -> Iterator[Output]:
        """In batches, in order."""
        for start in range(0, len(cases), BATCH):
            yield self._network.run(
                self._describer, self._describer.batch(cases[start : start + BATCH], corpus.starts, corpus.moves)
            )

    def run(self, board: chess.Board, settings: list[Setting]) -> Output:
        """One case for each setting, on a board that has passed `validate` and has a legal move."""
        self._past.follow(board)
        plies, cases = len(self._past.codes), np.zeros(len(settings), Case.dtype)
        for index, each in enumerate(settings):
            cases[index] = 0, 0, plies, plies, min(board.ply(), 999), *_circumstances(each)
        return self._network.run(
            self._describer, self._describer.batch(cases, self._past.starts, np.array(self._past.codes, np.uint16))
        )

    def predict(self, board: chess.Board, settings: list[Setting], profile: Profile | None = None) -> list[Prediction]:
        output = self.run(board, settings)
        output = replace(output, logits=profile.adjust(output)) if profile else output
        return [prediction_of(output, index, board.chess960) for index in range(len(settings))]

    def predict_many(self, boards: Sequence[chess.Board], setting: Setting) -> Iterator[Prediction]:
        """Several times faster than one by one, most of all where neighbours share their first moves."""
        for first in range(0, len(boards), BATCH):
            some, starts, codes = boards[first : first + BATCH], [], list[int]()
            cases = np.zeros(len(some), Case.dtype)
            for index, board in enumerate(some):
                self._past.follow(board)
                plies = len(self._past.codes)
                cases[index] = index, len(codes), plies, plies, min(board.ply(), 999), *_circumstances(setting)
                starts.append(self._past.starts.tobytes())
                codes += self._past.codes
            positions = np.frombuffer(bytearray().join(starts), self._past.starts.dtype)
            output = self._network.run(
                self._describer, self._describer.batch(cases, positions, np.array(codes, np.uint16))
            )
            yield from (prediction_of(output, index, board.chess960) for index, board in enumerate(some))
