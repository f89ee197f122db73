"""Compiling ahead of use."""

import chess

from kibitz.evaluation.classical import explain
from kibitz.formats.pgn.reading import count_games
from kibitz.players.protocol import Limits
from kibitz.players.registry import PLAYERS, make_player
from kibitz.rules.perft import divide


def warm_up() -> None:
    """All but the trainers."""
    for name in sorted((name for name, entry in PLAYERS.items() if not entry.needs), key=lambda name: name != "human"):
        with make_player(name) as player:
            player.play(chess.Board(), Limits(nodes=1))
    count_games(b"1. e4 *")
    explain(chess.Board())
    divide(chess.Board(), 1)
