import pytest

pytest.importorskip("torch", reason="the trainers need PyTorch: pip install '.[train]'")

import torch
from torch import nn

from kibitz.errors import FormatError
from kibitz.training.checkpoint import Checkpoint
from kibitz.training.optimisers import Optimiser, annealed, orthogonalised


def make(seed, width=8):
    torch.manual_seed(seed)
    layers = nn.Conv2d(3, width, 3), nn.BatchNorm2d(width), nn.Conv2d(width, 4, 2), nn.Flatten(), nn.Linear(4, 1)
    model = nn.Sequential(*layers).to(memory_format=torch.channels_last)
    return model, Optimiser(model, 0.02, 0.01, matrices=[model[0].weight])


def fit(model, optimiser, steps):
    inputs = torch.randn(64, 3, 4, 4, generator=torch.Generator().manual_seed(0))
    for _ in range(steps):
        loss = (model(inputs)[:, 0] - inputs[:, 0, 1, 1]).square().mean()
        loss.backward()
        optimiser.step()
    return loss.item()


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_orthogonalising_evens_out_the_singular_values(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalised(torch.randn(shape) * 1e-4).float())
    assert 0.6 < values.min() < values.max() < 1.3


def test_the_schedule_rises_holds_and_falls_to_zero():
    assert [annealed(done) for done in (0.01, 0.1, 0.6, 1, 1.1)] == pytest.approx([0.5, 1, 0.5, 0, 0])


def test_muon_alone_learns():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Flatten(), nn.Linear(48, 2, bias=False))
    assert fit(model, Optimiser(model, 0.02, 0), 150) < 0.05


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    whole, first, second = make(1), make(1), make(2)
    fit(*whole, 10)
    fit(*first, 4)
    assert Checkpoint(tmp_path / "run", "test", {}, *first).resume() is None
    Checkpoint(tmp_path / "run", "test", {"band": (1, 2)}, *first).save({"step": 4})
    assert Checkpoint(tmp_path / "run", "test", {"band": (1, 2)}, *second).resume() == {"step": 4}
    fit(*second, 6)
    torch.testing.assert_close(second[0].state_dict(), whole[0].state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("trainer", "seed", "width", "message"),
    [("other", 1, 8, "not a Kibitz other checkpoint"), ("test", 2, 8, "seed 1, not 2"), ("test", 1, 6, "does not fit")],
)
def test_the_checkpoint_of_another_run_is_refused(tmp_path, trainer, seed, width, message):
    Checkpoint(tmp_path / "run", "test", {"seed": 1}, *make(1)).save({})
    with pytest.raises(FormatError, match=message):
        Checkpoint(tmp_path / "run", trainer, {"seed": seed}, *make(1, width)).resume()
