"""A player as it is entered in an event: its spec, its name and how long it may think."""

from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kibitz.errors import SpecError
from kibitz.formats.pgn.writing import tag_text
from kibitz.formats.time_control import TimeControl, parse_time_control
from kibitz.parallel import borrowed
from kibitz.players.options import Option
from kibitz.players.protocol import Limits, Player
from kibitz.players.registry import SETTING, files_of, make_player


@dataclass(frozen=True)
class Pace:
    tc: TimeControl | None = None
    movetime: int | None = None
    """Milliseconds."""
    depth: int | None = None
    nodes: int | None = None

    def limits(self) -> Limits:
        """Without the clock, which changes from move to move."""
        return Limits(depth=self.depth, nodes=self.nodes, movetime=self.movetime and self.movetime / 1000)


@dataclass(frozen=True)
class Entrant:
    spec: str
    name: str
    pace: Pace
    options: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)
    """Set before each game. Entrants that differ only in these share one player."""

    def files(self) -> list[Path]:
        return files_of(self.spec)

    def player(self) -> AbstractContextManager[Player]:
        """Within a task of `Workers`, the player that this worker keeps."""
        return borrowed(self, partial(make_player, self.spec))


def _entrant(text: str, usual: Pace) -> Entrant:
    head, *settings = SETTING.split(text.strip())
    kept, pace, name = [head], Pace(), text.strip()
    for setting in settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if key.casefold() == "tc":
            pace = replace(pace, tc=parse_time_control(value))
        elif key.casefold() in ("movetime", "depth", "nodes"):
            pace = replace(pace, **{key.casefold(): Option(key, "spin", low=1, high=10**15).parse(value)})  # type: ignore[arg-type]
        else:
            kept.append(setting)
            name = value if key.casefold() == "name" else name
    make_player(",".join(kept)).close()
    if pace == usual == Pace():
        raise SpecError(f"{name} needs a limit, such as --movetime 100")
    return Entrant(",".join(kept), tag_text(name), usual if pace == Pace() else pace)


def enter(specs: Iterable[str], usual: Pace) -> list[Entrant]:
    """A spec may also set `tc`, `movetime`, `depth` or `nodes`, in place of all that is `usual`. Raises SpecError."""
    entrants, seen = [], Counter[str]()
    for entrant in (_entrant(spec, usual) for spec in specs):
        name = entrant.name
        while name in seen:
            seen[entrant.name] += 1
            name = f"{entrant.name} #{seen[entrant.name]}"
        seen[name] = 1
        entrants.append(replace(entrant, name=name))
    return entrants
