"""Tiny runs of the experiments. The others are run beside their players' tests."""

import shutil

from kibitz.arena.entrants import Pace, enter
from kibitz.arena.experiments.alphazero import OPENINGS, by_opening, equal_match, node_odds
from kibitz.arena.experiments.maia import leela
from kibitz.arena.experiments.museum import hardware, timeline
from kibitz.arena.move_matching import match_moves
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED
from kibitz.parallel import Workers


def test_alphazero():
    own, rival = enter(["zero", "classical,depth=8,name=rival"], Pace(nodes=2))
    with Workers(0) as workers:
        results, speeds = equal_match(own, rival, 2, workers)
        odds, level = node_odds(own, rival, 2, workers)
    assert results.rows == [["White", 0, 0, 1], ["Black", 0, 0, 1]]
    assert [row[0] for row in speeds.rows] == ["zero", "rival"]
    assert odds.rows[0][0] == "64"
    assert all(1 <= sum(row[1:4]) <= 2 for row in odds.rows)
    limits = [int(row[0].replace(",", "")) for row in odds.rows]
    assert level is None or min(limits) <= level <= max(limits)


def test_alphazero_by_opening():
    own, rival = enter(["zero", "classical,depth=6,name=rival"], Pace(nodes=1))
    with Workers(0) as workers:
        *rows, total = by_opening(own, rival, 2, workers).rows
    assert [row[0] for row in rows] == list(OPENINGS)
    assert all(sum(map(int, cell.split("/"))) == 1 for row in rows for cell in row[1:])
    assert sum(int(cell.split("/")[2]) for cell in total[1:]) >= 12


def test_the_machines_at_the_speeds_of_their_days():
    with Workers(0) as workers:
        rows = {row[0]: row[1:] for row in hardware(0.01, 2, [], workers).rows}
    assert list(rows) == ["chess45", "belle", "hitech", "fritz"]
    assert rows["belle"] == ["160,000", 2250, "2250 +-0"]
    assert int(rows["chess45"][2].split()[0]) < 2250


def test_each_player_can_meet_only_its_neighbours():
    specs = [f"belle,depth={depth},name={depth}" for depth in (1, 2, 3)]
    with Workers(0) as workers:
        results = timeline(specs, 2, Pace(depth=1), [], workers, nearest=1)[1]
    assert {name: set(met) for name, met in results.table.items()} == {
        "random": {"1"},
        "1": {"random", "2"},
        "2": {"1", "3"},
        "3": {"2"},
    }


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
