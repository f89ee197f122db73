"""What an experiment returns, and how it reports progress."""

from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[float, str], object]
"""Told the share that is done of the present part, and that part's name."""


def unshown(_done: float, _status: str) -> None:
    """The progress of an experiment that nobody watches."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[object]]
