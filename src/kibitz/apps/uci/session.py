"""One conversation with a GUI. The reading thread never waits; a worker does the commands in order."""

import threading
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from queue import SimpleQueue

import chess

from kibitz.apps.cli.progress import compile_progress
from kibitz.apps.uci.parsing import Positions, parse_go, parse_setoption
from kibitz.apps.uci.wording import ALWAYS_DECLARED, OWN_OPTIONS, declaration, infos
from kibitz.errors import KibitzError, PositionError
from kibitz.players.control import Control
from kibitz.players.options import Value, option_key
from kibitz.players.protocol import Decision, Player

DEEPEST_PERFT = 15
LONGEST_SILENCE = 45.0
"""Seconds. lichess-bot checks an engine with `isready` and `quit`, and gives up on each after 60."""
FAREWELL = 0.5
"""Seconds that `quit` waits for a compile or a perft, which cannot be stopped."""
_COMMANDS = {
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
}


class Session:
    def __init__(self, player: Player, write: Callable[[str], None]) -> None:
        self._player, self._write = player, write
        lacking = [option for option in ALWAYS_DECLARED if option.name not in player.settings]
        self._own = {option_key(option.name): option for option in (*OWN_OPTIONS, *lacking)}
        self._values: dict[str, Value] = {option.name: option.default for option in self._own.values()}
        self._positions = Positions()
        self._board: chess.Board | None = chess.Board()
        self._lock = threading.Lock()
        self._searches: dict[Control, bool] = {}
        """Those that are asked for and not yet answered, and whether only a signal can end each."""
        self._is_behind = False
        """Whether `readyok` was said of work that still goes on."""
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def handle(self, line: str) -> bool:
        """Act on one line from the GUI. Returns False after `quit`."""
        words = line.split()
        # The protocol says to pass over unknown words, and read the rest of the line.
        command = next((word for word in words if word.lower() in _COMMANDS), "")
        rest = line[line.index(command) + len(command) :].strip()
        match command.lower():
            case "uci":
                self._introduce()
            case "isready" if self._searches:
                self._write("readyok")
            case "isready":
                self._ask_if_ready()
            case "setoption":
                self._jobs.put(partial(self._set_option, rest))
            case "ucinewgame":
                self._jobs.put(self._player.new_game)
            case "position":
                self._jobs.put(partial(self._set_position, rest))
            case "d":
                self._jobs.put(lambda: self._write(f"Fen: {self._board.fen() if self._board else 'none'}"))
            case "go":
                self._ask(rest)
            case "stop" | "quit":
                self._signal(Control.stop)
            case "ponderhit":
                self._signal(Control.ponderhit)
            case "" if words:
                self._tell(f"unknown command: {line.strip()[:60]}")
        return command.lower() != "quit"

    def close(self, *, was_told: bool) -> bool:
        """End searches that have no limit, and wait for the other commands. Returns whether they are done.

        After `quit` the wait is short, unless a first compile is under way, which would else run on a game's clock.
        """
        patience = None if not was_told else LONGEST_SILENCE if self._is_behind else FAREWELL
        self._signal(Control.stop, only_endless=True)
        self._jobs.put(self._player.close)
        self._jobs.put(None)
        self._worker.join(patience)
        return not self._worker.is_alive()

    def _signal(self, signal: Callable[[Control], None], *, only_endless: bool = False) -> None:
        with self._lock:
            controls = [control for control, endless in self._searches.items() if endless or not only_endless]
        for control in controls:
            signal(control)

    def _tell(self, message: object) -> None:
        self._write(f"info string {' '.join(str(message).split())}")

    def _work(self) -> None:
        while job := self._jobs.get():
            self._guarded(job)

    def _guarded(self, job: Callable[[], None]) -> None:
        try:
            job()
        except KibitzError as error:
            self._tell(error)
        except Exception as error:  # a GUI must get its answer even so
            self._tell(f"internal error: {error!r}")

    def _introduce(self) -> None:
        name = "" if self._player.name == "engine" else f" {self._player.name}"
        lines = [
            f"id name Kibitz {version('kibitz')}{' '.join(['', *name.split()])}",
            "id author the Kibitz developers",
        ]
        lines += [declaration(option, self._player.settings[option.name]) for option in self._player.OPTIONS]
        lines += [declaration(option, option.default) for option in self._own.values()]
        self._write("\n".join([*lines, "uciok"]))

    def _prepare(self) -> None:
        with compile_progress(self._tell):
            self._player.prepare()

    def _ask_if_ready(self) -> None:
        """The answer comes when the player is prepared or, on a slow first compile, before a GUI would give up."""
        unanswered = threading.Lock()

        def answer(is_ready: bool) -> None:
            is_first = unanswered.acquire(blocking=False)
            if is_ready or is_first:
                self._is_behind = not is_ready
            if is_first:
                self._write("readyok")

        def get_ready() -> None:
            self._guarded(self._prepare)
            timer.cancel()
            answer(True)

        timer = threading.Timer(LONGEST_SILENCE, answer, [False])
        timer.daemon = True
        timer.start()
        self._jobs.put(get_ready)

    def _set_option(self, text: str) -> None:
        name, value = parse_setoption(text)
        if option := self._own.get(option_key(name)):
            self._values[option.name] = option.parse(value)
        else:
            self._player.set_option(name, value)

    def _set_position(self, text: str) -> None:
        self._board = None  # after a fault, a move for the last position would only mislead
        self._board = self._positions.parse(text, bool(self._values["UCI_Chess960"]))

    def _ask(self, text: str) -> None:
        words = set(text.lower().split())
        control = Control(pondering="ponder" in words)
        is_limited = bool(words & {"wtime", "btime", "depth", "nodes", "mate", "movetime"})
        self._signal(Control.stop, only_endless=True)
        if "perft" in words:
            self._jobs.put(partial(self._perft, text))
            return
        with self._lock:
            self._searches[control] = not is_limited or bool(words & {"ponder", "infinite"})
        self._jobs.put(partial(self._go, text, control))

    def _go(self, text: str, control: Control) -> None:
        answer = ["bestmove 0000"]
        self._guarded(lambda: answer.append(self._search(text, control)))
        # The protocol allows no answer to these before the GUI's signal, however early the search ends.
        while not control.stopped and (control.pondering or "infinite" in text.lower().split()):
            control.wait(0.002)
        with self._lock:
            del self._searches[control]
        self._write(answer[-1])

    def _position(self) -> chess.Board:
        if self._board is None:
            raise PositionError("there is no legal position to search")
        return self._board

    def _search(self, text: str, control: Control) -> str:
        board = self._position()
        go = parse_go(text, board)
        for complaint in go.complaints:
            self._tell(complaint)
        if not any(board.generate_legal_moves()):
            return f"info depth 0 score {'mate' if board.is_check() else 'cp'} 0\nbestmove 0000"
        self._prepare()
        started = time.monotonic()

        def describe(decision: Decision) -> str:
            seconds, show_wdl = time.monotonic() - started, bool(self._values["UCI_ShowWDL"])
            return "\n".join(infos(board, decision, seconds, show_wdl=show_wdl))

        decision = self._player.play(
            board, go.limits, go.context, control=control, report=lambda so_far: self._write(describe(so_far))
        )
        for warning in decision.warnings:
            self._tell(warning)
        return f"{describe(decision)}\nbestmove {decision.move}" + (
            f" ponder {decision.ponder}" if decision.ponder else ""
        )

    def _perft(self, text: str) -> None:
        board = self._position()
        depth = parse_go(text, board).perft
        if depth is None or depth > DEEPEST_PERFT:
            raise PositionError(f"perft needs a depth from 1 to {DEEPEST_PERFT}")
        with compile_progress(self._tell):
            from kibitz.rules.perft import divide

            paths = divide(board, depth)
        self._write(
            "".join(f"{move}: {count}\n" for move, count in paths.items())
            + f"\nNodes searched: {sum(paths.values())}\n"
        )
