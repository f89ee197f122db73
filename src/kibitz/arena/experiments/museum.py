"""The museum's programs side by side."""

from collections.abc import Sequence
from itertools import combinations, cycle, islice
from pathlib import Path

from kibitz.arena.adjudication import Adjudication
from kibitz.arena.entrants import Entrant, Pace, enter
from kibitz.arena.event import Event, play_event
from kibitz.arena.experiments.tables import Progress, Table, unshown
from kibitz.arena.game import Outcome, Rules
from kibitz.arena.ratings import Results, Standing
from kibitz.arena.series import distinct, mean_text, play_series, random_starts, scattered
from kibitz.arena.starts import Start
from kibitz.parallel import Workers
from kibitz.players.museum.cards import CARDS
from kibitz.players.registry import PLAYERS, entry_of, kind_of

ANCHOR, _FAST_ANCHOR = "chess45", "belle"
_LINKS = 2, 4, 8, 16, 32, 64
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


def _rate(
    entrants: Sequence[Entrant],
    games: int,
    nearest: int | None,
    openings: Sequence[Start],
    workers: Workers,
    progress: Progress,
    pgn: Path | None,
    force: bool,
) -> Results:
    """Each meets the `nearest` on either side of it, or else all, since a lopsided game tells next to nothing."""
    places = combinations(range(len(entrants)), 2)
    meetings = [(entrants[one], entrants[other]) for one, other in places if other - one <= (nearest or other)]
    pairs, results = (games + 1) // 2, Results()
    event, total = Event(meetings, _starts(openings, pairs), Rules(Adjudication(1000))), 2 * pairs * len(meetings)

    def note(number: int, outcome: Outcome) -> bool:
        results.add(outcome.white, outcome.black, outcome.points, outcome.identity)
        progress(number / total, f"{number}/{total} games")
        return False

    play_event(event, total, workers, pgn, note, force=force)
    return results


def timeline(
    specs: Sequence[str],
    games: int,
    pace: Pace,
    openings: Sequence[Start],
    workers: Workers,
    progress: Progress = unshown,
    *,
    nearest: int | None = None,
    pgn: Path | None = None,
    force: bool = False,
) -> tuple[list[Standing], Results]:
    """`games` for each two that meet, with Chess 4.5 at its rating of old."""
    names = specs or [name for name in EVERYONE if not PLAYERS[name].start]
    entrants = enter(dict.fromkeys(["random", *names]), pace)
    results = _rate(entrants, games, nearest, openings, workers, progress, pgn, force)
    # Random play scores next to nothing, which would make every interval from it wide.
    return results.standings((ANCHOR, CARDS[ANCHOR].rating or 0) if ANCHOR in names else ("random", 0)), results


def hardware(
    seconds: float, games: int, openings: Sequence[Start], workers: Workers, progress: Progress = unshown
) -> Table:
    """The machines that had a rating, each with the nodes that it searched in so many `seconds` in its day.

    Chess 4.5 is a hundred times slower than the rest, and would lose every game. So copies of it at speeds between
    link it to them.
    """
    machines = {name: card.node_rate for name, card in CARDS.items() if card.node_rate and card.rating}
    rates = [(ANCHOR, f"{ANCHOR} x{factor}", factor * machines[ANCHOR]) for factor in _LINKS]
    rates = sorted([*rates, *((name, name, rate) for name, rate in machines.items())], key=lambda each: each[2])
    specs = (f"{kind},name={name},nodes={max(round(rate * seconds), 1)}" for kind, name, rate in rates)
    results = _rate(enter(specs, Pace()), games, 2, openings, workers, progress, None, False)
    found = {each.name: each for each in results.standings((_FAST_ANCHOR, CARDS[_FAST_ANCHOR].rating or 0))}
    rows: list[list[object]] = [
        [name, f"{rate:,}", CARDS[name].rating, f"{found[name].rating:.0f} +-{found[name].error:.0f}"]
        for name, rate in machines.items()
    ]
    return Table(["Player", "Nodes a second", "Rating then", "Here"], rows)
