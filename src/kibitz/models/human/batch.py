"""Cases as the arrays that the network reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.evaluator import Evaluation
from kibitz.models.human.book import Book
from kibitz.models.human.candidates import CANDIDATE_NUMBERS, CANDIDATE_ROWS, describe_candidates, pick_candidates
from kibitz.models.human.cases import Case
from kibitz.models.human.form import FORM_NUMBERS, describe_form
from kibitz.models.human.move_features import MOVE_NUMBERS, MOVE_ROWS, describe_move
from kibitz.models.human.position_features import POSITION_NUMBERS, POSITION_ROWS, describe_position
from kibitz.models.human.scene import Scene, set_scene
from kibitz.models.human.sight import SIGHT_NUMBERS, SIGHT_ROWS, View, describe_sight, take_view
from kibitz.models.human.tactics import Lookahead
from kibitz.native import I8, I32, U16, Array, Struct, as_array, flat, kernel, shifted
from kibitz.rules.making import copy_position
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.position import Position


class _Arrays(Struct):
    positions: Array[Position]
    numbers: Array[I8]
    form: Array[I8]
    rows: Array[I32]
    starts: Array[I32]
    moves: Array[U16]
    move_numbers: Array[I8]
    move_rows: Array[I32]


@kernel
def _describe(
    look: Lookahead,
    cases: Array[Case],
    count: int,
    starts: Array[Position],
    moves: Array[U16],
    books: Array[Book],
    out: _Arrays,
) -> bool:
    """Returns whether every row came out as long as its array says."""
    scene, move, fits = Scene(), 0, True
    for index in range(count):
        case, out.starts[index] = cases[index], move
        set_scene(scene, look, case, starts[case.start], moves, books[case.book])
        copy_position(look.line[0], out.positions[index])
        numbers, rows = shifted(out.numbers, index * POSITION_NUMBERS), shifted(out.rows, index * POSITION_ROWS)
        fits &= describe_position(scene, case, numbers, rows) == POSITION_NUMBERS
        fits &= describe_form(scene, look, case, shifted(out.form, index * FORM_NUMBERS)) == FORM_NUMBERS
        for choice in range(scene.count):
            numbers, rows = shifted(out.move_numbers, move * MOVE_NUMBERS), shifted(out.move_rows, move * MOVE_ROWS)
            fits &= describe_move(scene, choice, numbers, rows) == MOVE_NUMBERS
            out.moves[move] = scene.moves[choice]
            move += 1
    out.starts[count] = move
    return fits


class _Closer(Struct):
    numbers: Array[I8]
    rows: Array[I32]
    sight: Array[I8]
    sight_rows: Array[I32]


@kernel
def _look_closer(
    look: Lookahead, positions: Array[Position], count: int, moves: Array[U16], starts: Array[I32], out: _Closer
) -> bool:
    view, fits = View(), True
    for index in range(count):
        position, first = positions[index], starts[index]
        copy_position(position, look.line[0])
        numbers, rows = shifted(out.numbers, first * CANDIDATE_NUMBERS), shifted(out.rows, first * CANDIDATE_ROWS)
        describe_candidates(look, shifted(moves, first), starts[index + 1] - first, numbers, rows)
        take_view(position, view)
        for own in range(first, starts[index + 1]):
            numbers, rows = shifted(out.sight, own * SIGHT_NUMBERS), shifted(out.sight_rows, own * SIGHT_ROWS)
            fits &= describe_sight(position, view, moves[own], numbers, rows) == SIGHT_NUMBERS
    return fits


def owners_of(starts: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each item's case, from where each case's items start."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


@dataclass(frozen=True)
class Batch:
    """Case `i` has the moves from `starts[i]` up to `starts[i + 1]`. Rows name the rows of a table, up to a -1."""

    positions: NDArray[Any]
    numbers: NDArray[np.int8]
    form: NDArray[np.int8]
    rows: NDArray[np.int32]
    starts: NDArray[np.int32]
    moves: NDArray[np.uint16]
    move_numbers: NDArray[np.int8]
    move_rows: NDArray[np.int32]

    @property
    def owners(self) -> NDArray[np.int32]:
        """Each move's case."""
        return owners_of(self.starts)

    def places(self, played: NDArray[np.uint16]) -> NDArray[np.intp]:
        """Where one legal move of each case is."""
        return np.flatnonzero(self.moves == played[self.owners])


@dataclass(frozen=True)
class Breadth:
    """The candidates are the `most` best moves, but beyond two none whose logit is over `margin` behind."""

    most: int
    margin: float


@dataclass(frozen=True)
class Candidates:
    """Case `i` has those from `starts[i]` up to `starts[i + 1]`, best first. `places` are among the batch's moves."""

    places: NDArray[np.int32]
    starts: NDArray[np.int32]
    numbers: NDArray[np.int8]
    rows: NDArray[np.int32]
    sight: NDArray[np.int8]
    sight_rows: NDArray[np.int32]


class Describer:
    """Works out features, for one thread."""

    def __init__(self, net: Evaluation, books: list[NDArray[Any]]) -> None:
        self._look, self._books = Lookahead(), np.zeros(len(books), Book.dtype)
        self._kept: list[Struct] = [net.equip(self._look.evaluator)]
        for index, entries in enumerate(books):
            self._kept.append(book := Book.at(self._books, index))
            book.open(entries)

    def batch(self, cases: NDArray[Any], starts: NDArray[Any], moves: NDArray[np.uint16]) -> Batch:
        """Every case must have a legal move."""
        count, room, out = len(cases), len(cases) * MAX_MOVES, _Arrays()
        arrays = {
            "positions": np.zeros(count, Position.dtype),
            "numbers": np.empty((count, POSITION_NUMBERS), np.int8),
            "form": np.empty((count, FORM_NUMBERS), np.int8),
            "rows": np.empty((count, POSITION_ROWS), np.int32),
            "starts": np.empty(count + 1, np.int32),
            "moves": np.empty(room, np.uint16),
            "move_numbers": np.empty((room, MOVE_NUMBERS), np.int8),
            "move_rows": np.empty((room, MOVE_ROWS), np.int32),
        }
        for name, array in arrays.items():
            setattr(out, name, flat(array))
        fits = _describe(
            self._look, as_array(cases), count, as_array(starts), as_array(moves), as_array(self._books), out
        )
        assert fits, "the features and their stated number differ"
        return Batch(
            **{
                name: array[: arrays["starts"][-1]].copy() if name.startswith("move") else array
                for name, array in arrays.items()
            }
        )

    def candidates(self, batch: Batch, scores: NDArray[np.float32], breadth: Breadth) -> Candidates:
        """Take a closer look at each case's best-scored moves."""
        count, out = len(batch.positions), _Closer()
        places, starts = np.empty(count * breadth.most, np.int32), np.empty(count + 1, np.int32)
        pick_candidates(
            flat(scores), flat(batch.starts), count, breadth.most, breadth.margin, flat(places), flat(starts)
        )
        places = places[: starts[-1]]
        arrays: dict[str, NDArray[Any]] = {
            "numbers": np.zeros((len(places), CANDIDATE_NUMBERS), np.int8),
            "rows": np.empty((len(places), CANDIDATE_ROWS), np.int32),
            "sight": np.empty((len(places), SIGHT_NUMBERS), np.int8),
            "sight_rows": np.empty((len(places), SIGHT_ROWS), np.int32),
        }
        for name, array in arrays.items():
            setattr(out, name, flat(array))
        fits = _look_closer(self._look, flat(batch.positions), count, flat(batch.moves[places]), flat(starts), out)
        assert fits, "the features and their stated number differ"
        return Candidates(places, starts, **arrays)
