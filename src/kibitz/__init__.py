"""Kibitz: a chess sparring partner, coach and engine. The names in `__all__` are the whole public API."""

from kibitz.api import analyse, read_pgn, review
from kibitz.errors import FormatError, KibitzError, PlayerError, PositionError, SpecError
from kibitz.formats.fen import parse_fen
from kibitz.players.control import Control
from kibitz.players.protocol import Context, Decision, Limits, Line, Player
from kibitz.players.registry import make_player

__all__ = [
    "Context",
    "Control",
    "Decision",
    "FormatError",
    "KibitzError",
    "Limits",
    "Line",
    "Player",
    "PlayerError",
    "PositionError",
    "SpecError",
    "analyse",
    "make_player",
    "parse_fen",
    "read_pgn",
    "review",
]
