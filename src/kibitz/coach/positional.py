"""Reasons for mistakes that lose little or no material."""

from kibitz.coach.inquiry import Inquiry
from kibitz.coach.reason import Reason


def positional_reasons(case: Inquiry, material: list[Reason]) -> list[Reason]:
    return material
