"""Whom a page may ask to play. A request names one by its key, and so never a program or a path."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from kibitz.errors import FormatError, SpecError
from kibitz.models.human.person import name_key
from kibitz.models.human.profile import load_profile
from kibitz.players.museum.cards import CARDS
from kibitz.players.protocol import Player
from kibitz.players.registry import PLAYERS, make_player


@dataclass(frozen=True)
class Opponent:
    key: str
    name: str
    summary: str
    spec: str
    profile: Path | None = None
    start: str | None = None

    def player(self) -> Player:
        player = make_player(self.spec)
        if self.profile:
            player.set_option("Profile", str(self.profile))
        return player


def _from_registry(kind: str) -> Opponent:
    entry, card = PLAYERS[kind], CARDS.get(kind)
    name = f"{card.title} ({card.year})" if card else kind.title()
    return Opponent(kind, name, str(card or entry.summary), kind, start=entry.start)


class Opponents:
    """The registry's players, the profiles in the data folder, and `specs` from the command line. Raises SpecError."""

    def __init__(self, home: Path, specs: list[str]) -> None:
        self._profiles = home / "profiles"
        names = sorted((name for name, entry in PLAYERS.items() if not entry.needs), key=lambda name: name != "human")
        self._fixed = list(map(_from_registry, names))
        self._fixed += [
            Opponent(f"own {name}", name, "from the command line", spec)
            for spec in specs
            if (name := make_player(spec).name)
        ]
        self.analysts = [each for each in self._fixed if {"MultiPV", "Hash"} <= each.player().settings.keys()]

    def profile_path(self, player: str) -> Path:
        return self._profiles / f"{hashlib.sha256(name_key(player).encode()).hexdigest()[:16]}.profile"

    def all(self) -> list[Opponent]:
        found = list(self._fixed)
        for path in sorted(self._profiles.glob("[!.]*")):
            try:
                profile = load_profile(path)
            except FormatError:
                continue
            found.append(
                Opponent(
                    f"profile {path.name}",
                    f"Like {profile.name}",
                    f"rated {profile.rating}, from {profile.games} games",
                    "human",
                    path,
                )
            )
        return found

    def find(self, key: str) -> Opponent:
        for opponent in self.all():
            if opponent.key == key:
                return opponent
        raise SpecError(f"there is no opponent called {key[:60]!r}")
