"""Samples as the rows of weights that they use. Views are sorted, so that neighbours use the same rows, as many."""

from typing import Annotated

from kibitz.evaluation.activity import ACTIVITIES, Activity, list_activity
from kibitz.evaluation.features import FEATURES, bucket_of, feature_of, turn_of, view_of
from kibitz.evaluation.head import BUCKETS
from kibitz.native import I16, I32, U8, U16, Array, Struct, inline, kernel, lowest, popcount, without_lowest
from kibitz.rules.position import Position, king_square
from kibitz.training.nnue.samples import Sample, place_men

BATCH, ZONES = 16_384, 10
BIAS_ROW = ZONES * FEATURES
OUTPUT_ROW = BIAS_ROW + 1
ACTIVITY_ROW = OUTPUT_ROW + 2 * BUCKETS
"""Up to here, the rows are those of `kibitz.evaluation.nnue`."""
ROWS = ACTIVITY_ROW + ACTIVITIES
_KINDS = ZONES * 33


class View(Struct):
    rows: Annotated[Array[U16], 34]  # 32 would be aligned to a cache line, and leave most of the next one empty
    sample: I32
    output_row: U16
    men: U8
    turn: U8


class Batch(Struct):
    count: int  # of views, two for each sample
    views: Array[View]
    unsorted: Array[View]
    places: Array[I32]  # of the unsorted views among the sorted
    activities: Array[Activity]  # by sample
    slopes: Array[I16]  # by view and group
    zone_map: Annotated[Array[U8], 64]
    uses: Annotated[Array[I32], ROWS]  # of each row since its last step


class _Places(Struct):
    next: Annotated[Array[int], _KINDS + 1]


@inline
def _kind(view: View) -> int:
    return view.rows[0] // FEATURES * 33 + view.men


@inline
def _describe_view(batch: Batch, position: Position, index: int, other: int) -> None:
    colour, rest = position.side ^ other, position.colours[0] | position.colours[1]
    view, turned = batch.unsorted[2 * index + other], view_of(king_square(position, colour), colour, batch.zone_map)
    view.sample, view.men, view.turn = index, popcount(rest), turn_of(turned)
    view.output_row = OUTPUT_ROW + 2 * bucket_of(view.men, BUCKETS) + other
    batch.uses[view.output_row] += 1
    for man in range(view.men):
        row = feature_of(position.board[lowest(rest)], lowest(rest), turned)
        view.rows[man], rest = row, without_lowest(rest)
        batch.uses[row] += 1
    activity = batch.activities[index]
    for feature in range(activity.count):
        batch.uses[ACTIVITY_ROW + (activity.features[feature] ^ view.turn)] += 1


@kernel
def describe(batch: Batch, samples: Array[Sample], count: int) -> None:
    position, places = Position(), _Places().next
    for kind in range(_KINDS + 1):
        places[kind] = 0
    for index in range(count):
        place_men(samples[index], position)
        list_activity(position, batch.activities[index])
        for other in range(2):
            _describe_view(batch, position, index, other)
            places[_kind(batch.unsorted[2 * index + other]) + 1] += 1
    for kind in range(_KINDS):
        places[kind + 1] += places[kind]
    batch.count = 2 * count
    for index in range(batch.count):
        kind = _kind(batch.unsorted[index])
        batch.views[places[kind]] = batch.unsorted[index]
        batch.places[index] = places[kind]
        places[kind] += 1
