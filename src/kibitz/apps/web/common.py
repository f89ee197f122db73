"""What the routes share: the workshop, the base of their models, and the limits on what a request may hold."""

from collections.abc import Iterable
from typing import Annotated, Literal
from urllib.parse import quote

import chess
from fastapi import Depends, Path, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import HTTPConnection

from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.services.positions import MOST_PLIES, board_after
from kibitz.services.workshop import Workshop

Text = Annotated[str, Field(max_length=500)]
Words = Annotated[str, Query(max_length=500)]
Number = Annotated[int, Path(ge=1, lt=2**62)]
"""A row's id, in a path."""
Rating = Annotated[int, Field(ge=WEAKEST, le=STRONGEST)]
Colour = Literal["white", "black"]


def _workshop(connection: HTTPConnection) -> Workshop:
    found: Workshop = connection.app.state.workshop
    return found


Shop = Annotated[Workshop, Depends(_workshop)]


class Model(BaseModel):
    """A request's body, or a response that no service's dataclass fits."""

    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True, allow_inf_nan=False
    )


class Position(Model):
    """A start, and moves from it in UCI."""

    fen: Text = "start"
    chess960: bool = False
    moves: list[Text] = Field(default=[], max_length=MOST_PLIES)

    def board(self) -> chess.Board:
        return board_after(self.fen, self.moves, chess960=self.chess960)


def download(name: str, pieces: Iterable[str], media_type: str = "application/x-chess-pgn") -> StreamingResponse:
    """A file for the browser to save. `name` may hold a user's text."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return StreamingResponse(pieces, media_type=media_type, headers={"Content-Disposition": disposition})
