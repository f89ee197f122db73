"""From a spec, `NAME[:ARGUMENT][,key=value...]`, to a player."""

import importlib
import re
from dataclasses import dataclass
from pathlib import Path

from kibitz.errors import SpecError
from kibitz.players.museum.cards import CARDS
from kibitz.players.protocol import Player


@dataclass(frozen=True)
class Entry:
    """A kind of player."""

    module: str
    factory: str
    summary: str
    needs: str | None = None
    """What the spec's argument names, if the player cannot do without one."""
    start: str | None = None
    """For a player that cannot play from the usual start, a FEN in which it is White."""
    weights: str | None = None
    """The name of its shipped weights."""

    def player_class(self) -> type[Player]:
        found: type[Player] = getattr(importlib.import_module(f"kibitz.players.{self.module}"), self.factory)
        return found


def _exhibit(kind: str) -> Entry:
    if kind == "macedonian":
        return Entry("museum.macedonian", "Macedonian", CARDS[kind].idea, start="8/8/8/4k3/8/8/8/R3K3 w - - 0 1")
    return Entry("museum.exhibit", kind.title(), CARDS[kind].idea, weights=kind if kind == "flounder" else None)


PLAYERS = {
    "engine": Entry("engine", "Engine", "the modern search with a neural evaluation (NNUE)", weights="nnue"),
    "classical": Entry("engine", "Classical", "the modern search with a handcrafted evaluation", weights="classical"),
    "human": Entry("human", "Human", "plays like a person of a rating, or like one person", weights="human"),
    "lc0": Entry("nets", "Lc0", "a residual net in Lc0's format, such as Maia's", needs="FILE"),
    "zero": Entry(
        "nets", "Zero", "AlphaZero's tree search, with a net that learned from self-play alone", weights="zero"
    ),
    "cnn": Entry("nets", "Cnn", "a convolutional net taught by grandmasters' moves, with no search", weights="cnn"),
    **{kind: _exhibit(kind) for kind in CARDS},
    "random": Entry("random_mover", "RandomMover", "any legal move"),
    "uci": Entry("outside", "OutsideEngine", "an outside engine that speaks UCI", needs="PROGRAM"),
}

# A comma starts a setting only where `key=` follows, so paths may hold commas.
SETTING = re.compile(r",(?=\s*[\w. -]+=)")


def entry_of(kind: str) -> Entry:
    if kind.casefold() not in PLAYERS:
        raise SpecError(f"no player is called {kind!r}: a spec is NAME[:ARGUMENT][,key=value] for {', '.join(PLAYERS)}")
    return PLAYERS[kind.casefold()]


def kind_of(spec: str) -> str:
    return SETTING.split(spec.strip())[0].partition(":")[0].strip()


def files_of(spec: str) -> list[Path]:
    """The files on which a player's moves depend. Raises SpecError."""
    from kibitz.formats.weights import SHIPPED

    weights = entry_of(kind_of(spec)).weights
    with make_player(spec) as player:
        return player.files() + ([SHIPPED / f"{weights}.safetensors"] if weights else [])


def make_player(spec: str) -> Player:
    """Make the player that `spec` names, such as `engine,threads=2` or `human:1500`. Raises SpecError.

    The key `name` sets what the player is called in tables and PGN; any other key is one of its options.
    """
    head, *settings = SETTING.split(spec.strip())
    kind, _, argument = (part.strip() for part in head.partition(":"))
    entry = entry_of(kind)
    if entry.needs and not argument:
        raise SpecError(f"{kind} needs an argument: {kind}:{entry.needs}")
    player = entry.player_class()()
    player.name = spec.strip()
    if argument:
        if player.ARGUMENT is None:
            raise SpecError(f"{kind} takes no argument, but was given {argument!r}")
        player.set_option(player.ARGUMENT, argument)
    for setting in settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if key.casefold() == "name":
            player.name = value
        else:
            player.set_option(key, value)
    return player
