"""The AlphaZero paper's match, and the odds in nodes that would make it even."""

from collections import Counter
from dataclasses import replace

from kibitz.arena.entrants import Entrant, Pace
from kibitz.arena.experiments.tables import Progress, Table, unshown
from kibitz.arena.game import Outcome
from kibitz.arena.handicap import level_limit, positions_a_second
from kibitz.arena.series import distinct, play_series, random_starts
from kibitz.arena.statistics import Estimate, estimate
from kibitz.parallel import Workers

OPENING_PLIES = 2
"""Played at random, or the games would all be alike."""


def _play(own: Entrant, rival: Entrant, games: int, workers: Workers, progress: Progress) -> list[Outcome]:
    played = []
    for game in play_series(own, rival, random_starts(games, OPENING_PLIES, 1), workers):
        played.append(game)
        progress(len(played) / games, f"{rival.name} at {rival.pace.nodes or 'unlimited'} nodes")
    return played


def _points(game: Outcome, own: Entrant) -> float:
    return game.points if game.white == own.name else 1 - game.points


def equal_match(
    own: Entrant, rival: Entrant, games: int, workers: Workers, progress: Progress = unshown
) -> tuple[Table, Table]:
    """The results by colour, and the speeds of the two."""
    counts = Counter(
        (game.white == own.name, _points(game, own)) for game in _play(own, rival, games, workers, progress)
    )
    rows: list[list[object]] = [
        [colour, *(counts[colour == "White", points] for points in (1, 0.5, 0))] for colour in ("White", "Black")
    ]
    speeds: list[list[object]] = [[each.name, f"{positions_a_second(each):,.0f}"] for each in (own, rival)]
    return Table([f"{own.name} as", "Wins", "Draws", "Losses"], rows), Table(["Player", "Positions a second"], speeds)


def node_odds(
    own: Entrant, rival: Entrant, games: int, workers: Workers, progress: Progress = unshown
) -> tuple[Table, float | None]:
    """The result at each limit that was tried on the rival's nodes, and the limit at which the two are level."""
    rows: list[list[object]] = []

    def lead_at(limit: int) -> Estimate:
        played = distinct(_play(own, replace(rival, pace=Pace(nodes=limit)), games, workers, progress))
        counts = Counter(_points(game, own) for game in played)
        found = estimate([counts[quarters / 4] for quarters in range(5)])
        rows.append([f"{limit:,}", counts[1], counts[0.5], counts[0], f"{found.elo:+.0f} +-{found.error:.0f}"])
        return found

    level = level_limit(lead_at)
    return Table([f"Nodes for {rival.name}", "Wins", "Draws", "Losses", "Elo"], rows), level
