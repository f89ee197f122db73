"""Shuffling a stream of samples. A game gives hundreds, which a net learns by heart unless they come far apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.native import Array, as_array, kernel
from kibitz.native.dice import Dice, roll
from kibitz.training.nnue.samples import Sample


@kernel
def _mix_in(samples: Array[Sample], count: int, new: Array[Sample], added: int, dice: Dice) -> None:
    """Fisher and Yates's shuffle, inside out."""
    for index in range(added):
        place = roll(dice, count + index + 1)
        samples[count + index] = samples[place]
        samples[place] = new[index]


class Pool:
    """Always in random order. Samples that find it full wait their turn."""

    def __init__(self, size: int, seed: int) -> None:
        self._samples, self._waiting, self._dice = np.zeros(size, Sample.dtype), b"", Dice()
        self.count, self._dice.state = 0, seed

    def add(self, data: bytes) -> None:
        data = self._waiting + data
        new = np.frombuffer(bytearray(data), Sample.dtype)[: len(self._samples) - self.count]
        _mix_in(as_array(self._samples), self.count, as_array(new), len(new), self._dice)
        self.count, self._waiting = self.count + len(new), data[new.nbytes :]

    def take(self, count: int) -> NDArray[Any]:
        """Up to `count`, which last until the next are added."""
        end, self.count = self.count, max(self.count - count, 0)
        return self._samples[self.count : end]
