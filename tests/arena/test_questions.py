"""Suites and move matching."""

import math

import pytest

from kibitz.arena.move_matching import questions
from kibitz.formats.pgn.reading import read_games

MATE = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -"


def test_a_suite_scores_each_kind_of_question(kibitz, tmp_path):
    lines = 'bm Rd8#; id "a.1"', 'am Rd8#; id "a.2"', 'dm 1; id "b.1"', 'bm h3; c0 "h3=10, Rd8#=4"; id "b.2"', 'id "c"'
    (suite := tmp_path / "suite.epd").write_text("".join(f"{MATE} {line};\n" for line in lines))
    (summary,) = kibitz.json("suite", "engine", suite, "--depth", 3)
    assert (summary["positions"], summary["solved"], summary["points"]) == (4, 2, 6)
    assert summary["themes"]["b"] == {"positions": 2, "solved": 1, "points": 5, "most": 11}


def test_the_protocol_skips_the_opening_and_the_scramble_and_shows_no_later_clock():
    clocks = [*range(59, 49, -1), 40, 45, 29, 44, 28, 43]
    moves = " ".join(
        f"{san} {{[%clk 0:00:{left}]}}" for san, left in zip(["Nf3", "Nf6", "Ng1", "Ng8"] * 4, clocks, strict=True)
    )
    (game,) = read_games(f'[WhiteElo "1200"]\n[BlackElo "1800"]\n\n{moves} 1-0'.encode())
    seen = [
        (board.ply(), context.rating, context.clock, context.opponent_clock) for board, context, _ in questions(game)
    ]
    assert seen == [(10, 1200, 51, 50), (11, 1800, 50, 40), (12, 1200, 40, 45), (13, 1800, 45, 29)]


def test_log_loss_and_bands(kibitz, tmp_path, rated_games):
    (games := tmp_path / "games.pgn").write_text(rated_games(12, 14))
    uniform, engine = kibitz.json("move-match", "random", "engine", games, "--plot", tmp_path / "plot.png")
    choices = [board.legal_moves.count() for game in read_games(games) for board, _, _ in questions(game)]
    assert uniform["positions"] == uniform["groups"]["1400-1699"]["positions"] == 48
    assert uniform["log_loss"] == pytest.approx(sum(map(math.log, choices)) / 48)
    assert engine["log_loss"] is None
    assert (tmp_path / "plot.png").stat().st_size


def test_the_maia_experiment(kibitz, tmp_path, rated_games, lc0_file, program):
    (games := tmp_path / "games.pgn").write_text(rated_games(3, 14))
    options = "--nets", lc0_file.parent, "--stockfish", program("stockfish"), "--depth", 1
    rows = {row.pop("player"): row for row in kibitz.json("experiment", "maia", games, *options)}
    assert list(rows) == ["human", "Maia 1500", "Stockfish depth 1", "Maia of the mover's rating"]
    assert rows["Maia 1500"] == rows["Maia of the mover's rating"]
