"""Each trainer learns, resumes, and exports a file that plays as its own forward pass does."""

import chess
import numpy as np
import pytest

pytest.importorskip("torch", reason="the trainers need PyTorch: install kibitz[train]")

import torch

from kibitz.apps.cli.commands.train import human as command
from kibitz.evaluation import nnue
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
from kibitz.models.human.cases import gather
from kibitz.models.human.model import HumanModel
from kibitz.models.lc0.network import load_residual_net
from kibitz.training.human import trainer as human
from kibitz.training.maia import trainer as maia


@pytest.fixture(scope="module")
def corpus(rated_games):
    return gather(read_games(rated_games(30).encode()))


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


def test_a_run_of_human_goes_on_after_the_shipped_net_has_changed(rated_games, tmp_path, monkeypatch):
    (games := tmp_path / "games.pgn").write_text(rated_games(6))
    tensors, _ = load_weights(SHIPPED / "human.safetensors", "human", 1)
    older = {name.removeprefix("net/"): each for name, each in tensors.items() if name.startswith("net/")}
    save_weights(tmp_path / "nnue.safetensors", nnue.KIND, 1, older)
    monkeypatch.setattr(command, "SHIPPED", tmp_path)
    command.human([games], weights := tmp_path / "human", positions=1)
    before = load_weights(weights, "human", 1)
    monkeypatch.setattr(command, "SHIPPED", SHIPPED)
    command.human([games], weights, positions=1)
    after = load_weights(weights, "human", 1)
    assert before[1] == after[1]
    assert np.array_equal(after[0]["net/rows"], older["rows"])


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
