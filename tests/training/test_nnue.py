"""The engine's trainers, which need no PyTorch."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from kibitz.apps.cli.commands.train.nnue import app
from kibitz.errors import CheckpointError
from kibitz.evaluation.classical import load_terms
from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.head import OUTPUTS
from kibitz.evaluation.nnue import load_net, net_of
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
from kibitz.models.human.file import read_model
from kibitz.native import as_array
from kibitz.parallel import Workers
from kibitz.rules.position import Position
from kibitz.training.nnue import distilling, lessons
from kibitz.training.nnue.distilling import Course, Distiller
from kibitz.training.nnue.lessons import Games, Lessons
from kibitz.training.nnue.pool import Pool
from kibitz.training.nnue.replay import replay
from kibitz.training.nnue.samples import Sample, read_samples, unpack
from kibitz.training.nnue.selfplay import generate
from kibitz.training.nnue.trainer import Recipe, Trainer
from kibitz.training.nnue.tuning import tune


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("self-play")
    with Workers(0) as workers:
        assert list(generate(folder, load_net(), 30, 20_000, 0, workers)) == [0, 10_000, 20_000]
        assert list(generate(folder, load_net(), 30, 80_000, 0, workers)) == list(range(20_000, 80_001, 10_000))
    return read_samples(folder.glob("*.selfplay"))


def scores(evaluation, samples):
    line, evaluator = np.zeros(1, Position.dtype), evaluation.equip(Evaluator())
    for index in range(len(samples)):
        unpack(Sample.at(samples, index), Position.at(line, 0))
        yield evaluation.function(evaluator, as_array(line), 0)


@pytest.mark.parametrize("men", [range(2, 10), range(26, 33)])
def test_self_play_s_labels_keep_the_teacher_s_scale_whatever_the_material(men, samples):
    """The search's own scores are a tenth lower in endings, and a tenth higher on a full board."""
    chosen = samples[np.isin(np.bitwise_count(samples["occupied"]), men)][::10]
    static = np.array(list(scores(load_net(), chosen)))
    is_clear = abs(static) > 200
    assert np.median(chosen["score"][is_clear] / static[is_clear]) == pytest.approx(1, abs=0.04)


def test_people_s_games_become_samples_that_lean_to_their_results(rated_games):
    def labelled(result, hundreds):
        text = rated_games(1).replace("*", result).replace('Elo "15', f'Elo "{hundreds}')
        return np.frombuffer(replay(read_games(text.encode()), load_net()), Sample.dtype)

    won, lost = labelled("1-0", 25), labelled("0-1", 25)
    for_white = 1 - 2 * won["side"].astype(int)
    assert len(won) > 0
    assert (won["result"] == 1 + for_white).all()
    assert ((won["score"].astype(int) - lost["score"]) * for_white > 0).all()
    masters, beginners = (labelled("1-0", each)["score"] - labelled("0-1", each)["score"] for each in (25, 10))
    assert (abs(beginners) < abs(masters)).all()
    assert not replay(read_games(b"1. e4 e5 *"), load_net())


def test_classical(samples, tmp_path):
    tune(samples, tmp_path / "terms", lambda *_: None, 0)
    assert np.corrcoef(list(scores(load_terms(tmp_path / "terms"), samples[::20])), samples["score"][::20])[0, 1] > 0.6


def finish(trainer, epochs):
    while trainer.epoch < epochs:
        list(trainer.train_epoch())
    return trainer


def test_it_learns_resumes_and_exports_what_it_learnt(samples, tmp_path):
    recipe = Recipe(width=128, epochs=16, rate=0.02)
    unbroken = Trainer(samples, recipe, tmp_path / "a")
    before = unbroken.validation_loss()
    finish(Trainer(samples, recipe, tmp_path / "b"), 1)
    resumed = Trainer(samples, recipe, tmp_path / "b", threads=2)
    assert resumed.epoch == 1
    assert finish(resumed, 16).validation_loss() == finish(unbroken, 16).validation_loss() < before / 2
    resumed.export(tmp_path / "net")
    net = load_net(tmp_path / "net")
    assert net.activity.any()
    assert net.head[OUTPUTS:].any()
    assert list(scores(net, samples[:500])) == pytest.approx(resumed.run.student.scores(samples[:500]), abs=1.1)


def test_more_epochs_go_on_and_other_settings_are_refused(samples, tmp_path):
    finish(Trainer(samples, Recipe(width=64, epochs=1), tmp_path / "run"), 1)
    assert Trainer(samples, Recipe(width=64, epochs=3), tmp_path / "run").epoch == 1
    with pytest.raises(CheckpointError, match="another width"):
        Trainer(samples, Recipe(width=128), tmp_path / "run")
    with pytest.raises(CheckpointError, match="other data"):
        Trainer(samples[1:], Recipe(width=64), tmp_path / "run")


def test_a_checkpoint_of_version_1_goes_on(samples, tmp_path):
    """One neuron is at 0.4 in each view, and the mover's weighs 1.5: a logit of 0.24, and the offset."""
    weights = np.zeros((1, 4 * 768 + 10, 32), np.float32)
    weights[0, 3072, 5], weights[0, 3073:3081:2, 5], weights[0, 3081, :4] = 0.4, 1.5, 0.01
    settings = Trainer(samples, Recipe(width=32), tmp_path / "run").run.settings | {"epochs": 7}
    notes = {"run": json.dumps(settings), "epoch": "3", "steps": "30"}
    save_weights(tmp_path / "run", "nnue checkpoint", 1, {"weights": weights}, notes)
    trainer = Trainer(samples, Recipe(width=32), tmp_path / "run")
    assert trainer.epoch == 3
    assert trainer.run.student.scores(samples[::1000]) == pytest.approx(100, abs=0.1)


def test_a_checkpoint_of_version_2_goes_on_with_a_silent_head(samples, tmp_path):
    finish(Trainer(samples, Recipe(width=64), tmp_path / "run"), 1)
    tensors, notes = load_weights(tmp_path / "run", "nnue checkpoint", 3)
    kept = {name: tensor for name, tensor in tensors.items() if not name.startswith("head")}
    save_weights(tmp_path / "run", "nnue checkpoint", 2, kept, {name: notes[name] for name in ("run", "progress")})
    trainer = Trainer(samples, Recipe(width=64), tmp_path / "run")
    state = trainer.run.student.state()
    assert trainer.epoch == 1
    assert all((state[name] == tensor).all() for name, tensor in kept.items())
    trainer.export(tmp_path / "net")
    assert not load_net(tmp_path / "net").head[OUTPUTS:].any()


def net_of_the_human_model():
    path = SHIPPED / "human.safetensors"
    return net_of(read_model(path).net, path)


@pytest.mark.parametrize("net", [load_net, net_of_the_human_model], ids=["shipped", "version 1"])
def test_it_goes_on_from_a_net_unchanged_even_when_widened(net, samples, tmp_path):
    start = net()
    Trainer(samples, Recipe(width=start.width + 64), tmp_path / "checkpoint", start).export(tmp_path / "net")
    exported = load_net(tmp_path / "net")
    assert (exported.width, exported.zones) == (start.width + 64, 10)
    assert list(scores(exported, samples[::100])) == list(scores(start, samples[::100]))


@pytest.fixture
def games(rated_games, monkeypatch):
    monkeypatch.setattr(lessons, "CHUNK_GAMES", 200)
    monkeypatch.setattr(distilling, "ROUND", 20_000)
    return Games(read_games(rated_games(20).encode()))


def test_lessons_are_the_teacher_s_scores_and_never_repeat(games, stockfish_net):
    teacher = load_net(stockfish_net.path)
    stream = Lessons(teacher, load_net(), games, 100_000, 0)
    first = np.frombuffer(stream.chunk(0), Sample.dtype)
    assert len(first) > len(games.moves)
    assert list(scores(teacher, first[::20])) == first["score"][::20].tolist()
    again = np.frombuffer(stream.chunk(0), Sample.dtype)
    both = {(each["occupied"], each["pieces"].tobytes(), each["side"]) for each in [*first, *again]}
    assert len(both) > 0.99 * (len(first) + len(again))  # a sample does not show rights to castle


def test_a_pool_mixes_early_samples_with_late_ones_and_gives_each_once():
    stream, pool, taken = np.zeros(3000, Sample.dtype), Pool(1000, 0), []
    stream["score"] = np.arange(3000)
    pool.add(stream.tobytes())
    while pool.count:
        taken += pool.take(100)["score"].tolist()
        pool.add(b"")
    assert sorted(taken) == list(range(3000))
    assert min(taken[:100]) < 100 < 900 < max(taken[:100])


def test_distilling_learns_and_resumes(games, stockfish_net, tmp_path):
    def distiller():
        return Distiller(
            load_net(stockfish_net.path), games, Course(300_000, 64, rate=0.05, pool=50_000), tmp_path / "run"
        )

    list((first := distiller()).train_round())
    resumed = distiller()
    assert 0 < resumed.seen == first.seen
    while resumed.seen < 300_000:
        list(resumed.train_round())
    assert resumed.seen == 300_000
    assert resumed.loss < 0.8 * first.loss


def test_the_command_streams_with_no_games_and_replaces_only_its_own_net(stockfish_net, tmp_path):
    def train(*more):
        words = "nnue", tmp_path, "--teacher", stockfish_net.path, "--width", 64, "--positions", 1000, *more
        return CliRunner().invoke(app, list(map(str, words))).exception

    assert train() is None
    assert train("--positions", 2000) is None
    net = (tmp_path / "nnue.safetensors").read_bytes()
    assert "another seed" in str(train("--seed", 1))
    (tmp_path / "mine").write_text("precious")
    assert "exists already" in str(train("--out", tmp_path / "mine"))
    assert (tmp_path / "nnue.safetensors").read_bytes() == net
    assert train("--seed", 1, "--force") is None
    assert (tmp_path / "nnue.safetensors").read_bytes() != net
