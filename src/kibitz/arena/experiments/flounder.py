"""The two tables of the Flounder poster."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from kibitz.arena.entrants import Entrant
from kibitz.arena.experiments.tables import Progress, Table, unshown
from kibitz.arena.series import distinct, mean_text, play_series, random_starts
from kibitz.arena.suite import run_suite, theme_of
from kibitz.formats.epd import Record
from kibitz.parallel import Workers

THEMES = 13


def _part(theme: str) -> str:
    """A part of the suite is known by its first word, since the rest of its name varies from line to line."""
    return theme.partition(" ")[0]


def solved_by_theme(
    solvers: Sequence[Entrant], suite: Sequence[Record], workers: Workers, progress: Progress = unshown
) -> Table:
    """Positions solved in the first themes of the Strategic Test Suite."""
    themes: dict[str, str] = {}
    for record in suite:
        themes.setdefault(_part(theme_of(record)), theme_of(record))
    themes = dict(islice(themes.items(), THEMES))
    records = [record for record in suite if _part(theme_of(record)) in themes]
    solved = {entrant.name: Counter[str]() for entrant in solvers}
    for entrant in solvers:
        for number, answer in enumerate(run_suite(entrant, records, workers)):
            solved[entrant.name][_part(answer.theme)] += answer.solved
            progress(number / len(records), entrant.name)
    rows: list[list[object]] = [[name, *(each[part] for each in solved.values())] for part, name in themes.items()]
    return Table(["Theme", *solved], [*rows, ["All", *(each.total() for each in solved.values())]])


def survival(
    pupils: Sequence[Entrant], teacher: Entrant, games: int, seed: int, workers: Workers, progress: Progress = unshown
) -> Table:
    """How many moves each pupil lasts in the games that it loses."""
    rows: list[list[object]] = []
    for number, pupil in enumerate(pupils):
        progress(number / len(pupils), pupil.name)
        played = play_series(pupil, teacher, random_starts(games, 2, seed), workers)
        lost = [game for game in played if game.points == (game.black == pupil.name)]
        rows.append([pupil.name, len(lost), mean_text([game.moves for game in distinct(lost)])])
    return Table(["Player", "Games lost", "Moves to mate"], rows)
