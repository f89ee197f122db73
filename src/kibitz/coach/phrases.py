"""The coach's phrases."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kibitz.coach.reason import Remark

WITH_CAUSE: set[str] = set()


def phrase_for(remark: "Remark") -> str:
    return "{line}."
