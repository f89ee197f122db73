"""`zero`, `lc0` and `cnn`: the players whose net looks at the whole board."""

from abc import abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from kibitz.players.options import MOVE_OVERHEAD, Option, Value
from kibitz.players.outlook import line_of
from kibitz.players.protocol import Decision, Line, Player, Turn

if TYPE_CHECKING:
    from kibitz.models.opinion import BoardNet
    from kibitz.players.tree_turn import Thinker

_WEIGHTS = Option("Weights", "string", help="a file from `kibitz train`, in place of the shipped net")
_TREE_OPTIONS = (
    Option("Hash", "spin", 256, 1, 65_536, help="megabytes for the tree, which ends a search when it is full"),
    Option("MultiPV", "spin", 1, 1, 256, help="lines to report"),
    Option("Selection", "combo", "PUCT", choices=("PUCT", "Gumbel"), help="Gumbel is for a small limit on nodes"),
    Option("Exploration", "spin", 125, 0, 10_000, help="PUCT's constant, in hundredths"),
    Option("Caution", "spin", 12, 0, 100, help="percent taken off an untried move's value; AlphaZero's is 100"),
    MOVE_OVERHEAD,
)


class NetPlayer(Player):
    """The spec's argument is the file of the net."""

    ARGUMENT: ClassVar[str] = _WEIGHTS.name

    def __init__(self) -> None:
        super().__init__()
        self._loaded: Value | None = None

    @abstractmethod
    def load(self, path: Path | None) -> "BoardNet": ...

    def prepare(self) -> None:
        if (file := self.settings[self.ARGUMENT]) != self._loaded:
            self._net, self._loaded = self.load(Path(str(file)).expanduser() if file else None), file


class Cnn(NetPlayer):
    OPTIONS = (_WEIGHTS,)

    def load(self, path: Path | None) -> "BoardNet":
        from kibitz.models.learners.cnn import load_cnn

        return load_cnn(path)

    def decide(self, turn: Turn) -> Decision:
        moves = self._net.judge(turn.board).moves
        move = next(move for move in moves if move in turn.moves)
        return Decision(
            move=move, lines=(Line(moves=(move,), depth=1, prior=moves[move]),), nodes=1, probabilities=moves
        )


class TreePlayer(NetPlayer):
    """At one node, the net's likeliest move. Beyond, Monte Carlo tree search."""

    LEAVES: ClassVar[int]
    """A batch for the net."""

    def __init__(self) -> None:
        super().__init__()
        self._thinker: Thinker | None = None
        self._shape: tuple[Value, ...] = ()

    def prepare(self) -> None:
        super().prepare()
        shape = tuple(self.settings[name] for name in (self.ARGUMENT, "Hash", "Exploration", "Caution"))
        if shape != self._shape:
            from kibitz.players.tree_turn import Thinker

            megabytes, exploration, caution = map(int, shape[1:])
            self._thinker = Thinker(self._net, megabytes, exploration / 100, caution / 100, self.LEAVES)
            self._shape = shape

    def new_game(self) -> None:
        if self._thinker:
            self._thinker.forget()

    def decide(self, turn: Turn) -> Decision:
        line_count, overhead = int(self.settings["MultiPV"]), int(self.settings["Move Overhead"]) / 1000
        if turn.limits.nodes == 1:
            opinion = self._net.judge(turn.board)
            moves = [move for move in opinion.moves if move in turn.moves][:line_count]
            lines = tuple(line_of((move,), opinion.wdl, prior=opinion.moves[move]) for move in moves)
            return Decision(move=moves[0], lines=lines, nodes=1, probabilities=opinion.moves)
        assert self._thinker is not None
        return self._thinker.think(turn, line_count, overhead, str(self.settings["Selection"]))


class Zero(TreePlayer):
    OPTIONS = (_WEIGHTS, *_TREE_OPTIONS)
    LEAVES = 8

    def load(self, path: Path | None) -> "BoardNet":
        from kibitz.models.learners.zero import load_zero

        return load_zero(path)


class Lc0(TreePlayer):
    OPTIONS = (Option("WeightsFile", "string", help="such as maia-1500.pb.gz"), *_TREE_OPTIONS)
    ARGUMENT = "WeightsFile"
    LEAVES = 2

    def load(self, path: Path | None) -> "BoardNet":
        from kibitz.models.lc0.network import load_residual_net

        return load_residual_net(path or Path())
