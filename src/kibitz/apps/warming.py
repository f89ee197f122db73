"""Compiling ahead of use."""

from collections.abc import Iterable

import chess

from kibitz.evaluation.classical import explain
from kibitz.formats.pgn.reading import count_games
from kibitz.players.protocol import Limits
from kibitz.players.registry import PLAYERS, make_player
from kibitz.rules.perft import divide


def _warm_players(names: Iterable[str]) -> None:
    for name in names:
        with make_player(name) as player:
            player.play(chess.Board(PLAYERS[name].start or chess.STARTING_FEN), Limits(nodes=1))


def warm_app() -> None:
    """What every visit to the app needs. Other players compile when they are chosen."""
    _warm_players(("human", "engine"))
    count_games(b"1. e4 *")
    explain(chess.Board())


def warm_up() -> None:
    """All but the trainers."""
    warm_app()
    _warm_players(name for name, entry in PLAYERS.items() if not entry.needs)
    divide(chess.Board(), 1)
