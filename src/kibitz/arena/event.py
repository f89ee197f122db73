"""Playing many games, each exactly once, however often the run is cut short."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

from kibitz.arena.entrants import Entrant
from kibitz.arena.game import Outcome, Pairing, Rules, play_game
from kibitz.arena.starts import Start
from kibitz.errors import OutputError
from kibitz.files import check_output, is_stream, streaming
from kibitz.parallel import Journal, JournalError, OtherRunError, Workers, scratch_journal

_OPENINGS = "list of openings"


def _digest(starts: Sequence[Start]) -> str:
    return hashlib.sha256(repr(starts).encode()).hexdigest()[:12]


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

    @property
    def entrants(self) -> list[Entrant]:
        return list(dict.fromkeys(each for pair in self.meetings for each in pair))

    def files(self) -> list[Path]:
        return [path for each in self.entrants for path in each.files()]

    def settings(self) -> dict[str, object]:
        """The number of games is not among them, so that a finished event can be made longer."""
        return {
            "kind": "games",
            "list of players": [f"{each.name}: {each.spec}, {each.pace}" for each in self.entrants],
            "number of meetings": len(self.meetings),
            "seed": self.seed,
            _OPENINGS: _digest(self.starts),
            "set of rules": asdict(self.rules),
        }


def _journal_beside(pgn: Path) -> Path:
    return pgn.with_name(f"{pgn.name}.journal")


def check_record(pgn: Path | None, force: bool, inputs: Sequence[Path | None] = ()) -> None:
    """The rule for outputs. Whether a file with a journal is this run's own shows once `play_event` opens them."""
    if pgn and not is_stream(pgn) and not pgn.is_dir():
        check_output(_journal_beside(pgn), True, inputs)
        force = force or _journal_beside(pgn).exists()
    check_output(pgn, force, inputs)


def began_without_openings(pgn: Path | None) -> bool:
    """Whether a journal of version 1 lies beside `pgn`, whose games all start from the initial position."""
    if pgn and pgn.name:
        with suppress(JournalError), Journal(_journal_beside(pgn), None) as journal:
            return journal.version == 1 and journal.settings.get(_OPENINGS) == _digest([Start()])
    return False


def _kept_games(journal: Journal) -> Iterator[tuple[int, Outcome, int]]:
    """Each one's number, outcome, and offset in the PGN file."""
    for number, kept in journal.items():
        try:
            yield number, Outcome(**kept["outcome"]), int(kept["offset"])
        except (KeyError, TypeError):
            raise OtherRunError(f"{journal.path} is damaged: game {number + 1} cannot be read") from None


def _catch_up(file: IO[bytes], journal: Journal) -> bool:
    """Add what a kill kept from reaching the file. Returns False, and adds nothing, if it holds anything else."""
    size, total, missing = file.seek(0, 2), 0, []
    for number, outcome, offset in _kept_games(journal):
        text = outcome.pgn.encode()
        file.seek(offset)
        found, total = file.read(len(text)), total + len(text)
        if not text.startswith(found):
            return False
        if found != text:
            missing.append((offset, number, len(found)))
    if total < size:
        return False
    for _, number, written in sorted(missing):
        file.write(journal[number]["outcome"]["pgn"].encode()[written:])
    file.flush()
    return True


@contextmanager
def _resumed_record(event: Event, path: Path, force: bool) -> Iterator[tuple[Journal, IO[bytes]]]:
    with Journal(_journal_beside(path), event.settings(), event.files(), force=force) as journal:
        try:
            with path.open("ab+") as file:
                if not _catch_up(file, journal):
                    if not force:
                        raise OutputError(
                            f"{path} is not as this run left it: choose another name, or replace it with --force"
                        )
                    file.truncate(0)
                    _catch_up(file, journal)
                yield journal, file
        finally:
            if not len(journal):  # a run that failed at once must not stand in the way of a corrected one
                journal.close()
                journal.path.unlink()
                if path.is_file() and not path.is_symlink() and not path.stat().st_size:
                    path.unlink()


@contextmanager
def _records(event: Event, path: Path | None, force: bool) -> Iterator[tuple[Journal, IO[bytes] | None]]:
    check_record(path, force, event.files())
    if path and not is_stream(path):
        with _resumed_record(event, path, force) as records:
            yield records
        return
    with scratch_journal(event.settings(), event.files()) as journal:
        if path is None:
            yield journal, None
            return
        with streaming(path) as stream:
            stream.writelines(outcome.pgn for _, outcome, _ in _kept_games(journal))
            yield journal, stream.buffer


def play_event(
    event: Event,
    games: int,
    workers: Workers,
    pgn: Path | None,
    note: Callable[[int, Outcome], bool],
    *,
    force: bool = False,
) -> None:
    """Tell `note` of every game, first those of an earlier run. Once it returns True, no more are played.

    `force` replaces a PGN file or a journal that is not this run's. Raises OutputError and JournalError.
    """
    with _records(event, pgn, force) as (journal, file):
        is_over = False
        for number, outcome, _ in _kept_games(journal):
            is_over = note(number, outcome)
        if is_over:
            return
        pairings = (event.pairing(number) for number in range(games) if number not in journal)
        for pairing, outcome in workers.run(play_game, pairings):
            offset = file.seek(0, 2) if file and file.readable() else 0
            journal.add(pairing.number, {"outcome": asdict(outcome), "offset": offset})
            if file:
                file.write(outcome.pgn.encode())
                file.flush()
            if note(pairing.number, outcome):
                return
