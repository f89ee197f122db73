"""Mining a game that was played: each chance that either side was given, whether or not it was taken."""

from collections.abc import Callable, Iterator

import chess

from kibitz.formats.pgn.game import Game
from kibitz.practice import mining
from kibitz.practice.mining import Find
from kibitz.practice.oracle import Oracle

GLANCE, LOOK, CONFIRM = 8_000, 15_000, 100_000
"""Nodes: for every position, and for each step of a candidate, twice."""
_SWING = 15
"""The points of win chance that the last move must have given away."""


def _chance(oracle: Oracle, board: chess.Board) -> Find | None:
    return mining.attack(oracle, board, LOOK) and mining.attack(oracle, board, CONFIRM)


def _defence(oracle: Oracle, board: chess.Board) -> Find | None:
    return mining.threat(oracle, board, LOOK) and mining.threat(oracle, board, CONFIRM)


def mine_game(oracle: Oracle, game: Game, check: Callable[[], None]) -> Iterator[tuple[int, chess.Board, Find]]:
    """Each with the number of plies before it. `check` is called at every move, and may raise."""
    oracle.forget()
    board, seen = game.start(), set[chess.Move]()
    before = oracle.best(board, GLANCE)
    for ply, move in enumerate(game.moves):
        check()
        if not move:
            return
        earlier = board.copy(stack=8)
        board.push(move)
        now = oracle.best(board, GLANCE)
        is_new_mate = bool(now.mate) and not before.score.is_mate()
        if now.chance >= mining.WINNING and (before.chance - (100 - now.chance) >= _SWING or is_new_mate):
            find = _chance(oracle, board)
            # Taking what was left hanging, as the player did at once, is nothing to practise.
            is_dull = find is not None and len(find.line) == 1 and list(find.line) == game.moves[ply + 1 : ply + 2]
            if find and not is_dull and find.line[0] not in seen:
                seen.add(find.line[0])
                yield ply + 1, board.copy(stack=8), find
            if before.chance >= mining.HOLDING and earlier.move_stack and (find := _defence(oracle, earlier)):
                yield ply, earlier, find
        before = now
