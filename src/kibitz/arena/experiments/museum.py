"""The museum's programs side by side."""

from collections.abc import Sequence
from itertools import combinations, cycle, islice
from pathlib import Path

from kibitz.arena.adjudication import Adjudication
from kibitz.arena.entrants import Pace, enter
from kibitz.arena.event import Event, play_event
from kibitz.arena.experiments.tables import Progress, Table, unshown
from kibitz.arena.game import Outcome, Rules
from kibitz.arena.ratings import Results, Standing
from kibitz.arena.series import distinct, mean_text, play_series, random_starts, scattered
from kibitz.arena.starts import Start
from kibitz.parallel import Workers
from kibitz.players.museum.cards import CARDS
from kibitz.players.registry import PLAYERS, entry_of, kind_of

ANCHOR = "chess45"
EVERYONE = [*CARDS, "human", "classical", "engine"]


def _starts(openings: Sequence[Start], count: int) -> list[Start]:
    """With no openings, a random move by each side."""
    return list(islice(cycle(openings), count)) if openings else random_starts(count, 2, 1)


def mates(
    specs: Sequence[str],
    games: int,
    pace: Pace,
    openings: Sequence[Start],
    workers: Workers,
    progress: Progress = unshown,
) -> tuple[Table, dict[str, list[int]]]:
    """Each program plays itself. Also returns the lengths of each one's games that ended in mate."""
    rows: list[list[object]] = []
    lengths = {}
    for spec in specs or EVERYONE:
        one, other = enter([spec, spec], pace)
        own, mated = entry_of(kind_of(spec)).start, []
        starts = scattered(own, games, 1) if own else _starts(openings, games)
        for number, game in enumerate(play_series(one, other, starts, workers)):
            mated += [game] * (game.cause == "checkmate")
            progress(number / games, one.name)
        lengths[one.name] = [game.moves for game in distinct(mated)]
        seconds = mean_text([game.seconds for game in distinct(mated)], 2)
        rows.append([one.name, len(mated), games - len(mated), mean_text(lengths[one.name]), seconds])
    return Table(["Player", "Mates", "None", "Moves to mate", "Seconds to mate"], rows), lengths


def timeline(
    specs: Sequence[str],
    games: int,
    pace: Pace,
    openings: Sequence[Start],
    workers: Workers,
    progress: Progress = unshown,
    *,
    pgn: Path | None = None,
    force: bool = False,
) -> tuple[list[Standing], Results]:
    """A round robin of `games` for each two that meet, with Chess 4.5 at its rating of old."""
    names = specs or [name for name in EVERYONE if not PLAYERS[name].start]
    meetings = list(combinations(enter(dict.fromkeys(["random", *names]), pace), 2))
    pairs, results = (games + 1) // 2, Results()
    event, total = Event(meetings, _starts(openings, pairs), Rules(Adjudication(1000))), 2 * pairs * len(meetings)

    def note(number: int, outcome: Outcome) -> bool:
        results.add(outcome.white, outcome.black, outcome.points, outcome.identity)
        progress(number / total, f"{number}/{total} games")
        return False

    play_event(event, total, workers, pgn, note, force=force)
    # Random play scores next to nothing, which would make every interval from it wide.
    return results.standings((ANCHOR, CARDS[ANCHOR].rating or 0) if ANCHOR in names else ("random", 0)), results
