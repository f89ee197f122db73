"""`human`: plays like a person of a rating, or like one person."""

import math
import random
import re
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import chess

from kibitz.errors import FormatError, SpecError
from kibitz.formats.ratings import STRONGEST, USUAL_RATING, WEAKEST
from kibitz.formats.time_control import POOLS, TimeControl, parse_time_control, time_control_of
from kibitz.players.options import MOVE_OVERHEAD, SEED, Option, Value
from kibitz.players.protocol import Context, Decision, Limits, Line, Player, Turn

if TYPE_CHECKING:
    from kibitz.models.human.model import HumanModel, Prediction, Setting
    from kibitz.models.human.profile import Profile

ELO = Option(
    "UCI_Elo", "spin", USUAL_RATING, WEAKEST, STRONGEST, help="by default the game's own rating, the profile's, or 1500"
)
POOL = Option("RatingPool", "combo", POOLS[0], choices=POOLS[:3], help="whose ratings these are")
BLITZ = TimeControl(300)
CLOCK_SHARE = 0.12
"""The most of its clock that one move may take, beside half the increment."""
LONGEST_THOUGHT = 120
SCORE_DEPTH = 5
HOPELESS, SURE_LOSS = 420, 0.85
"""The centipawns behind, and the chance of losing, from which it may resign. In blitz, no loss is quite sure."""
_OPPONENT = re.compile(r"(?i)(?:[a-z]+\s+)?(?:(\d{1,4})|none)(?:\s.*)?|")


class Human(Player):
    OPTIONS = (
        ELO,
        Option("UCI_LimitStrength", "check", True, help="for GUIs that insist on it: the rating always applies"),
        Option("UCI_Opponent", "string", help="a rating, or as UCI has it; by default rated the same"),
        POOL,
        Option("TimeControl", "string", "auto", help="as in PGN; auto is from the clocks, else blitz"),
        Option("Style", "combo", "Realistic", choices=("Realistic", "Typical"), help="Typical is the likeliest move"),
        Option("HumanTime", "check", False, help="think as long as a person would"),
        Option("Profile", "string", help="from `kibitz personalise`"),
        SEED,
        MOVE_OVERHEAD,
        Option("Weights", "string", help="from `kibitz train human`, in place of the shipped ones"),
    )
    ARGUMENT = "UCI_Elo"

    def __init__(self) -> None:
        super().__init__()
        self._given: set[str] = set()
        self._loaded: dict[str, Value] = {}
        self._model: HumanModel | None = None
        self._profile: Profile | None = None
        self.new_game()

    def set_option(self, name: str, value: Value = "") -> None:
        option = self.option(name)
        text = str(option.parse(value))
        if option.name == "UCI_Opponent" and not _OPPONENT.fullmatch(text):
            raise SpecError(f"UCI_Opponent is a rating, or as in `none 1850 human Name`, not {text!r}")
        if option.name == "TimeControl" and text.casefold() not in ("auto", "-", "?", ""):
            try:
                parse_time_control(text)
            except FormatError as error:
                raise SpecError(str(error)) from None
        super().set_option(name, value)
        self._given.add(option.name)
        if option is SEED:
            self.new_game()

    def prepare(self) -> None:
        weights, profile = self.settings["Weights"], self.settings["Profile"]
        if weights != self._loaded.get("Weights"):
            from kibitz.models.human.model import HumanModel
            from kibitz.players import human_dial  # noqa: F401 (so that the first move need not wait for it)

            self._model = HumanModel(Path(str(weights)).expanduser() if weights else None)
            self._model.predict(chess.Board(), [self._setting(Context(), Limits())], searches=True)  # compiles
            self._loaded["Weights"] = weights
        if profile != self._loaded.get("Profile"):
            from kibitz.models.human.profile import load_profile

            self._profile = load_profile(Path(str(profile)).expanduser()) if profile else None
            self._loaded["Profile"] = profile

    def new_game(self) -> None:
        self._dice = random.Random(self.settings["Seed"] or None)
        self._first_clock, self._hopeless, self._offered = 0.0, 0, 0
        self._clocks: dict[int, float] = {}

    def _setting(self, context: Context, limits: Limits) -> "Setting":
        """An option that was set comes first, then what the game says, then the profile."""
        from kibitz.models.human.model import Setting

        def pick(option: Option, *known: Value | None) -> Value:
            return (
                self.settings[option.name] if option.name in self._given else next(filter(None, known), option.default)
            )

        profile, opponent = self._profile, _OPPONENT.fullmatch(str(self.settings["UCI_Opponent"]))
        clock = limits.clock if context.clock is None else context.clock
        self._first_clock = max(self._first_clock, clock or 0, context.opponent_clock or 0)
        named = (
            time_control_of({"TimeControl": str(text)}) for text in (self.settings["TimeControl"], context.time_control)
        )
        by_clock = TimeControl(self._first_clock, limits.increment) if self._first_clock else BLITZ
        return Setting(
            rating=int(pick(ELO, context.rating, profile.rating if profile else None)),
            opponent=int(opponent[1]) if opponent and opponent[1] else context.opponent_rating,
            pool=str(pick(POOL, context.pool if context.pool in POOLS else None, profile.pool if profile else None)),
            time_control=next(filter(None, named), by_clock),
            clock=clock,
            opponent_clock=clock if context.opponent_clock is None else context.opponent_clock,
        )

    def _predict(self, board: chess.Board, setting: "Setting") -> "Prediction":
        assert self._model is not None
        return self._model.predict(board, [setting], self._profile, searches=True)[0]

    def _seconds(self, ply: int, setting: "Setting") -> tuple[float | None, ...]:
        """Spent on the last moves, by the clocks that it has been shown. One who replies at once is not told."""
        if not self.settings["HumanTime"] or setting.clock is None or setting.opponent_clock is None:
            return ()
        clocks = {earlier: left for earlier, left in self._clocks.items() if ply - 6 <= earlier < ply - 2}
        self._clocks = clocks = clocks | {ply - 2: setting.clock, ply - 1: setting.opponent_clock}  # after each ply
        increment = (setting.time_control or BLITZ).increment
        plies = range(ply - 1, ply - 5, -1)
        return tuple(
            clocks[each - 2] - clocks[each] + increment if {each - 2, each} <= clocks.keys() else None for each in plies
        )

    def decide(self, turn: Turn) -> Decision:
        from kibitz.players.human_dial import choose, notch_for, search

        started, setting = time.monotonic(), self._setting(turn.context, turn.limits)
        setting = replace(setting, seconds=self._seconds(turn.board.ply(), setting))
        prediction, allowed = self._predict(turn.board, setting), set(turn.moves)
        chances = {move: share for move, share in prediction.moves.items() if move in allowed}
        move, resigns, nodes = next(iter(chances)), False, 1
        assert self._model is not None
        team, worth = self._model.seeker.team, prediction.worth
        if self.settings["Style"] == "Realistic":
            notch = notch_for(self._model.dial, setting.rating, setting.time_control or BLITZ)
            choice = choose(team, turn.board, chances, prediction.scores, notch)
            move, nodes = self._dice.choices(choice.moves, choice.shares)[0], team.nodes
            # People play on while an opponent like theirs may still go wrong, and the weaker, the longer.
            is_hopeless = max(choice.centipawns) <= -HOPELESS and prediction.wdl[2] > SURE_LOSS
            self._hopeless = self._hopeless + 1 if is_hopeless else 0
            resigns = self._hopeless > (STRONGEST - setting.rating) / 400
        # The model's own chances are mostly the gap in ratings, which would mislead whoever resigns by score.
        if worth is None or len(chances) < len(prediction.moves):
            (worth,) = search(team, turn.board, list(chances), 1, SCORE_DEPTH).values()
        scale = team.evaluation.scale
        offers_draw = (
            prediction.wdl[1] > 0.7 and turn.board.halfmove_clock >= 12 and turn.board.ply() >= self._offered + 30
        )
        self._offered = turn.board.ply() if offers_draw else self._offered
        # Drawn whether or not it is used, so that a seed gives the same game at either speed.
        seconds = self._thinking_time(prediction, turn.limits)
        if self.settings["HumanTime"] and not turn.control.pondering:
            turn.control.wait(max(started + seconds - time.monotonic(), 0))
        lines = (Line(moves=(move,), score=scale.score(worth), wdl=scale.wdl(worth), depth=1),)
        return Decision(
            move=move,
            lines=lines,
            nodes=nodes,
            probabilities=prediction.moves,
            resigns=resigns,
            offers_draw=offers_draw,
        )

    def _thinking_time(self, prediction: "Prediction", limits: Limits) -> float:
        deviation = min(max(self._dice.gauss(), -2), 2) * prediction.seconds_spread
        most = [LONGEST_THOUGHT, math.expm1(math.log1p(prediction.seconds) + deviation)]
        overhead = int(self.settings[MOVE_OVERHEAD.name]) / 1000
        if limits.movetime is not None:
            most.append(limits.movetime - overhead)
        if limits.clock is not None:
            spare = limits.clock - 1 - 20 * overhead  # the last of the clock is kept for moving at once
            most.append(min(CLOCK_SHARE * spare + limits.increment / 2, spare / 2))
        return min(most)

    def accepts_draw(self, board: chess.Board, colour: chess.Color, context: Context | None = None) -> bool:
        """When worse, or when it is a draw anyway; hardly ever in the opening."""
        self.prepare()
        setting = self._setting(context or Context(), Limits())
        if board.turn != colour:
            ratings = setting.opponent or setting.rating, setting.rating
            setting = replace(
                setting,
                rating=ratings[0],
                opponent=ratings[1],
                clock=setting.opponent_clock,
                opponent_clock=setting.clock,
            )
        win, draw, loss = self._predict(board, setting).wdl[:: 1 if board.turn == colour else -1]
        return loss - win > (0.4 if board.fullmove_number < 20 else 0.1) or (draw > 0.5 and win - loss < 0.1)
