"""How many of the mates in people's games a player finds: a measure of tactics that leaves the test suites unseen."""

from itertools import islice
from pathlib import Path

import typer
from measuring import share

from kibitz.coach.lines import lead
from kibitz.formats.pgn.reading import read_games
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player

SHORTEST, LONGEST, FEWEST_MEN, MOST_LEAD = 5, 10, 18, 5


def is_attack(board):
    """The mate does not come from an ending, or from a large lead in material."""
    return board.occupied.bit_count() >= FEWEST_MEN and lead(board, board.turn) <= MOST_LEAD


def positions(file):
    """Of each game, the first in which its `%eval` comments give the mover such a mate."""
    for game in read_games(file):
        mates = [score.mate() or 0 if score else 0 for score in game.evaluations]
        if any(mates):
            board = game.start()
            for move, mate in zip(game.moves, mates, strict=True):
                board.push(move)
                if SHORTEST <= (mate if board.turn else -mate) <= LONGEST and is_attack(board):
                    yield board
                    break


def main(file: Path, spec: str = "engine", count: int = 1000, nodes: int = 100_000):
    found = []
    with make_player(spec) as player:
        for board in islice(positions(file), count):
            player.new_game()
            found.append((player.play(board, Limits(nodes=nodes)).score.mate() or 0) > 0)
    print(share(sum(found), len(found)))


typer.run(main)
