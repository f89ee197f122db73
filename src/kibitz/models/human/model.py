"""The human model: what a player of a rating would do in a position."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation.nnue import net_of
from kibitz.formats.ratings import USUAL_RATING
from kibitz.formats.time_control import POOLS, TimeControl
from kibitz.formats.weights import SHIPPED
from kibitz.models.activations import sigmoid
from kibitz.models.human.batch import Describer
from kibitz.models.human.book import Entry
from kibitz.models.human.cases import TIMED_PLIES, Case, Corpus
from kibitz.models.human.file import read_model
from kibitz.models.human.network import BLUNDER, LOSS, TIME, TIME_SPREAD, WIN, Network, Output
from kibitz.models.human.profile import Profile
from kibitz.models.human.searching import Seeker
from kibitz.models.past import Past
from kibitz.rules.conversion import decode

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
    seconds: tuple[float | None, ...] = ()
    """Spent on the last moves, the latest first."""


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
    worth: int | None = None
    """Where it searched: the position's score for the mover, on the search's scale."""
    scores: dict[chess.Move, int] = field(default_factory=dict)
    """And those of the likeliest moves."""


def prediction_of(output: Output, index: int, chess960: bool) -> Prediction:
    own = slice(*output.batch.starts[index : index + 2])
    moves, shares, outlook = output.batch.moves[own], np.exp(output.logits[own]), output.outlook[index]
    order, odds = np.argsort(-shares, kind="stable"), np.exp(outlook[WIN : LOSS + 1])
    win, draw, loss = (odds / odds.sum()).tolist()
    prediction = Prediction(
        {
            decode(code, chess960): share
            for code, share in zip(moves[order].tolist(), shares[order].tolist(), strict=True)
        },
        (win, draw, loss),
        float(sigmoid(outlook[BLUNDER])),
        max(math.expm1(outlook[TIME]), 0.0),
        math.exp(outlook[TIME_SPREAD]),
    )
    if not (findings := output.findings):
        return prediction
    own = slice(*output.chosen.starts[index : index + 2])
    searched = zip(output.batch.moves[output.chosen.places[own]].tolist(), findings.scores[own].tolist(), strict=True)
    scores = {decode(code, chess960): int(score) for code, score in searched if not math.isnan(score)}
    return replace(prediction, worth=int(findings.worth[index]), scores=scores)


def circumstances(setting: Setting) -> tuple[object, ...]:
    """The fields of a Case from `rating` on."""
    control = setting.time_control or TimeControl(math.nan)
    clocks = (math.nan if left is None else max(left, 0) for left in (setting.clock, setting.opponent_clock))
    who = setting.rating, setting.opponent or setting.rating, POOLS.index(setting.pool)
    seconds = [math.nan if spent is None else max(spent, 0) for spent in setting.seconds] + [math.nan] * TIMED_PLIES
    return *who, 0, control.base, control.increment, *clocks, seconds[:TIMED_PLIES]


class HumanModel:
    """The weights in a file, or the shipped ones. One thread uses it at a time. Raises FormatError."""

    def __init__(self, path: Path | None = None) -> None:
        path = path or SHIPPED / "human.safetensors"
        contents = read_model(path)
        self.dial = contents.dial or read_model(SHIPPED / "human.safetensors").dial
        """Weights that were never calibrated borrow that of the shipped ones."""
        self._past = Past()
        try:
            self._describer = Describer(net_of(contents.net, path), [contents.book.view(Entry.dtype)])
            self._network = Network(contents.network)
            self.identity = zlib.crc32(contents.network["token.weight"].tobytes())
            """The same for weights that differ only in their dial."""
            self.run(chess.Board(), [Setting()])
        except (KeyError, ValueError) as error:
            raise FormatError(f"{path} is damaged: {error}") from None

    @cached_property
    def seeker(self) -> Seeker:
        return Seeker()

    def run_lines(
        self, cases: NDArray[Any], starts: NDArray[Any], moves: NDArray[np.uint16], *, searches: bool = False
    ) -> Output:
        """One batch, of cases that point into these positions and moves."""
        batch = self._describer.batch(cases, starts, moves)
        return self._network.run(self._describer, batch, self.seeker if searches else None)

    def run_cases(self, cases: NDArray[Any], corpus: Corpus, *, searches: bool = False) -> Iterator[Output]:
        """In batches, in order."""
        for start in range(0, len(cases), BATCH):
            yield self.run_lines(cases[start : start + BATCH], corpus.starts, corpus.moves, searches=searches)

    def run(self, board: chess.Board, settings: list[Setting], *, searches: bool = False) -> Output:
        """One case for each setting, on a board that has passed `validate` and has a legal move."""
        self._past.follow(board)
        plies, cases = len(self._past.codes), np.zeros(len(settings), Case.dtype)
        for index, each in enumerate(settings):
            cases[index] = 0, 0, plies, plies, min(board.ply(), 999), *circumstances(each)
        return self.run_lines(cases, self._past.starts, np.array(self._past.codes, np.uint16), searches=searches)

    def predict(
        self, board: chess.Board, settings: list[Setting], profile: Profile | None = None, *, searches: bool = False
    ) -> list[Prediction]:
        """If it `searches`, the engine looks into the candidates: a little truer, and three times as slow."""
        output = self.run(board, settings, searches=searches)
        output = replace(output, logits=profile.adjust(output, self.identity)) if profile else output
        return [prediction_of(output, index, board.chess960) for index in range(len(settings))]

    def predict_many(self, boards: Sequence[chess.Board], setting: Setting) -> Iterator[Prediction]:
        """Several times faster than one by one, most of all where neighbours share their first moves."""
        for first in range(0, len(boards), BATCH):
            some, starts, codes = boards[first : first + BATCH], [], list[int]()
            cases = np.zeros(len(some), Case.dtype)
            for index, board in enumerate(some):
                self._past.follow(board)
                plies = len(self._past.codes)
                cases[index] = index, len(codes), plies, plies, min(board.ply(), 999), *circumstances(setting)
                starts.append(self._past.starts.tobytes())
                codes += self._past.codes
            positions = np.frombuffer(bytearray().join(starts), self._past.starts.dtype)
            output = self.run_lines(cases, positions, np.array(codes, np.uint16))
            yield from (prediction_of(output, index, board.chess960) for index, board in enumerate(some))
