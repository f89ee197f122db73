"""Tiny runs of the experiments with `zero`. The others are run beside their players' tests."""

import shutil

from kibitz.arena.entrants import Pace, enter
from kibitz.arena.experiments.alphazero import equal_match, node_odds
from kibitz.arena.experiments.maia import leela
from kibitz.arena.move_matching import match_moves
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED
from kibitz.parallel import Workers


def test_alphazero():
    own, rival = enter(["zero", "classical,depth=4,name=rival"], Pace(nodes=2))
    with Workers(0) as workers:
        results, speeds = equal_match(own, rival, 2, workers)
        odds, level = node_odds(own, rival, 2, workers)
    assert results.rows == [["White", 0, 0, 1], ["Black", 0, 0, 1]]
    assert [row[0] for row in speeds.rows] == ["zero", "rival"]
    assert odds.rows[0][0] == "64"
    assert all(1 <= sum(row[1:4]) <= 2 for row in odds.rows)
    limits = [int(row[0].replace(",", "")) for row in odds.rows]
    assert level is None or min(limits) <= level <= max(limits)


def test_leela(tmp_path, rated_games):
    (tmp_path / "snapshots").mkdir()
    for step in (0, 5, 20, 40, 100):
        shutil.copy(SHIPPED / "zero.safetensors", tmp_path / "snapshots" / f"{step:06}.safetensors")
    games = list(read_games(rated_games(2, 14).encode()))

    def measure(entrants):
        with Workers(0) as workers:
            return {each.name: match_moves(each, lambda: games, workers, lambda _: None) for each in entrants}

    positions = {name: rows["positions"].sum() for name, rows in leela(tmp_path, 1, measure).items()}
    assert positions == {f"zero at step {step}": 8 for step in (5, 40, 100)}
