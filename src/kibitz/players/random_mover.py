"""`random`: the baseline."""

import random

from kibitz.players.options import SEED, Value
from kibitz.players.protocol import Decision, Player, Turn


class RandomMover(Player):
    OPTIONS = (SEED,)

    def __init__(self) -> None:
        super().__init__()
        self.new_game()

    def set_option(self, name: str, value: Value = "") -> None:
        super().set_option(name, value)
        self.new_game()

    def new_game(self) -> None:
        self._dice = random.Random(self.settings["Seed"] or None)

    def decide(self, turn: Turn) -> Decision:
        legal = list(turn.board.legal_moves)
        move = self._dice.choice(turn.moves)
        return Decision(move=move, probabilities=dict.fromkeys([move, *legal], 1 / len(legal)))
