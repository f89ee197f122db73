"""Showing a tournament's ratings."""

from kibitz.apps.cli.console import print_table
from kibitz.arena.ratings import Results, Standing


def print_standings(standings: list[Standing], results: Results) -> None:
    """With a cross-table of points, where there are few enough players to read one."""
    rivals = standings if len(standings) <= 20 else []

    def cell(one: Standing, other: Standing) -> str:
        found = results.table[one.name].get(other.name)
        return f"{found[2] + found[1] / 2:g}/{sum(found)}" if found else "."

    rows = (
        [
            place,
            each.name,
            f"{each.rating:.0f}",
            f"{each.error:.0f}",
            each.games,
            f"{each.points / each.games:.1%}",
            *(cell(each, other) for other in rivals),
        ]
        for place, each in enumerate(standings, 1)
    )
    print_table(
        ["", "Player", "Elo", "+-", "Games", "Score", *(str(place + 1) for place in range(len(rivals)))], rows, left=2
    )
