"""Compiling ahead of use."""

import gc
from collections.abc import Callable, Iterator
from functools import partial

import chess
import numpy as np

from kibitz.evaluation.classical import explain
from kibitz.evaluation.nnue import load_net
from kibitz.evaluation.syzygy.probing import Shelf
from kibitz.formats.openings import placement_keys
from kibitz.formats.pgn.reading import count_games
from kibitz.library.replaying import find_in, usual_start
from kibitz.parallel import Workers, cores
from kibitz.players.protocol import Limits
from kibitz.players.registry import PLAYERS, make_player
from kibitz.rules.perft import divide
from kibitz.search.parameters import Parameters
from kibitz.search.team import Team


def _warm_player(name: str) -> None:
    with make_player(name) as player:
        player.play(chess.Board(PLAYERS[name].start or chess.STARTING_FEN), Limits(nodes=1))


def _warm_games() -> None:
    count_games(b"1. e4 *")
    placement_keys(usual_start(), np.zeros(0, np.uint16))
    find_in([], chess.Board())
    explain(chess.Board())


def _warm_tablebases() -> None:
    team = Team(load_net(), 1, 1, Parameters())
    team.consult(Shelf())
    team.close()


def warm_app() -> None:
    """What every visit to the app needs, in the order of a first one. Other players compile when they are chosen."""
    _warm_player("human")
    _warm_player("engine")
    _warm_games()


def _perform(task: Callable[[], object]) -> None:
    gc.set_threshold(100_000)  # Numba makes millions of small objects, and sweeping them often is slow
    task()


def warm_up() -> Iterator[float]:
    """All but the trainers, on every core. Yields the share that is done."""
    players = {name: partial(_warm_player, name) for name, entry in PLAYERS.items() if not entry.needs}
    # Those that use the engine's search wait a little, so that they find its code translated.
    tasks: list[Callable[[], object]] = [players.pop("engine"), _warm_games, players.pop("zero"), players.pop("human")]
    tasks += [_warm_tablebases, *players.values(), partial(divide, chess.Board(), 1)]
    with Workers(min(cores(), len(tasks))) as workers:
        for done, _ in enumerate(workers.run(_perform, tasks), 1):
            yield done / len(tasks)
