"""Each trainer learns, resumes, and exports a file that plays as its own forward pass does."""

import chess
import numpy as np
import pytest
import torch

from kibitz.evaluation.classical import load_terms
from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.nnue import load_net
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED
from kibitz.models.human.cases import gather
from kibitz.models.human.model import HumanModel
from kibitz.models.lc0.network import load_residual_net
from kibitz.native import as_array
from kibitz.parallel import Workers
from kibitz.rules.position import Position
from kibitz.training.human import trainer as human
from kibitz.training.maia import trainer as maia
from kibitz.training.nnue import trainer as nnue
from kibitz.training.nnue.replay import replay
from kibitz.training.nnue.samples import Sample, read_samples, unpack
from kibitz.training.nnue.selfplay import generate
from kibitz.training.nnue.tuning import tune


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("self-play")
    with Workers(0) as workers:
        assert list(generate(folder, load_net(), 30, 20_000, 0, workers)) == [0, 10_000, 20_000]
        assert list(generate(folder, load_net(), 30, 80_000, 0, workers)) == list(range(20_000, 80_001, 10_000))
    return read_samples(folder.glob("*.selfplay"))


@pytest.fixture(scope="module")
def corpus(rated_games):
    return gather(read_games(rated_games(30).encode()))


def scores(evaluation, samples):
    line, evaluator = np.zeros(1, Position.dtype), evaluation.equip(Evaluator())
    for index in range(len(samples)):
        unpack(Sample.at(samples, index), Position.at(line, 0))
        yield evaluation.function(evaluator, as_array(line), 0)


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


def test_nnue(samples, tmp_path):
    recipe = nnue.Recipe(width=128, epochs=30)
    unbroken, broken = (nnue.Trainer(samples, recipe, tmp_path / name) for name in "ab")
    before = unbroken.validation_loss()
    list(broken.train_epoch())
    resumed = nnue.Trainer(samples, recipe, tmp_path / "b")
    assert resumed.epoch == 1
    for trainer in (unbroken, resumed):
        while trainer.epoch < recipe.epochs:
            list(trainer.train_epoch())
    assert resumed.validation_loss() == unbroken.validation_loss() < before / 2
    resumed.export(tmp_path / "net")
    exact, rounded = resumed.score(samples[:500])[0], list(scores(load_net(tmp_path / "net"), samples[:500]))
    assert np.abs(exact - rounded).mean() < 0.05 * exact.std()


@pytest.mark.parametrize("net", [load_net, lambda: HumanModel().net], ids=["four zones", "one zone"])
def test_nnue_goes_on_from_a_net_unchanged(net, samples, tmp_path):
    start = net()
    nnue.Trainer(samples, nnue.Recipe(width=32), tmp_path / "checkpoint", start).export(tmp_path / "net")
    exported = load_net(tmp_path / "net")
    assert (exported.width, exported.zones) == (start.width, 4)
    assert list(scores(exported, samples[::100])) == list(scores(start, samples[::100]))


def test_classical(samples, tmp_path):
    tune(samples, tmp_path / "terms", lambda *_: None, 0)
    assert np.corrcoef(list(scores(load_terms(tmp_path / "terms"), samples[::20])), samples["score"][::20])[0, 1] > 0.6


def test_human(corpus, tmp_path):
    trainer = human.Trainer(corpus, human.Recipe(20_000), SHIPPED / "nnue.safetensors", tmp_path / "checkpoint")
    losses = list(trainer.train())
    assert losses[-1] < losses[0] - 0.3
    trainer.export(tmp_path / "human")
    cases = corpus.cases(*(each[:200] for each in corpus.all_cases()))
    model = HumanModel(tmp_path / "human")
    (output,) = model.run_cases(cases, corpus)
    with torch.no_grad():
        verdicts = trainer.module(model._describer, output.batch, np.full(len(cases), -1, np.int32))
    assert np.abs(np.exp(verdicts.final.numpy()) - np.exp(output.logits)).mean() < 1e-3
    assert np.abs(verdicts.outlook.numpy() - output.outlook).mean() < 0.01
    trainer.save()
    again = human.Trainer(corpus, human.Recipe(20_000), SHIPPED / "nnue.safetensors", tmp_path / "checkpoint")
    assert list(again.train()) == []
    recipe = human.Recipe(2000, start=tmp_path / "human")
    assert next(human.Trainer(corpus, recipe, SHIPPED / "nnue.safetensors", tmp_path / "new").train()) < losses[0] - 0.3


def test_maia(corpus, tmp_path):
    trainer = maia.Trainer(corpus, maia.Recipe(1500, 1600, 12_000, blocks=2, width=16), tmp_path / "checkpoint")
    losses = list(trainer.train())
    assert losses[-1] < losses[0] - 0.3
    trainer.export(tmp_path / "maia.pb.gz")
    net, planes = (
        load_residual_net(tmp_path / "maia.pb.gz"),
        (np.random.default_rng(0).random((4, 64, 112)) < 0.05).astype("f4"),
    )
    with torch.no_grad():
        policy, result = trainer.module.eval()(torch.from_numpy(planes))
    assert np.allclose(net.run(planes)[0], policy, atol=0.01)
    assert np.allclose(net.run(planes)[1], result.softmax(1), atol=0.01)
    assert len(net.judge(chess.Board()).moves) == 20


def test_maias_filters(corpus):
    games, plies = maia.eligible(corpus, 1500, 1600)
    assert (len(set(games)), plies.min()) == (30, 10)
    assert not len(maia.eligible(corpus, 1500, 1550)[0])
