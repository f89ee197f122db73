"""`engine` and `classical`: the modern search, with the NNUE or with the handcrafted terms."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import chess
import chess.polyglot

from kibitz.errors import FormatError, SpecError
from kibitz.players.options import MOVE_OVERHEAD, SEED, Option, Value
from kibitz.players.protocol import Context, Decision, Limits, Player, Turn

if TYPE_CHECKING:
    from kibitz.evaluation.evaluator import Evaluation
    from kibitz.evaluation.syzygy.shelving import Shelved
    from kibitz.evaluation.tablebases import Tablebases, Verdict
    from kibitz.search.team import Team

DRAW_NODES, BOOK_DEPTH = 100_000, 4


class Engine(Player):
    OPTIONS = (
        Option("Threads", "spin", 1, 1, 512),
        Option("Hash", "spin", 16, 1, 1 << 20, help="megabytes"),
        Option("Clear Hash", "button"),
        Option("MultiPV", "spin", 1, 1, 256, help="lines to show"),
        MOVE_OVERHEAD,
        Option("SyzygyPath", "string", help="folders of tablebases, separated as in PATH"),
        Option("OwnBook", "check", False, help="play from BookFile"),
        Option("BookFile", "string", help="a Polyglot book"),
        Option("EvalFile", "string", help="weights from `kibitz train`, or a .nnue of Stockfish 17.1"),
        Option("Parameters", "string", help="NAME:VALUE ..., from `kibitz tune`"),
        SEED,
    )

    def __init__(self) -> None:
        super().__init__()
        self._team: Team | None = None
        self._tablebases: Tablebases | None = None
        self._shelved: Shelved | None = None
        self._parameters_for: Value = ""
        self._team_for: tuple[Value, ...] = ()
        self._tablebases_for: Value = ""
        self._warnings: list[str] = []
        self._dice = random.Random()

    def evaluation(self, file: Path | None) -> "Evaluation":
        from kibitz.evaluation.nnue import load_net

        return load_net(file)

    def set_option(self, name: str, value: Value = "") -> None:
        super().set_option(name, value)
        if self.option(name).name in ("Clear Hash", "Seed"):
            self.new_game()

    def prepare(self) -> None:
        team = self._prepare_team()
        if (text := self.settings["Parameters"]) != self._parameters_for:
            from kibitz.search.parameters import parse_parameters

            for name, value in parse_parameters(str(text)).items():
                setattr(team.parameters, name, value)
            self._parameters_for = text
        if (folders := self.settings["SyzygyPath"]) != self._tablebases_for:
            self._open_tablebases(str(folders))
            team.consult(self._shelved.shelf if self._shelved else None)
            team.clear()

    def _prepare_team(self) -> "Team":
        wanted = threads, megabytes, file = tuple(self.settings[name] for name in ("Threads", "Hash", "EvalFile"))
        if wanted != self._team_for:
            from kibitz.players import engine_turn  # noqa: F401 (so that the first move need not wait for it)
            from kibitz.search.parameters import Parameters
            from kibitz.search.team import Team

            evaluation = self.evaluation(Path(str(file)).expanduser() if file else None)
            self._close_team()
            try:
                self._team, self._team_for = Team(evaluation, int(threads), int(megabytes), Parameters()), wanted
            except MemoryError:
                raise SpecError(
                    f"there is not enough memory for a Hash of {megabytes} MB, Threads at {threads}"
                ) from None
            self._parameters_for = ""
            self._team.consult(self._shelved.shelf if self._shelved else None)
        assert self._team is not None
        return self._team

    def _open_tablebases(self, folders: str) -> None:
        from kibitz.evaluation.syzygy.shelving import Shelved
        from kibitz.evaluation.tablebases import Tablebases

        self._close_tablebases()
        self._tablebases_for = folders
        if folders:
            with self._warning():
                self._tablebases = Tablebases(folders)
                self._shelved = Shelved(self._tablebases.paths)

    def new_game(self) -> None:
        self._dice.seed(self.settings["Seed"] or None)
        if self._team:
            self._team.clear()

    def decide(self, turn: Turn) -> Decision:
        from kibitz.players.engine_turn import think

        assert self._team is not None
        book_move: chess.Move | None = None
        verdict: Verdict | None = None
        with self._warning():
            book_move = self._book_move(turn)
        with self._warning():
            verdict = self._tablebases.judge(turn.board, turn.moves) if self._tablebases else None
        lines, overhead = int(self.settings["MultiPV"]), int(self.settings[MOVE_OVERHEAD.name]) / 1000
        if book_move:  # a glance gives it the score that match runners and bots expect
            turn, verdict = replace(turn, moves=(book_move,), limits=Limits(depth=BOOK_DEPTH)), None
        decision = think(self._team, turn, lines, overhead, verdict)
        warnings, self._warnings = (*self._warnings, *(self._shelved.new_faults() if self._shelved else ())), []
        return replace(decision, warnings=warnings)

    def accepts_draw(self, board: chess.Board, colour: chess.Color, context: Context | None = None) -> bool:
        score = self.play(board, Limits(nodes=DRAW_NODES)).score
        return score is not None and (score if board.turn == colour else -score).score(mate_score=10_000) < -30

    def close(self) -> None:
        self._close_team()
        self._close_tablebases()

    def _close_team(self) -> None:
        if self._team:
            self._team.close()
        self._team, self._team_for = None, ()

    def _close_tablebases(self) -> None:
        if self._tablebases:
            self._tablebases.close()
        self._tablebases, self._shelved, self._tablebases_for = None, None, ""

    @contextmanager
    def _warning(self) -> Iterator[None]:
        """A book or a tablebase that fails is no reason not to move."""
        try:
            yield
        except FormatError as error:
            self._warnings.append(str(error))

    def _book_move(self, turn: Turn) -> chess.Move | None:
        file = str(self.settings["BookFile"])
        if not self.settings["OwnBook"] or not file or turn.limits == Limits():  # analysis wants lines, not a book
            return None
        try:
            with chess.polyglot.open_reader(Path(file).expanduser()) as book:
                entries = [entry for entry in book.find_all(turn.board) if entry.move in turn.moves]
        except OSError:
            raise FormatError(f"cannot read the book {file}: it is missing, or not in Polyglot's format") from None
        return self._dice.choices(entries, [entry.weight for entry in entries])[0].move if entries else None


class Classical(Engine):
    def evaluation(self, file: Path | None) -> "Evaluation":
        from kibitz.evaluation.classical import load_terms

        return load_terms(file)
