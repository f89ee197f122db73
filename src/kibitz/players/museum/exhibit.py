"""The searching programs as players. A program's module is compiled only when it is first needed."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from kibitz.players.museum.cards import CARDS
from kibitz.players.options import MOVE_OVERHEAD, Option, Value
from kibitz.players.protocol import Decision, Player, Turn

if TYPE_CHECKING:
    from kibitz.players.museum.program import Program
    from kibitz.search.period.root import Root

_THREADS = Option("Threads", "spin", 1, 1, 64)
_PERIOD_SPEED = Option("PeriodSpeed", "check", False, help="search no more nodes a second than it did in its day")


class Exhibit(Player):
    """A subclass plays the module and card of its own name, in lower case."""

    KIND: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.KIND = cls.__name__.lower()
        card = CARDS[cls.KIND]
        cls.OPTIONS += (MOVE_OVERHEAD, *[_THREADS] * card.is_parallel, *[_PERIOD_SPEED] * bool(card.node_rate))

    def __init__(self) -> None:
        super().__init__()
        self._ready: tuple[Program, Root] | None = None
        self._ready_for: dict[str, Value] = {}

    def assemble(self) -> "tuple[Program, Root]":
        from kibitz.native import compile_now
        from kibitz.search.period.root import Root

        program: Program = importlib.import_module(f"kibitz.players.museum.{self.KIND}").PROGRAM
        root = Root(program.parts, int(self.settings.get(_THREADS.name, 1)), program.entries)
        root.compile()
        compile_now(*program.kernels)
        return program, root

    def prepare(self) -> None:
        if self._ready is None or self._ready_for != self.settings:
            self.close()
            self._ready, self._ready_for = self.assemble(), dict(self.settings)

    def decide(self, turn: Turn) -> Decision:
        from kibitz.players.museum.program import play

        assert self._ready is not None
        node_rate = CARDS[self.KIND].node_rate if self.settings.get(_PERIOD_SPEED.name) else None
        return play(*self._ready, turn, int(self.settings[MOVE_OVERHEAD.name]) / 1000, node_rate)

    def close(self) -> None:
        if self._ready:
            self._ready[1].close()
        self._ready = None


class Turochamp(Exhibit): ...


class Nss(Exhibit): ...


class Machack(Exhibit): ...


class Chess45(Exhibit): ...


class Belle(Exhibit): ...


class Hitech(Exhibit): ...


class Fritz(Exhibit): ...


class Deepblue(Exhibit): ...


class Flounder(Exhibit):
    OPTIONS = (
        Option("Evaluation", "combo", "Learnt", choices=("Learnt", "Tables")),
        Option("EvalFile", "string", help="weights from `kibitz train flounder`, in place of the shipped ones"),
    )

    def assemble(self) -> "tuple[Program, Root]":
        from kibitz.evaluation.slots import load_slots
        from kibitz.players.museum.flounder import assemble

        file = str(self.settings["EvalFile"])
        is_learnt = self.settings["Evaluation"] == "Learnt"
        return assemble(load_slots(Path(file).expanduser() if file else None) if is_learnt else None)
