"""Flounder's training, and the experiments as commands."""

import chess
import numpy as np
import pytest

from kibitz.evaluation.slots import FEATURES, FIRST_SLOT, describe, load_slots, log_odds
from kibitz.native import as_array
from kibitz.rules.conversion import position_of
from kibitz.training.flounder.learning import TRACE, expectation, new_net, nudge, returns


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


def test_a_nudge_follows_the_gradient(random_game):
    net, features = new_net(0).astype(float), np.array([features_of(random_game(seed, 30)) for seed in range(4)])
    nudged, direction = net.copy(), np.random.default_rng(0).normal(0, 1e-7, net.shape)
    nudge(nudged, features, np.ones(4), 1.0)
    gain = np.log(expectation(net + direction, features)).mean() - np.log(expectation(net, features)).mean()
    assert gain == pytest.approx(((nudged - net) * direction).sum(), rel=1e-3)


def test_returns_are_sums_of_fading_differences():
    values = np.array([0.5, 0.7, 0.4])
    assert returns(values, 1.0)[0] == pytest.approx(0.5 + 0.2 - TRACE * 0.3 + TRACE**2 * 0.6)


def test_training_resumes(kibitz, rated_games, tmp_path):
    (games := tmp_path / "games.pgn").write_text(rated_games(5).replace("*", "1-0"))
    for name, batches in (("broken", 1), ("broken", 2), ("whole", 2), ("pretrained", 0)):
        options = "--opponent", "chess45,depth=2", "--nodes", 100, "--batches", batches, "--out", tmp_path / name
        assert kibitz("train", "flounder", games, *options).returncode == 0
    broken, whole, pretrained = (load_slots(tmp_path / name) for name in ("broken", "whole", "pretrained"))
    assert (broken == whole).all()
    assert (whole != pretrained).any()
    assert "--force" in kibitz.error("train", "flounder", games, *options, "--seed", 1)
    assert (load_slots(tmp_path / "pretrained") == pretrained).all()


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
