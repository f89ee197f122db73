import random

import chess
import pytest

from kibitz.errors import SpecError
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player
from kibitz.training.spsa import Tuner


def test_noisy_games_lead_to_the_best_values():
    best, dice = {"razoring_margin": 500, "null_depth": 2}, random.Random(0)
    tuner = Tuner(list(best), 4000, 0.02, 1)
    for number in range(4000):
        up, down = (
            sum((value / best[name] - 1) ** 2 for name, value in tuner.nudged(number, side).items()) for side in (1, -1)
        )
        tuner.learn(number, 2 * (down - up) + dice.choice((-1, 0, 1)))
    assert tuner.values == pytest.approx(best, rel=0.12)


def test_parameters_change_the_search_and_can_be_taken_back():
    with make_player("engine") as engine:
        nodes = []
        for text in ("", "reduction_growth:150 null_margin:300", ""):
            engine.set_option("Parameters", text)
            engine.new_game()
            nodes.append(engine.play(chess.Board(), Limits(depth=9)).nodes)
        assert nodes[0] == nodes[2] != nodes[1]
        for text, cause in (("depth:3", "no parameter is called"), ("clock_moves:0", "from 6 to 88")):
            engine.set_option("Parameters", text)
            with pytest.raises(SpecError, match=cause):
                engine.prepare()


def test_a_run_is_kept_in_its_journal(kibitz, tmp_path):
    command = "tune", tmp_path / "run", "futility_*", "--pairs", 6, "--nodes", 300, "--rate", 0.5
    (first,) = kibitz.json(*command)
    assert list(first["values"]) == ["futility_depth", "futility_base", "futility_margin"]
    assert first["values"]["futility_base"] != 130
    assert kibitz.json(*command) == [first]
    assert "another run" in kibitz.error(*command, "--seed", 2)


def test_losses_on_time_are_reported(kibitz, tmp_path):
    done = kibitz("tune", tmp_path / "run", "--pairs", 1, "--tc", "0.001")  # too little for a game on any machine
    assert done.returncode == 0
    assert done.stderr.count("wins on time") == 2
