"""The files that pass between a coach and a pupil: a sheet to print, and the results."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

import chess
import chess.svg
import jinja2
from pydantic import Field, TypeAdapter, ValidationError

from kibitz.errors import FormatError
from kibitz.formats.puzzles import Puzzle

_LIGHT_SQUARES = {"square light": "#ffffff", "square dark": "#cfcfcf", "margin": "#ffffff", "coord": "#444444"}
_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True)
class Tried:
    fen: str
    time: Annotated[float, Field(gt=0, lt=_YEAR_3000)]
    """Seconds since 1970."""
    solved: bool
    move: Annotated[str, Field(max_length=5)] | None
    hints: Annotated[int, Field(ge=0, le=9)] = 0


@dataclass(frozen=True)
class Results:
    set: str
    pupil: str
    attempts: list[Tried]
    format: Literal["kibitz results 1"] = "kibitz results 1"


def results_text(results: Results) -> str:
    return json.dumps(asdict(results), indent=1) + "\n"


def read_results(text: str, name: str) -> Results:
    """Raises FormatError."""
    try:
        return TypeAdapter(Results).validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(map(str, fault["loc"]))
        raise FormatError(
            f"{name} is not a file of results from Kibitz: {place} {fault['msg']}".replace(":  ", ": ")
        ) from None


def sheet(name: str, puzzles: Sequence[Puzzle]) -> str:
    """One page of HTML that needs nothing else. The answers begin on a new sheet of paper."""
    template = Path(__file__).with_name("sheet.html").read_text(encoding="utf-8")
    tasks = [
        {
            "diagram": chess.svg.board(
                each.board.copy(stack=False), orientation=each.board.turn, colors=_LIGHT_SQUARES
            ),
            "side": chess.COLOR_NAMES[each.board.turn].title(),
            "note": each.note,
            "answer": each.board.variation_san(each.line),
        }
        for each in puzzles
    ]
    return jinja2.Environment(autoescape=True).from_string(template).render(name=name, tasks=tasks)
