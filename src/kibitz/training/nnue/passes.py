"""The NNUE's forward and backward passes. Its inputs are so sparse that these outrun any tensor library on a CPU.

The weights are cut into strips of LANES neurons. A group of samples goes through one strip after another, so that the
rows being summed stay in the nearest caches.
"""

import math
from typing import Annotated

from kibitz.evaluation.nnue import FEATURES, ZONES, bucket_of, feature_of, view_of
from kibitz.evaluation.scores import LOGIT
from kibitz.native import F32, I32, Array, Struct, inline, kernel, lowest, shifted, without_lowest
from kibitz.native.floats import LANES, add_scaled, clip, copy, dot, keep_below_one, multiply, single
from kibitz.rules.pieces import KING, colour_of, kind_of
from kibitz.training.nnue.samples import Sample, piece_at

BUCKETS, GROUP = 4, 1024
BIAS_ROW = ZONES * FEATURES
OUTPUT_ROW = BIAS_ROW + 1
OFFSET_ROW = OUTPUT_ROW + 2 * BUCKETS
"""After the rows of `kibitz.evaluation.nnue`. In the first strip, it starts with the buckets' offsets."""
ROWS = OFFSET_ROW + 1


class _Case(Struct):
    """Rows are given by where they start in a strip. The mover's view comes first."""

    rows: Annotated[Array[Array[I32]], 2, 32]
    men: int
    bucket: int
    logit: F32
    slope: F32


class Net(Struct):
    weights: Array[F32]  # by strip, row and lane
    slopes: Array[F32]
    clipped: Array[F32]  # by strip, case, view and lane
    strips: int
    result_share: float
    cases: Annotated[Array[_Case], GROUP]


class _Registers(Struct):
    own: Annotated[Array[F32], LANES]
    other: Annotated[Array[F32], LANES]


@inline
def _describe(sample: Sample, case: _Case) -> None:
    rest, men, white, black = sample.occupied, 0, 0, 0
    while rest:
        piece = piece_at(sample, men)
        if kind_of(piece) == KING:
            white, black = (white, lowest(rest)) if colour_of(piece) else (lowest(rest), black)
        case.rows[1][men] = feature_of(piece, lowest(rest), 0)
        rest, men = without_lowest(rest), men + 1
    for other in range(2):
        colour = sample.side ^ other
        view = view_of(black if colour else white, colour, ZONES)
        for index in range(men):
            case.rows[other][index] = feature_of(0, case.rows[1][index], view) * LANES
    case.men, case.bucket = men, bucket_of(men, BUCKETS)


@inline
def _outputs(strip: Array[F32], case: _Case, other: int) -> Array[F32]:
    return shifted(strip, (OUTPUT_ROW + 2 * case.bucket + other) * LANES)


@inline
def _output(sums: Array[F32], clipped: Array[F32], weights: Array[F32]) -> F32:
    clip(sums)
    copy(clipped, sums)
    multiply(sums, sums)
    return dot(sums, weights)


@inline
def _forwards(weights: Array[F32], case: _Case, clipped: Array[F32]) -> None:
    """Add one strip's share to the logit."""
    sums = _Registers()
    copy(sums.own, shifted(weights, BIAS_ROW * LANES))
    copy(sums.other, sums.own)
    for index in range(case.men):
        add_scaled(sums.own, shifted(weights, case.rows[0][index]), single(1))
        add_scaled(sums.other, shifted(weights, case.rows[1][index]), single(1))
    case.logit += _output(sums.own, clipped, _outputs(weights, case, 0))
    case.logit += _output(sums.other, shifted(clipped, LANES), _outputs(weights, case, 1))


@inline
def _output_backwards(
    of_sums: Array[F32], clipped: Array[F32], weights: Array[F32], slopes: Array[F32], slope: F32
) -> None:
    """Add to the output weights' slopes, and give half those of the sums, for a slope of 1."""
    copy(of_sums, clipped)
    multiply(of_sums, of_sums)
    add_scaled(slopes, of_sums, slope)
    copy(of_sums, clipped)
    keep_below_one(of_sums)
    multiply(of_sums, weights)


@inline
def _backwards(weights: Array[F32], slopes: Array[F32], case: _Case, clipped: Array[F32]) -> None:
    found, twice = _Registers(), case.slope + case.slope
    _output_backwards(found.own, clipped, _outputs(weights, case, 0), _outputs(slopes, case, 0), case.slope)
    _output_backwards(
        found.other, shifted(clipped, LANES), _outputs(weights, case, 1), _outputs(slopes, case, 1), case.slope
    )
    add_scaled(shifted(slopes, BIAS_ROW * LANES), found.own, twice)
    add_scaled(shifted(slopes, BIAS_ROW * LANES), found.other, twice)
    for index in range(case.men):
        add_scaled(shifted(slopes, case.rows[0][index]), found.own, twice)
        add_scaled(shifted(slopes, case.rows[1][index]), found.other, twice)


@inline
def _clipped(net: Net, strip: int, index: int) -> Array[F32]:
    return shifted(net.clipped, (strip * GROUP + index) * 2 * LANES)


@inline
def _error(net: Net, sample: Sample, case: _Case) -> float:
    """Also notes the slope of half its square."""
    expected, searched = 1 / (1 + math.exp(-case.logit)), 1 / (1 + math.exp(-sample.score / LOGIT))
    error = expected - searched - net.result_share * (sample.result / 2 - searched)
    case.slope = single(error * expected * (1 - expected))
    return error


@kernel
def _run_group(net: Net, samples: Array[Sample], count: int, scores: Array[F32], learns: bool) -> float:
    cases, loss = net.cases, 0.0
    for index in range(count):
        _describe(samples[index], cases[index])
        cases[index].logit = net.weights[OFFSET_ROW * LANES + cases[index].bucket]
    for strip in range(net.strips):
        weights = shifted(net.weights, strip * ROWS * LANES)
        for index in range(count):
            _forwards(weights, cases[index], _clipped(net, strip, index))
    for index in range(count):
        scores[index] = cases[index].logit * LOGIT
        loss += _error(net, samples[index], cases[index]) ** 2
    if learns:
        for index in range(count):
            net.slopes[OFFSET_ROW * LANES + cases[index].bucket] += cases[index].slope
        for strip in range(net.strips):
            weights, slopes = shifted(net.weights, strip * ROWS * LANES), shifted(net.slopes, strip * ROWS * LANES)
            for index in range(count):
                _backwards(weights, slopes, cases[index], _clipped(net, strip, index))
    return loss


@kernel
def run(net: Net, samples: Array[Sample], count: int, scores: Array[F32], learns: bool) -> float:
    """Score each sample, add to the slopes if the net `learns`, and return the summed squared error."""
    loss = 0.0
    for start in range(0, count, GROUP):
        loss += _run_group(net, shifted(samples, start), min(count - start, GROUP), shifted(scores, start), learns)
    return loss
