"""Lichess's measure of an advantage between people."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

SLOPE, CEILING = 0.00368208, 1000


def win_percent(centipawns: ArrayLike) -> NDArray[Any]:
    return np.asarray(100 / (1 + np.exp(-SLOPE * np.clip(centipawns, -CEILING, CEILING))))
