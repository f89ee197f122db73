"""Ctrl-C during a search."""

from concurrent.futures import ThreadPoolExecutor, wait

import chess

from kibitz.players.control import Control
from kibitz.players.protocol import Decision, Limits, Player


def play_interruptibly(player: Player, board: chess.Board, limits: Limits) -> Decision:
    """Python hears no signal while its main thread is in compiled code, so another thread thinks."""
    control = Control()
    with ThreadPoolExecutor(1) as thread:
        thinking = thread.submit(player.play, board, limits, control=control)
        try:
            while not wait([thinking], 0.2).done:
                pass
        except KeyboardInterrupt:
            control.stop()
        return thinking.result()
