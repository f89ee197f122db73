"""Flounder's training, and the experiments as commands."""

import json

import chess
import numpy as np
import pytest

from kibitz.evaluation.slots import CENTIPAWNS, FEATURES, FIRST_SLOT, describe, load_slots, log_odds
from kibitz.formats.weights import load_weights, save_weights
from kibitz.native import as_array
from kibitz.rules.conversion import position_of
from kibitz.training.flounder.learning import expectation, new_net, slopes_of
from kibitz.training.flounder.playing import Thinker, returns
from kibitz.training.flounder.runs import Run


def features_of(board):
    describe(position_of(board), as_array(features := np.zeros(FEATURES, np.float32)))
    return features


def test_a_slot_knows_its_least_valuable_attacker():
    slots = features_of(chess.Board("4k3/8/2p5/3Q3r/8/8/8/4K3 w - - 0 1"))[FIRST_SLOT:].reshape(32, 4)
    assert np.flatnonzero(slots[:, 0]).tolist() == [14, 15, 16, 28, 31]
    assert slots[[14, 15, 16], 3].tolist() == pytest.approx([1, 0, 2 / 6])


def test_the_kernel_agrees_with_the_trainer(random_game):
    net = load_slots()
    for board in (random_game(seed, 31 + seed) for seed in range(5)):
        odds = log_odds(as_array(net.ravel()), position_of(board))
        assert expectation(net, features_of(board)[None])[0] == pytest.approx(1 / (1 + np.exp(-odds)), abs=1e-5)


def test_the_slopes_are_the_gradient(random_game):
    net, features = new_net(0).astype(float), np.array([features_of(random_game(seed, 30)) for seed in range(4)])
    direction = np.random.default_rng(0).normal(0, 1e-7, net.shape)
    gain = np.log(expectation(net + direction, features)).mean() - np.log(expectation(net, features)).mean()
    assert gain == pytest.approx(-(slopes_of(net, features, np.ones(4)) * direction).sum(), rel=1e-3)


def test_returns_are_sums_of_fading_differences():
    values = np.array([0.5, 0.7, 0.4])
    assert returns(values, 1.0, 0.7)[0] == pytest.approx(0.5 + 0.2 - 0.7 * 0.3 + 0.7**2 * 0.6)


def test_a_discount_makes_a_late_loss_better_than_an_early_one():
    early, late = (returns(np.full(moves, 0.5), 0.0, 1.0, 0.9)[0] for moves in (1, 3))
    assert (early, late) == pytest.approx((0.05, 0.5 - 0.5 * 0.9**3))


def test_a_leaf_is_the_position_that_gave_the_search_its_value(random_game):
    net = load_slots()
    thinker, leaves = Thinker(net, 3000), 0
    for board in (random_game(seed, 20 + seed) for seed in range(8)):
        found = thinker.think(board)
        if leaf := thinker.leaf(board, found):
            expected, leaves = expectation(net, leaf[0][None])[0], leaves + 1
            own = expected if leaf[1] == board.turn else 1 - expected
            assert own == pytest.approx(1 / (1 + np.exp(-found.score / CENTIPAWNS)), abs=0.005)
            assert leaf[0][1] == leaf[1]
    assert leaves >= 4


def test_it_learns_from_itself_and_draws_its_curve(kibitz, rated_games, tmp_path):
    (games := tmp_path / "games.pgn").write_text(rated_games(5).replace("*", "1-0"))
    for batches in (1, 2):
        options = "--nodes", 100, "--batches", batches, "--out", tmp_path / "net", "--plot", tmp_path / "curve.png"
        assert kibitz("train", "flounder", games, *options).returncode == 0
    run = Run.load(tmp_path / "net")
    assert (run.recipe["preset"], run.batches, len(run.curve)) == ("tuned", 2, 2)
    assert (run.net != run.pretrained).any()
    assert (tmp_path / "curve.png").stat().st_size > 1000


@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_a_run_from_before_presets_goes_on_as_the_posters(flags, kibitz, tmp_path):
    (games := tmp_path / "games.pgn").write_text("")
    notes = {"recipe": json.dumps({"games": ["games.pgn"], "nodes": 100, "seed": 0}), "batches": "3"}
    save_weights(net := tmp_path / "net", "flounder", 1, {"net": load_slots()}, notes)
    options = "--opponent", "chess45,depth=1", "--nodes", 100, "--batches", 4, "--out", net
    assert kibitz("train", "flounder", games, *options, *flags).returncode == 0
    assert load_weights(net, "flounder", 1)[1]["batches"] == "4"
    assert 0 < abs(load_slots(net) - load_slots()).max() < 0.05


def test_training_resumes(kibitz, rated_games, tmp_path):
    (games := tmp_path / "games.pgn").write_text(rated_games(5).replace("*", "1-0"))
    for name, batches in (("broken", 1), ("broken", 2), ("whole", 2), ("pretrained", 0)):
        options = "--opponent", "chess45,depth=2", "--nodes", 100, "--batches", batches, "--out", tmp_path / name
        options += "--preset", "poster"
        assert kibitz("train", "flounder", games, *options).returncode == 0
    broken, whole, pretrained = (load_slots(tmp_path / name) for name in ("broken", "whole", "pretrained"))
    assert (broken == whole).all()
    assert (whole != pretrained).any()
    assert "--force" in kibitz.error("train", "flounder", games, *options, "--seed", 1)
    assert (load_slots(tmp_path / "pretrained") == pretrained).all()
    options = "--opponent", "chess45,depth=1", "--nodes", 100, "--batches", 3, "--out", tmp_path / "broken"
    assert kibitz("train", "flounder", games, *options).returncode == 0
    assert Run.load(tmp_path / "broken").opponents == [(0, "chess45,depth=2"), (2, "chess45,depth=1")]


def test_experiments(kibitz, program, tmp_path):
    mates = kibitz("experiment", "mates", "macedonian", "--games", 3, "--plot", tmp_path / "mates.png")
    assert mates.stdout.splitlines()[1].split()[:3] == ["macedonian", "3", "0"]
    timeline = kibitz(
        "experiment", "timeline", "belle,depth=3,name=belle", "--games", 2, "--plot", tmp_path / "timeline.png"
    )
    assert timeline.stdout.splitlines()[1].split()[:2] == ["1", "belle"]
    assert len(list(tmp_path.glob("*.png"))) == 2
    (suite := tmp_path / "sts.epd").write_text('4k3/8/8/3q4/4P3/8/8/4K3 w - - bm exd5; id "Taking.001";\n')
    engines = "--stockfish", program("stockfish"), "--sunfish", program("stockfish")
    poster = kibitz("experiment", "flounder", suite, *engines, "--games", 1, "--movetime", 200).stdout.splitlines()
    assert poster[1].split() == ["Taking", "1", "1", "1"]
    assert poster[-2].split()[:2] == ["random", "1"]
