"""Playing many games, each exactly once, however often the run is cut short."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

from kibitz.arena.entrants import Entrant
from kibitz.arena.game import Outcome, Pairing, Rules, play_game
from kibitz.arena.starts import Start
from kibitz.errors import KibitzError
from kibitz.parallel import Journal, Workers, scratch_journal


@dataclass(frozen=True)
class Event:
    """Round by round, every meeting plays a pair of games from that round's start."""

    meetings: Sequence[tuple[Entrant, Entrant]]
    starts: Sequence[Start] = (Start(),)
    rules: Rules = field(default_factory=Rules)
    seed: int = 1

    def pairing(self, number: int) -> Pairing:
        turn, meeting = divmod(number // 2, len(self.meetings))
        white, black = self.meetings[meeting][:: -1 if number % 2 else 1]
        return Pairing(number, white, black, self.starts[turn % len(self.starts)], self.rules, self.seed)

    def settings(self) -> dict[str, object]:
        """The number of games is not among them, so that a finished event can be made longer."""
        players = [
            f"{each.name}: {each.spec}, {each.pace}"
            for each in dict.fromkeys(each for pair in self.meetings for each in pair)
        ]
        openings = hashlib.sha256(repr(self.starts).encode()).hexdigest()[:12]
        return {
            "kind": "games",
            "list of players": players,
            "number of meetings": len(self.meetings),
            "seed": self.seed,
            "list of openings": openings,
            "set of rules": asdict(self.rules),
        }


def _catch_up(file: IO[bytes], path: Path, journal: Journal) -> None:
    """Add what a kill kept from reaching the file. Nothing in it is ever changed."""
    size, total, missing = file.seek(0, 2), 0, []
    for number, kept in journal.items():
        text, offset = kept["outcome"]["pgn"].encode(), kept["offset"]
        file.seek(offset)
        found, total = file.read(len(text)), total + len(text)
        if not text.startswith(found):
            total = -1
            break
        if found != text:
            missing.append((offset, number, len(found)))
    if total < size:
        raise KibitzError(f"{path} has been changed since its games were played: move it away, or name another file")
    for _, number, written in sorted(missing):
        file.write(journal[number]["outcome"]["pgn"].encode()[written:])
    file.flush()


@contextmanager
def _records(event: Event, path: Path | None) -> Iterator[tuple[Journal, IO[bytes] | None]]:
    if path is None:
        with scratch_journal(event.settings()) as journal:
            yield journal, None
        return
    beside = path.with_name(f"{path.name}.journal")
    if path.exists() and path.stat().st_size and not beside.exists():
        raise KibitzError(f"{path} exists, and is not of a run that can be resumed: move it away, or name another file")
    with Journal(beside, event.settings()) as journal:
        try:
            with path.open("ab+") as file:
                _catch_up(file, path, journal)
                yield journal, file
        finally:
            if not len(journal):  # a run that failed at once must not stand in the way of a corrected one
                journal.close()
                beside.unlink()


def play_event(
    event: Event, games: int, workers: Workers, pgn: Path | None, note: Callable[[int, Outcome], bool]
) -> None:
    """Tell `note` of every game, first those of an earlier run. Once it returns True, no more are played."""
    with _records(event, pgn) as (journal, file):
        is_over = False
        for number, kept in journal.items():
            is_over = note(number, Outcome(**kept["outcome"]))
        if is_over:
            return
        pairings = (event.pairing(number) for number in range(games) if number not in journal)
        for pairing, outcome in workers.run(play_game, pairings):
            journal.add(pairing.number, {"outcome": asdict(outcome), "offset": file.seek(0, 2) if file else 0})
            if file:
                file.write(outcome.pgn.encode())
                file.flush()
            if note(pairing.number, outcome):
                return
