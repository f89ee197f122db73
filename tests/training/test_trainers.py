"""Each trainer learns, resumes, and exports a file that plays as its own forward pass does."""

import json
from dataclasses import replace

import chess
import numpy as np
import pytest

pytest.importorskip("torch", reason="the trainers need PyTorch: pip install '.[train]'")

import torch

from kibitz.apps.cli.commands.train import human as command
from kibitz.errors import FormatError
from kibitz.evaluation import nnue
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
from kibitz.models.activations import sigmoid
from kibitz.models.human.batch import owners_of
from kibitz.models.human.cases import gather
from kibitz.models.human.layers import HEADS, SHARPNESS, WIDTH
from kibitz.models.human.model import HumanModel
from kibitz.models.human.network import BLUNDER, TIME
from kibitz.models.lc0.network import load_residual_net
from kibitz.rules.conversion import decode
from kibitz.training.human import trainer as human
from kibitz.training.human.layers import attention
from kibitz.training.human.lessons import Syllabus
from kibitz.training.human.outlook import Finisher
from kibitz.training.human.teacher import Teacher, shares_of
from kibitz.training.maia import trainer as maia


@pytest.fixture(scope="module")
def corpus(rated_games):
    return gather(read_games(rated_games(30).encode()))


LATER_LAYERS = "form", "plan", "thought", "advice", "sight", "searched"


def test_human(corpus, tmp_path):
    trainer = human.Trainer(corpus, human.Recipe(12_000), SHIPPED / "human.safetensors", tmp_path / "checkpoint")
    losses = list(trainer.train())
    assert losses[-1] < losses[0] - 0.3
    trainer.export(tmp_path / "human")
    cases = corpus.cases(*(each[:200] for each in corpus.all_cases()))
    (output,) = HumanModel(tmp_path / "human").run_cases(cases, corpus, searches=True)
    with torch.no_grad():
        chosen = output.chosen, output.findings.numbers
        verdicts = trainer.module(output.batch, lambda _: chosen, np.full(len(cases), -1, np.int32))
    assert np.abs(np.exp(verdicts.final.numpy()) - np.exp(output.logits)).mean() < 1e-3
    assert np.abs(verdicts.outlook.numpy() - output.outlook).mean() < 0.01
    assert trainer.module.searched.weight.any()
    trainer.save()
    again = human.Trainer(corpus, human.Recipe(12_000), SHIPPED / "human.safetensors", tmp_path / "checkpoint")
    assert list(again.train()) == []
    recipe = human.Recipe(1000, start=tmp_path / "human")
    assert next(human.Trainer(corpus, recipe, SHIPPED / "nnue.safetensors", tmp_path / "new").train()) < losses[0] - 0.3


def test_attention_has_the_gradient_of_its_plain_form():
    starts, tokens = np.array([0, 1, 4, 18], np.int32), torch.randn(18, 3 * WIDTH, requires_grad=True)
    cases, slopes = torch.from_numpy(owners_of(starts)), torch.randn(18, WIDTH)
    queries, keys, values = tokens.view(18, 3, HEADS, -1).permute(1, 2, 0, 3)
    odds = (SHARPNESS * queries @ keys.mT).exp() * (cases[:, None] == cases)
    plain = (odds / (1 + odds.sum(2, keepdim=True)) @ values).transpose(0, 1).flatten(1)
    assert torch.allclose(mixed := attention(tokens, starts), plain, atol=1e-4)
    assert torch.allclose(*(torch.autograd.grad(each, tokens, slopes)[0] for each in (mixed, plain)), atol=1e-4)


def test_a_checkpoint_of_the_first_version_is_resumed(corpus, tmp_path):
    trainer = human.Trainer(corpus, human.Recipe(2000), SHIPPED / "human.safetensors", path := tmp_path / "checkpoint")
    next(trainer.train())
    trainer.save()
    tensors, notes = load_weights(path, "human checkpoint", 1)
    tensors = {name: each for name, each in tensors.items() if not name.partition(":")[2].startswith(LATER_LAYERS)}
    recipe = {key: each for key, each in json.loads(notes["recipe"]).items() if key not in ("teacher", "most_games")}
    save_weights(path, "human checkpoint", 1, tensors, notes | {"recipe": json.dumps(recipe)})
    again = human.Trainer(corpus, human.Recipe(2000), SHIPPED / "human.safetensors", path)
    assert torch.equal(again.module.token.weight, trainer.module.token.weight)
    assert len(list(again.train())) == 1


@pytest.fixture(scope="module")
def teachers(corpus, tmp_path_factory):
    """Two untrained nets, which differ."""
    folder = tmp_path_factory.mktemp("teachers")
    for rating in (1100, 1500):
        recipe = maia.Recipe(1500, 1600, 1, blocks=1, width=16, seed=rating)
        maia.Trainer(corpus, recipe, folder / "none").export(folder / f"maia-{rating}.pb.gz")
    return folder


def test_the_teacher_is_the_net_of_the_movers_rating(corpus, teachers, rated_games):
    cases, game = corpus.cases(np.zeros(3, int), np.full(3, 12)), next(read_games(rated_games(30).encode()))
    cases["rating"], board = [700, 1499, 2200], game.start()
    for move in game.moves[:12]:
        board.push(move)
    batch = next(HumanModel().run_cases(cases, corpus)).batch
    shares = shares_of(Teacher(teachers).logits(corpus, cases), batch).reshape(3, -1)
    moves = [decode(code, False) for code in batch.moves[: shares.shape[1]].tolist()]
    for own, rating in zip(shares, (1100, 1100, 1500), strict=True):
        opinion = load_residual_net(teachers / f"maia-{rating}.pb.gz").judge(board)
        assert dict(zip(moves, own.tolist(), strict=True)) == pytest.approx(opinion.moves, abs=1e-5)
    with pytest.raises(FormatError, match="no net"):
        Teacher(teachers / "nowhere")


def test_the_model_learns_from_a_teacher_once_the_mimic_has(corpus, teachers, tmp_path, monkeypatch):
    def tables(teacher, batches_alone):
        monkeypatch.setattr(human, "MIMIC_ALONE", batches_alone)
        recipe = human.Recipe(50_000, teacher=teacher)
        trainer = human.Trainer(corpus, recipe, SHIPPED / "human.safetensors", tmp_path / "none")
        next(trainer.train())
        return trainer.module.move_table

    untaught = tables(None, 0)
    assert torch.allclose(tables(teachers, 1), untaught, atol=1e-6)
    assert not torch.allclose(tables(teachers, 0), untaught, atol=1e-6)


def test_a_taught_batch_is_alike_in_either_float(corpus, teachers, tmp_path, monkeypatch):
    """Processors differ in which they learn in, and any one would try only its own."""

    def loss(real):
        monkeypatch.setattr("kibitz.training.optimisers.REAL", real)
        monkeypatch.setattr("kibitz.training.human.module.REAL", real)
        recipe = human.Recipe(50_000, teacher=teachers)
        return next(human.Trainer(corpus, recipe, SHIPPED / "human.safetensors", tmp_path / "none").train())

    monkeypatch.setattr(human, "PART", 8)  # bfloat16 is slow without hardware for it
    assert loss(torch.bfloat16) == pytest.approx(loss(torch.float32), rel=0.02)


def test_accounts_with_too_many_games_are_left_out(corpus):
    games = corpus.games.copy()
    games["accounts"][:, 1] = np.arange(len(games))
    syllabus = Syllabus(replace(corpus, games=games), 0, most_games=10)
    assert set(corpus.sides(*syllabus.draw(0))) == {1}
    with pytest.raises(FormatError, match="every account"):
        Syllabus(corpus, 0, most_games=10)


def test_a_run_of_human_goes_on_after_the_shipped_net_has_changed(rated_games, tmp_path, monkeypatch):
    (games := tmp_path / "games.pgn").write_text(rated_games(6))
    tensors, _ = load_weights(SHIPPED / "human.safetensors", "human", 2)
    older = {name.removeprefix("net/"): each for name, each in tensors.items() if name.startswith("net/")}
    save_weights(tmp_path / "nnue.safetensors", nnue.KIND, 1, older)
    monkeypatch.setattr(command, "SHIPPED", tmp_path)
    command.human([games], weights := tmp_path / "human", positions=1)
    before = load_weights(weights, "human", 2)
    monkeypatch.setattr(command, "SHIPPED", SHIPPED)
    command.human([games], weights, positions=1)
    after = load_weights(weights, "human", 2)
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


def test_finishing_the_outlook_learns_times_and_keeps_the_odds_of_a_blunder(corpus, tmp_path):
    """Every move takes 40 s, and one in ten, chosen by dice, is a blunder."""
    games, plies = corpus.all_cases()
    rows, slips = corpus.games.copy(), np.random.default_rng(0).random(len(plies)) < 0.1
    rows["base"], rows["increment"] = 1800, 40
    chances = np.cumsum(slips * np.where(plies % 2, 12, -12)).astype(np.float16)
    timed = replace(corpus, games=rows, clocks=np.full(len(plies), 1800, np.float32), chances=chances)
    finisher = Finisher(SHIPPED / "human.safetensors", timed, 2000, None, 0)
    for work in (finisher.observe, *[finisher.learn] * 20):
        list(work())
    finisher.write(tmp_path / "finished")
    cases = timed.cases(games[plies >= 10][::4], plies[plies >= 10][::4])
    (before,), (after,) = (HumanModel(path).run_cases(cases, timed) for path in (None, tmp_path / "finished"))
    assert np.median(np.expm1(after.outlook[:, TIME])) == pytest.approx(40, rel=0.2)
    assert 0.02 < np.median(sigmoid(after.outlook[:, BLUNDER])) < 0.25
    assert np.array_equal(after.logits, before.logits)
    assert np.array_equal(after.outlook[:, :BLUNDER], before.outlook[:, :BLUNDER])


def test_the_outlook_needs_both_clocks_and_evaluations(kibitz, corpus, rated_games, tmp_path):
    (games := tmp_path / "games.pgn").write_text(rated_games(2))
    assert "no clocks" in kibitz.error("train", "outlook", games, "--out", tmp_path / "finished")
    rows = corpus.games.copy()
    rows["base"], rows["increment"] = 1800, 40
    clocks, chances = np.full_like(corpus.clocks, 1800), np.full_like(corpus.chances, np.nan)
    with pytest.raises(FormatError, match="no evaluations"):
        Finisher(
            SHIPPED / "human.safetensors", replace(corpus, games=rows, clocks=clocks, chances=chances), 99, None, 0
        )
