"""The trainers of `zero` and `cnn`."""

import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch", reason="the trainers need PyTorch: pip install '.[train]'")

import torch

from kibitz.apps.cli.main import build
from kibitz.errors import FormatError, KibitzError
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED, load_weights
from kibitz.models.human.cases import gather
from kibitz.models.learners.cnn import load_cnn
from kibitz.models.learners.zero import ZeroNet, load_zero
from kibitz.parallel import Workers
from kibitz.training.cnn import trainer as cnn
from kibitz.training.examples import examples
from kibitz.training.layers import weights_of
from kibitz.training.zero.module import TorchJudge
from kibitz.training.zero.recipe import PRESETS
from kibitz.training.zero.selfplay import SelfPlay, Task, perform, value_targets
from kibitz.training.zero.trainer import Trainer

SMALL = {"simulations": 3, "batch": 16, "games_at_once": 2, "rating_games": 2}
FLAGS = [word for key, value in SMALL.items() for word in (f"--{key.replace('_', '-')}", value)]


@pytest.fixture(scope="module")
def corpus(rated_games):
    return gather(read_games(rated_games(30).encode()))


def test_value_targets_by_hand():
    assert value_targets([0.1, 0.2, 0.3], -1, 1, 1).tolist() == [1, -1, 1]
    assert value_targets([0.2, -0.6], 0, 0.5, 0.9) == pytest.approx([0.9 * (0.1 + 0.135), -0.27])


@pytest.mark.parametrize("preset", PRESETS)
def test_zero_resumes_whole_and_plays_as_its_module_does(preset, corpus, tmp_path):
    recipe = replace(PRESETS[preset], **SMALL, blocks=1, width=32, longest=20, window=70, steps=10, snapshot_steps=160)
    trainer = Trainer(replace(recipe, reuse=1), tmp_path)
    with Workers(0) as workers:
        for _ in trainer.train(workers):
            trainer.save()
    again = Trainer(replace(recipe, reuse=1, steps=20), tmp_path)
    assert again.history == trainer.history
    assert all((again.weights[name] == each).all() for name, each in trainer.weights.items())
    is_averaged = any((trainer.weights[name] != each).any() for name, each in weights_of(trainer.module).items())
    assert is_averaged or preset == "paper"
    assert [(each.step, sum(each.score or ())) for each in again.history.snapshots] == [(0, 0), (10, 2)]
    kept = np.arange(trainer.buffer.total - 90, trainer.buffer.total)
    assert (again.buffer.plies(kept) == trainer.buffer.plies(kept)).all()
    assert len(list(tmp_path.glob("games/*"))) <= 4 < trainer.history.games
    trainer.recipe = again.recipe
    assert again._step() == trainer._step()
    assert again._step() == trainer._step()  # which shows the optimiser's memory
    assert {path.name for path in tmp_path.glob("*.png")} == {"loss.png", "elo.png", "openings.png"}
    with pytest.raises(FormatError, match="seed 0, not 1"):
        Trainer(replace(recipe, reuse=1, seed=1), tmp_path)

    recents, weights = examples(corpus, np.arange(30), np.arange(30))[0], weights_of(trainer.module)
    (logits, chances), exact = ZeroNet(weights)(recents), TorchJudge(recipe, weights, torch.device("cpu"))(recents)
    is_legal = np.arange(logits.shape[1]) < recents["count"][:, None]
    assert logits[is_legal] == pytest.approx(exact[0][is_legal], rel=1e-3, abs=1e-3)
    assert chances == pytest.approx(exact[1], abs=1e-4)


def test_the_shipped_net_beats_an_untrained_one_in_the_trainers_rating(tmp_path):
    recipe = replace(PRESETS["laptop"], simulations=8, rating_games=6)
    trained, untrained = load_weights(SHIPPED / "zero.safetensors", "zero", 1)[0], Trainer(recipe, tmp_path).module
    losses, _, wins = perform(Task(recipe, 1, trained, weights_of(untrained), False))
    assert losses == 0 < wins - 3


def step_of(checkpoint):
    return json.loads(load_weights(checkpoint, "zero checkpoint", 1)[1]["progress"])["step"]


def test_a_killed_run_goes_on_with_two_dask_workers(kibitz, tmp_path, wait_until):
    distributed = pytest.importorskip("distributed")
    command, checkpoint = ("train", "zero", tmp_path, *FLAGS), tmp_path / "checkpoint.safetensors"
    with kibitz.start(*command, stderr=subprocess.DEVNULL) as run:
        wait_until(lambda: any(tmp_path.glob("games/0*")) and step_of(checkpoint))
        run.kill()
    before = Trainer(replace(PRESETS["laptop"], **SMALL), tmp_path).history
    assert before.step > 0
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        done = kibitz(*command, "--steps", before.step + 30, "--cluster", cluster.scheduler_address)
        assert done.returncode == 0, done.stderr
        assert min(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert f"from step {before.step} and {before.games} games" in done.stderr
    load_zero(tmp_path / "zero.safetensors")


def train(*words):
    words = ["train", *map(str, words)]
    build(words)(words, standalone_mode=False)


def test_zero_starts_from_a_net_and_refuses_another_runs_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(Trainer, "train", lambda *_: iter(()))
    shipped, net = SHIPPED / "zero.safetensors", tmp_path / "zero.safetensors"
    (notes := tmp_path / "notes.txt").write_text("mine")

    def is_shipped():
        ours, theirs = (load_weights(each, "zero", 1)[0] for each in (net, shipped))
        return all((ours[name] == theirs[name]).all() for name in theirs)

    for _ in range(2):
        train("zero", tmp_path, "--start", shipped)
    train("zero", tmp_path / "next", "--start", net)
    chain = json.loads(load_weights(tmp_path / "next" / net.name, "zero", 1)[1]["start"])
    assert (chain["games"], chain["start"]["games"]) == (0, int(load_weights(shipped, "zero", 1)[1]["games"]))
    for flags, cause in (((), "--force"), (("--start", shipped, "--width", 96), "only blocks can be added")):
        with pytest.raises(KibitzError, match=cause):
            train("zero", tmp_path, *flags)
    assert is_shipped()
    train("zero", tmp_path, "--force")
    assert (is_shipped(), notes.read_text()) == (False, "mine")


def test_a_net_that_is_given_more_blocks_begins_with_the_same_opinions(corpus, tmp_path):
    shipped = SHIPPED / "zero.safetensors"
    grown = weights_of(Trainer(replace(PRESETS["laptop"], blocks=3), tmp_path, shipped).module)
    recents = examples(corpus, np.arange(30), np.arange(30))[0]
    assert "tower.2.first.filters.weight" in grown
    for ours, theirs in zip(ZeroNet(grown)(recents), load_zero()(recents), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-5)


def test_most_decided_games_are_resigned_and_the_rest_are_played_out():
    def games(resignation):
        recipe = replace(PRESETS["laptop"], simulations=4, games_at_once=16, resignation=resignation)
        return SelfPlay(recipe, [0]).play(load_zero(), 4000)

    def mates(played):
        return sum(game["value"][-1] > 0.994 for game in played) / len(played)

    resigned, whole = games(0.3), games(0)
    assert len(resigned) > 1.2 * len(whole)
    assert 0 < mates(resigned) < 0.7 * mates(whole)


def test_wandering_varies_the_openings_and_does_not_blame_a_position_for_its_move():
    def games(wandering):
        recipe = replace(PRESETS["laptop"], longest=4, fading=0.99, wandering=wandering)
        return SelfPlay(recipe, [0]).play(load_zero(), 4 * recipe.games_at_once)

    def openings(played):
        return len({game["move"][:2].tobytes() for game in played})

    loose = games(1000)
    assert openings(loose) > 1.3 * openings(games(0))
    assert np.std([game["value"][0] for game in loose]) < np.std([game["value"][3] for game in loose]) / 2


def test_a_trainer_goes_on_or_refuses_or_is_forced(tmp_path, rated_games):
    (games := tmp_path / "games.pgn").write_text(rated_games(3, 20))
    command = "cnn", games, "--out", (net := tmp_path / "net"), "--epochs"
    for _ in range(2):
        train(*command, 1)
    before = net.read_bytes()
    with pytest.raises(KibitzError, match="epochs 1, not 2"):
        train(*command, 2)
    assert net.read_bytes() == before
    train(*command, 2, "--force")
    assert json.loads(load_weights(net, "cnn", 1)[1]["recipe"])["epochs"] == 2


def test_only_the_winners_last_moves_before_a_mate_are_added():
    shuffling = "Nf3 Nf6 Ng1 Ng8 a3 a6 a4 a5 b3 b6 Ra2 Ra7 Ra1 Ra8 Bb2 Bb7 Bc1 Bc8 Na3 Na6 f3 e5 g4"
    games = [(1500, "Qh4#"), (2500, "Qg5"), (2000, "Qh4#")]
    pgn = "".join(
        f'[WhiteElo "1400"]\n[BlackElo "{elo}"]\n[Result "0-1"]\n\n{shuffling} {last} 0-1\n\n' for elo, last in games
    )
    corpus = gather(read_games(pgn.encode()))
    chosen, plies = cnn.mating_moves(corpus, 1)
    assert (set(chosen), sorted(plies)) == ({2}, list(range(1, 24, 2)))
    assert set(cnn.mating_moves(corpus, 9)[0]) == {0, 2}


def test_the_essays_loss():
    """Its own example is (1 - .2)² + 2 * .1² when a move of .1 is drawn, as it is here eight times in ten."""
    logits = torch.tensor([[0.2] + [0.1] * 8]).log()
    assert cnn.essay_loss(logits, torch.tensor([0])).item() == pytest.approx(0.8 * 0.66 + 0.2 * 0.64)


@pytest.mark.parametrize("loss", cnn.LOSSES)
def test_cnn(loss, corpus, tmp_path):
    recipe = cnn.Recipe(moves=600, epochs=4, loss=loss)
    unbroken, broken = (cnn.Trainer(corpus, recipe, tmp_path / name) for name in "ab")
    assert unbroken.least_rating == 1560
    assert not set(unbroken._games[unbroken._training]) & set(unbroken._games[unbroken._validation])
    list(unbroken.train())
    next(broken.train())
    broken.save()
    resumed = cnn.Trainer(corpus, recipe, tmp_path / "b")
    list(resumed.train())
    assert resumed.epochs == unbroken.epochs
    assert resumed.epochs[3][0] < resumed.epochs[0][0] - 0.005
    resumed.export(tmp_path / "cnn")
    resumed.plot(tmp_path / "cnn.png")
    exact = resumed._run(np.arange(20))[0].detach().numpy()
    logits = load_cnn(tmp_path / "cnn")(examples(corpus, resumed._games[:20], resumed._plies[:20])[0])[0]
    assert logits[:, : exact.shape[1]][exact > -1e3] == pytest.approx(exact[exact > -1e3], abs=0.05)
