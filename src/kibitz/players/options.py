"""The settings that a player declares, in UCI's terms."""

from dataclasses import dataclass
from typing import Literal

from kibitz.errors import SpecError

Value = int | bool | str
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def option_key(name: str) -> str:
    """What two spellings of one option share: `Move Overhead`, `move_overhead` and `moveoverhead` are the same."""
    return "".join(filter(str.isalnum, name.casefold()))


@dataclass(frozen=True)
class Option:
    """One setting of a player."""

    name: str
    kind: Literal["check", "spin", "combo", "string", "button"]
    default: Value = ""
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()
    help: str = ""

    def parse(self, value: Value) -> Value:
        """Return `value` as this option's type. Raises SpecError."""
        text = str(value).strip()
        if self.kind == "check":
            if text.casefold() not in _TRUTH:
                raise SpecError(f"{self.name} is true or false, not {text!r}")
            return _TRUTH[text.casefold()]
        if self.kind == "spin":
            if not (text.removeprefix("-").isdecimal() and len(text) < 20 and self.low <= int(text) <= self.high):
                raise SpecError(f"{self.name} is a whole number from {self.low} to {self.high}, not {text!r}")
            return int(text)
        if self.kind == "combo":
            for choice in self.choices:
                if choice.casefold() == text.casefold():
                    return choice
            raise SpecError(f"{self.name} is one of {', '.join(self.choices)}, not {text!r}")
        return "" if text == "<empty>" else text


SEED = Option("Seed", "spin", 0, 0, 2**31 - 1, help="repeats a game; 0 means another game each time")
MOVE_OVERHEAD = Option("Move Overhead", "spin", 10, 0, 10_000, help="milliseconds that a move loses on its way")
