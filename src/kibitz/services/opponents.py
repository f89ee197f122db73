"""Whom a page may ask to play. A request names one by its key, and so never a program or a path."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from kibitz.errors import FormatError, SpecError
from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.library.database import PROFILES
from kibitz.models.human.profile import load_profile
from kibitz.players.museum.cards import CARDS
from kibitz.players.protocol import Player
from kibitz.players.registry import PLAYERS, make_player
from kibitz.services.workshop import Workshop

Group = Literal["Like a person", "Engines", "From chess history", "Experiments", "Your own"]
SPARRING_PARTNER = "human"

_KNOWN: dict[str, tuple[Group, str, str, str]] = {
    SPARRING_PARTNER: (
        "Like a person",
        "Sparring partner",
        "Choose a rating, and it plays like people who have it: their openings, and their mistakes.",
        f"{WEAKEST} to {STRONGEST}",
    ),
    "engine": ("Engines", "Kibitz at full strength", "The engine that reviews your games.", "Beyond any person"),
    "classical": (
        "Engines",
        "Classical engine",
        "The same search, but it judges positions by rules that people wrote.",
        "Grandmaster or more",
    ),
    "zero": (
        "Experiments",
        "Self-taught net",
        "Learnt chess from the rules alone by playing itself, as AlphaZero did.",
        "Club player",
    ),
    "cnn": (
        "Experiments",
        "Grandmaster imitator",
        "Guesses what a grandmaster would play, and never looks ahead.",
        "Beginner",
    ),
    "random": ("Experiments", "Random mover", "Plays any legal move.", "None at all"),
}
_PLAINER_TITLES = {"nss": "Newell, Shaw and Simon's program"}
_FAME = {
    "turochamp": "The first chess program, which Alan Turing ran with pencil and paper.",
    "nss": "Picks goals as a person would, and plays the first move that is good enough.",
    "machack": "The first program to play in a tournament against people.",
    "macedonian": "Mates with king and rook by following rules, and plays nothing else.",
    "chess45": "Showed that looking at every move beats picking a few.",
    "belle": "The first machine to earn a master's rating.",
    "hitech": "Studies the position first, and then knows which patterns to look for.",
    "fritz": "Knows little and calculates fast, on a home computer.",
    "deepblue": "After the machine that beat Kasparov, without its special chips.",
    "flounder": "A student project that learnt to judge positions from results.",
}


@dataclass(frozen=True)
class Opponent:
    key: str
    group: Group
    name: str
    summary: str
    strength: str
    spec: str
    profile: Path | None = None
    start: str | None = None
    """For one that cannot play from the usual start, a FEN in which it is White."""

    def player(self) -> Player:
        player = make_player(self.spec)
        if self.profile:
            player.set_option("Profile", str(self.profile))
        return player


def _exhibit(kind: str) -> Opponent:
    card = CARDS[kind]
    name = f"{_PLAINER_TITLES.get(kind, card.title)} ({card.year})"
    strength = f"About {50 * round(card.measured / 50)}" if card.measured else "One ending only"
    summary = _FAME.get(kind, card.idea)
    return Opponent(kind, "From chess history", name, summary, strength, kind, start=PLAYERS[kind].start)


def profile_key(path: Path) -> str:
    return f"profile {path.name}"


def _from_profile(path: Path) -> Opponent:
    profile = load_profile(path)
    summary = f"Has the openings and habits seen in {profile.games:,} of their games."
    return Opponent(
        profile_key(path), "Like a person", f"Like {profile.name}", summary, f"About {profile.rating}", "human", path
    )


class Opponents:
    """The registry's players, the profiles in the data folder, and the workshop's specs. Raises SpecError."""

    def __init__(self, shop: Workshop) -> None:
        self._profiles = shop.home / PROFILES
        self._fixed = [Opponent(kind, *described, kind) for kind, described in _KNOWN.items()]
        self._fixed += map(_exhibit, CARDS)
        for spec in shop.specs:
            name = make_player(spec).name
            self._fixed.append(Opponent(f"own {name}", "Your own", name, "Named on the command line.", "", spec))

    @cached_property
    def analysts(self) -> list[Opponent]:
        """Those that search, and can show several lines."""
        return [each for each in self._fixed if {"MultiPV", "Hash"} <= each.player().settings.keys()]

    def all(self) -> list[Opponent]:
        found = list(self._fixed)
        for path in sorted(self._profiles.glob("[!.]*")):
            with suppress(FormatError):  # a damaged profile is no reason to offer nobody
                found.append(_from_profile(path))
        return found

    def find(self, key: str) -> Opponent:
        for opponent in self._fixed:
            if opponent.key == key:
                return opponent
        for path in self._profiles.glob("[!.]*"):
            if profile_key(path) == key:
                return _from_profile(path)
        raise SpecError(f"there is no opponent called {key[:60]!r}")
