"""`lc0:FILE`: a residual net in Lc0's format, which plays its likeliest move."""

from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.players.options import Option, Value
from kibitz.players.outlook import line_of
from kibitz.players.protocol import Decision, Player, Turn

if TYPE_CHECKING:
    from kibitz.models.lc0.network import ResidualNet


class Lc0(Player):
    OPTIONS = (Option("WeightsFile", "string", help="such as maia-1500.pb.gz"),)
    ARGUMENT = "WeightsFile"

    def __init__(self) -> None:
        super().__init__()
        self._net: ResidualNet | None = None
        self._loaded: Value | None = None

    def prepare(self) -> None:
        if (file := self.settings["WeightsFile"]) != self._loaded:
            from kibitz.models.lc0.network import load_residual_net

            self._net, self._loaded = load_residual_net(Path(str(file)).expanduser()), file

    def decide(self, turn: Turn) -> Decision:
        assert self._net is not None
        opinion = self._net.judge(turn.board)
        move = next(move for move in opinion.moves if move in turn.moves)
        return Decision(move=move, lines=(line_of(move, opinion.wdl),), nodes=1, probabilities=opinion.moves)
