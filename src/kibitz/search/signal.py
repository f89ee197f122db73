"""What ends a compiled search from outside."""

import numpy as np

from kibitz.native import Array, as_array

UNLIMITED = 1 << 62
"""As a limit on nodes."""


def new_signal() -> Array[int]:
    """A flag that one thread sets, and that a kernel on another reads."""
    return as_array(np.zeros(1, np.int64))
