"""The AlphaZero paper's match, the odds in nodes that would make it even, and its results by opening."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kibitz.arena.entrants import Entrant, Pace
from kibitz.arena.experiments.tables import Progress, Table, unshown
from kibitz.arena.game import Outcome
from kibitz.arena.handicap import level_limit, positions_a_second
from kibitz.arena.series import distinct, play_series, random_starts
from kibitz.arena.starts import Start
from kibitz.arena.statistics import Estimate, estimate
from kibitz.parallel import Workers
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player

OPENING_PLIES = 2
"""Played at random, or the games would all be alike."""
OPENINGS = {
    "A10 English Opening": "c2c4",
    "D06 Queen's Gambit": "d2d4 d7d5 c2c4",
    "A46 Queen's Pawn Game": "d2d4 g8f6 g1f3",
    "E00 Queen's Pawn Game": "d2d4 g8f6 c2c4 e7e6",
    "E61 King's Indian Defence": "d2d4 g8f6 c2c4 g7g6 b1c3",
    "C00 French Defence": "e2e4 e7e6 d2d4 d7d5",
    "B50 Sicilian Defence": "e2e4 c7c5 g1f3 d7d6",
    "B30 Sicilian Defence": "e2e4 c7c5 g1f3 b8c6",
}
"""Those of the paper's first figure."""
_VARIED_PLIES, _VARIED_MOVES = 4, 3
"""After an opening, so many plies are drawn from the net's few likeliest moves."""


def _play(
    own: Entrant, rival: Entrant, games: int, workers: Workers, progress: Progress, starts: Sequence[Start] = ()
) -> list[Outcome]:
    played = []
    for game in play_series(own, rival, starts or random_starts(games, OPENING_PLIES, 1), workers):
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


def _varied(own: Entrant, opening: str, count: int) -> Iterator[Start]:
    """Each twice, once for each colour."""
    dice = random.Random(opening)
    with make_player(own.spec) as player:
        for _ in range(count):
            board = Start(moves=opening).board()
            for _ in range(_VARIED_PLIES):
                likeliest = list(player.play(board, Limits(nodes=1)).probabilities or board.legal_moves)
                board.push(dice.choice(likeliest[:_VARIED_MOVES]))
            yield from [Start(moves=" ".join(map(str, board.move_stack)))] * 2


def by_opening(own: Entrant, rival: Entrant, games: int, workers: Workers, progress: Progress = unshown) -> Table:
    """Wins, draws and losses in so many `games` of each opening, rounded up to pairs."""
    rows: list[list[object]] = []
    total = Counter[tuple[bool, float]]()

    def row(name: str, counts: Counter[tuple[bool, float]]) -> list[object]:
        return [name, *("/".join(str(counts[is_white, each]) for each in (1, 0.5, 0)) for is_white in (True, False))]

    for name, moves in OPENINGS.items():
        starts = list(_varied(own, moves, (games + 1) // 2))
        played = _play(own, rival, len(starts), workers, progress, starts)
        counts = Counter((game.white == own.name, _points(game, own)) for game in played)
        rows.append(row(name, counts))
        total += counts
    return Table(["Opening", "As White", "As Black"], [*rows, row("All", total)])
