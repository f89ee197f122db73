"""`uci:PROGRAM`: an outside engine.

python-chess's client is not used: it replays the whole game and parses every `info` line for each move, keeps
an endless line in memory, waits for ever under a depth or clock limit, and leaves an engine's children running.
"""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kibitz.errors import PositionError, SpecError
from kibitz.players.options import Option, Value, option_key
from kibitz.players.outside_process import EngineError, Process, find_program
from kibitz.players.outside_text import Findings, PositionWriter, declared_option, go_command, legal_move
from kibitz.players.protocol import Decision, Player, Turn, existing_files, unheard

__all__ = ["EngineError", "OutsideEngine"]

GREETING = 20.0
"""Seconds for `uciok`, which engines send before they load anything."""
FAREWELL = 1.0
"""Seconds from `quit` to the kill."""
MOST_OPTIONS = 10_000
_PREFIX = "option."
_WORDS = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_PASSED_ON = (
    Option("Threads", "spin", 1, 1, 1024, help="passed on if set"),
    Option("Hash", "spin", 16, 1, 2**25, help="passed on if set"),
    Option("MultiPV", "spin", 1, 1, 256, help="passed on if set"),
    Option("Move Overhead", "spin", 10, 0, 10_000, help="passed on if set"),
    Option("SyzygyPath", "string", help="passed on if set"),
)


class OutsideEngine(Player):
    """A fault raises EngineError and kills the engine; the next `prepare` starts it again."""

    OPTIONS = (
        Option("Program", "string", help="the engine's file; option.NAME=VALUE sets any of its own options"),
        Option("Args", "string", help="its command line after the file, quoted as in a shell"),
        Option("Directory", "string", help="where it runs"),
        Option("Grace", "spin", 3000, 0, 2**31 - 1, help="ms past its time, or after stop, until it counts as hung"),
        Option("Timeout", "spin", 600_000, 1, 2**31 - 1, help="ms to get ready, and to reach a depth, nodes or mate"),
        *_PASSED_ON,
    )
    ARGUMENT = "Program"

    def __init__(self) -> None:
        super().__init__()
        self._process: Process | None = None
        self._declared: dict[str, tuple[str, str, range | None]] = {}
        self._wanted: dict[str, str] = {}
        self._unsent: dict[str, str] = {}
        self._warnings: list[str] = []
        self._new_game = self._chess960 = False
        self._position = PositionWriter()

    def set_option(self, name: str, value: Value = "") -> None:
        """`option.NAME` is the engine's own option NAME, which `prepare` checks."""
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if "\n" in text or "\r" in text:
            raise SpecError(f"{name} cannot hold a line break")
        if name.casefold().startswith(_PREFIX):
            name = _PREFIX + name[len(_PREFIX) :]
        else:
            option = self.option(name)
            super().set_option(name, value)
            if option.name in ("Program", "Args", "Directory"):
                self.close()
            if option not in _PASSED_ON:
                return
            name, text = option.name, str(self.settings[option.name])
        self._wanted[name] = self._unsent[name] = text

    def files(self) -> list[Path]:
        """The program, and what its command line and options name. A log is written, not read."""
        words = ["".join(parts) for parts in _WORDS.findall(str(self.settings["Args"]))]
        named = [text for name, text in self._wanted.items() if "log" not in name.casefold()]
        named += [word.rpartition("=")[2] for word in words if not word.startswith("--log")]
        program = find_program(str(self.settings["Program"])) or ""
        return existing_files([program]) + existing_files(named, str(self.settings["Directory"]))

    def new_game(self) -> None:
        self._new_game = True

    def prepare(self) -> None:
        """Start the engine and bring it up to date. Raises SpecError for a wrong program or option."""
        if self._new_game and self._process and not self._process.alive:
            self.close()
        if self._process and not (self._unsent or self._new_game):
            return
        with self._guarded():
            process = self._process or self._start()
            commands = [command for name, text in self._unsent.items() if (command := self._setoption(name, text))]
            process.send(*commands, *["ucinewgame"] * self._new_game, "isready")
            self._unsent, self._new_game = {}, False
            for _ in self._lines_until(process, "readyok", self._seconds("Timeout")):
                pass

    def decide(self, turn: Turn) -> Decision:
        process = self._process
        assert process is not None
        if turn.board.chess960 != self._chess960:
            if option_key("UCI_Chess960") not in self._declared:
                raise PositionError(f"{self.name} does not play Chess960")
            self._chess960 = turn.board.chess960
            process.send(f"setoption name UCI_Chess960 value {str(self._chess960).lower()}")
        watch = _Watch(process, turn, self._seconds("Grace"), self._seconds("Timeout"))
        findings = Findings(turn.board)
        with self._guarded():
            process.discard_unread()
            process.send(self._position.command(turn.board), go_command(turn, pondering=watch.pondering))
            with turn.control.watching(watch.relay):
                word, ponder = _await_move(process, turn, watch, findings)
            move = legal_move(turn.board, word)
            if move is None:
                raise process.error("illegal move", f"played an illegal move, {word[:20]!r}, in {turn.board.fen()}")
            if turn.limits.searchmoves and move not in turn.moves:
                raise process.error("illegal move", f"played {move}, which is not among the moves to search")
        warnings, self._warnings = tuple(self._warnings), []
        decision = findings.decision(move, ponder)
        return replace(decision, warnings=warnings) if warnings else decision

    def close(self) -> None:
        if process := self._process:
            with self._guarded():
                process.send("quit")
                process.wait(FAREWELL)
            self._kill()

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """After any exception, Ctrl-C included, nobody knows what the engine will say next."""
        try:
            yield
        except BaseException:
            self._kill()
            raise

    def _seconds(self, name: str) -> float:
        return int(self.settings[name]) / 1000

    def _start(self) -> Process:
        program, arguments, directory = (str(self.settings[name]) for name in ("Program", "Args", "Directory"))
        self._process = process = Process(self.name, program, arguments, directory)
        self._declared, self._unsent, self._new_game, self._chess960 = {}, dict(self._wanted), True, False
        process.send("uci")
        for line in self._lines_until(process, "uciok", min(GREETING, self._seconds("Timeout"))):
            if len(self._declared) < MOST_OPTIONS and (option := declared_option(line)):
                self._declared[option_key(option[0])] = option
        for name, value in (("Ponder", "false"), ("UCI_ShowWDL", "true")):
            if option_key(name) in self._declared:
                process.send(f"setoption name {name} value {value}")
        return process

    def _setoption(self, name: str, text: str) -> str | None:
        bare = name.removeprefix(_PREFIX)
        if option_key(bare) not in self._declared:
            if name == bare:
                self._warnings.append(f"{self.name} has no option {name}")
                return None
            known = ", ".join(option[0] for option in self._declared.values()) or "none"
            raise SpecError(f"{self.name} has no option {bare!r} (it has: {known})")
        spelling, kind, allowed = self._declared[option_key(bare)]
        if kind == "button":
            return f"setoption name {spelling}"
        # Engines pass over a bad value in silence, and a match would then measure something else.
        if kind == "check":
            text = str(Option(spelling, "check").parse(text)).lower()
        elif kind == "spin" and allowed:
            text = str(Option(spelling, "spin", low=allowed[0], high=allowed[-1]).parse(text))
        return f"setoption name {spelling} value {text or '<empty>'}"

    @staticmethod
    def _lines_until(process: Process, last: str, seconds: float) -> Iterator[str]:
        deadline = time.monotonic() + seconds
        for lines in process.answers(lambda: f"no {last} in {seconds:g} s" if time.monotonic() > deadline else None):
            for line in lines:
                if line.strip() == last:
                    return
                yield line


class _Watch:
    """Passes a turn's signals on to the engine, and knows when its move is overdue."""

    def __init__(self, process: Process, turn: Turn, grace: float, timeout: float) -> None:
        self._process, self._control, self._grace = process, turn.control, grace
        self.pondering, self._stopped = turn.control.pondering, False
        limits = turn.limits
        times = [seconds for seconds in (limits.movetime, limits.clock) if seconds is not None]
        bounded = (limits.depth, limits.nodes, limits.mate) != (None, None, None)
        self._allowed = max(min(times), 0) + grace if times else timeout if bounded else math.inf
        self._since, self._after = time.monotonic(), ""

    def relay(self) -> None:
        if self._stopped:
            return
        if self._control.stopped:
            self._since, self._allowed, self._after = time.monotonic(), self._grace, " after stop"
            self._stopped, self.pondering = True, False
            self._process.send("stop")
        elif self.pondering and not self._control.pondering:
            self._since, self.pondering = time.monotonic(), False
            self._process.send("ponderhit")

    def overdue(self) -> str | None:
        if self.pondering or time.monotonic() - self._since <= self._allowed:
            return None
        return f"no move in {self._allowed:.1f} s{self._after}"


def _await_move(process: Process, turn: Turn, watch: _Watch, findings: Findings) -> tuple[str, str]:
    """Follow a search to its end. Return the engine's words for its move and for the reply that it expects."""
    answers = process.answers(watch.overdue)
    while True:
        news, last = False, None
        for line in next(answers):
            words = line.split(None, 1)
            if words[:1] == ["info"]:
                news |= findings.add(line)
            elif words[:1] == ["bestmove"]:
                last = [*line.split(), "", "", ""]
                break
        if news and turn.report is not unheard and (decision := findings.so_far()):
            turn.report(decision)
        if last:
            return last[1], last[3]
