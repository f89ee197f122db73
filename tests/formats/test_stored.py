"""What the first release wrote still opens, and damage is found. tests/released holds files written by it."""

import shutil
from pathlib import Path

import chess
import numpy as np
import pytest
from safetensors import safe_open

from kibitz import make_player
from kibitz.errors import FormatError
from kibitz.formats.weights import SHIPPED, load_weights, save_weights
from kibitz.models.human.profile import load_profile
from kibitz.parallel import Journal, JournalError

RELEASED = Path(__file__).parents[1] / "released"


def test_a_released_profile_and_released_weights_open():
    with make_player(f"human,profile={RELEASED / 'first.profile'}") as first, make_player("human:1510") as anyone:
        assert first.play(chess.Board()).probabilities != anyone.play(chess.Board()).probabilities
    assert load_profile(RELEASED / "first.profile").games == 12
    with make_player(f"classical,EvalFile={RELEASED / 'classical.safetensors'}") as engine:
        engine.prepare()


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.safetensors")), ids=lambda path: path.stem)
def test_shipped_weights_carry_a_checksum_that_finds_one_wrong_bit(path, tmp_path):
    notes, content = safe_open(path, "numpy").metadata(), bytearray(path.read_bytes())
    load_weights(path, notes["kind"], int(notes["version"]))
    content[-100] ^= 1
    (copy := tmp_path / path.name).write_bytes(content)
    with pytest.raises(FormatError, match="checksum"):
        load_weights(copy, notes["kind"], int(notes["version"]))


def half_zeroed(source, folder):
    content = source.read_bytes()
    (copy := folder / source.name).write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))
    return copy


@pytest.mark.parametrize(
    ("spec", "source"),
    [
        ("engine,EvalFile", SHIPPED / "nnue.safetensors"),
        ("classical,EvalFile", RELEASED / "classical.safetensors"),
        ("human,profile", RELEASED / "first.profile"),
    ],
)
def test_a_file_with_its_second_half_zeroed_is_refused(spec, source, tmp_path):
    with make_player(f"{spec}={half_zeroed(source, tmp_path)}") as player, pytest.raises(FormatError, match="damaged"):
        player.prepare()


@pytest.mark.parametrize("spoil", [lambda t: {"taste": t["taste"] * np.nan}, lambda t: {"slots": t["slots"][::-1]}])
def test_a_profile_that_cannot_be_right_is_refused(spoil, tmp_path):
    tensors, notes = load_weights(RELEASED / "first.profile", "profile", 1)
    save_weights(tmp_path / "spoilt", "profile", 1, tensors | spoil(tensors), notes)
    with pytest.raises(FormatError, match="damaged"):
        load_profile(tmp_path / "spoilt")


def test_a_damaged_journal_gives_its_true_results_or_a_message(tmp_path):
    results = [(number, {"text": f"game {number} " * 30}) for number in range(40)]
    with Journal(path := tmp_path / "run", {"seed": 1}) as journal:
        for number, result in results:
            journal.add(number, result)
    whole, refused = path.read_bytes(), 0
    for place in range(0, len(whole), 211):
        path.write_bytes(whole[:place] + b"\x01\x02" + whole[place + 2 :])
        try:
            with Journal(path, {"seed": 1}) as journal:
                assert all(item in results for item in journal.items())
        except JournalError:
            refused += 1
            with Journal(path, {"seed": 1}, force=True) as journal:
                assert not len(journal)
    assert refused > 40


def test_a_released_journal_opens_and_its_damage_is_told(tmp_path):
    with Journal(Path(shutil.copy(RELEASED / "match.pgn.journal", tmp_path)), None) as journal:
        assert [kept["outcome"]["cause"] for _, kept in journal.items()] == ["length"] * 4
    with pytest.raises(JournalError, match="damaged"):
        Journal(half_zeroed(RELEASED / "match.pgn.journal", tmp_path), None)
