"""On tables of random results in Syzygy's format. benchmarks/conformance.py checks real ones."""

import random
import struct

import chess
import chess.syzygy
import numpy as np
import pytest
from chess.engine import Cp

from kibitz.evaluation.syzygy.file import MAGIC, _lay_out, men_of
from kibitz.evaluation.syzygy.numbering import Layout
from kibitz.evaluation.syzygy.probing import UNKNOWN, probe_result
from kibitz.evaluation.syzygy.shelving import Shelved
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player
from kibitz.rules.conversion import position_of

# The order of each ending's men, with Black's in lower case.
ENDINGS = {"KRvK": "kRK", "KNvK": "NKk", "KPvK": "PkK", "KNNvK": "KkNN", "KRvKN": "nKRk", "KRvKR": "RKrk"}
ENDINGS |= {"KPPvK": "PPKk", "KPvKP": "PpkK", "KRvKP": "pRkK"}
PAIRS = [(value, 0xFFF) for value in range(5)] + [(0, 4), (5, 2), (1, 6)]


def write_table(folder, name, order, constants=None):
    """Codes are of 2 to 4 bits, so any 32 bytes make a block of 64 values or more. `constants` are by mover."""
    dice, men = np.random.default_rng(len(name)), [men_of(f"{c}v" if c.isupper() else f"v{c}")[0] for c in order]
    sides, pawns = 1 if name[: len(name) // 2] == name[len(name) // 2 + 1 :] else 2, len(set(order) & set("Pp"))
    orders = [1, 0] if pawns == 2 else [int(len(men) > 3)]
    head = bytes([*orders, *(each // 2 + 1 + 8 * (each % 2) for each in men)])
    data = MAGIC + bytes([(sides - 1) | 2 * bool(pawns)]) + bytes(17 * each for each in head) * (4 if pawns else 1)
    data, indexes, lengths, blocks = data + bytes(len(data) % 2), b"", b"", []
    for part in range((4 if pawns else 1) * sides):
        if constants:
            data += bytes([0x80, constants[part % sides] + 2])
            continue
        size = _lay_out(Layout(), men, orders, part // sides)
        counts = dice.integers(40, 65, size // 40 + 5)
        starts, middles = np.cumsum(counts) - counts, np.arange(0, size, 128) + 64
        owners = np.searchsorted(starts, middles, "right") - 1
        data += struct.pack("<BBBBIBB4H", 0, 5, 7, 0, len(counts), 4, 2, 6, 4, 0, len(PAIRS))
        data += b"".join((left | right << 12).to_bytes(3, "little") for left, right in PAIRS)
        indexes += np.rec.fromarrays([owners, middles - starts[owners]], "<u4,<u2").tobytes()
        lengths += (counts - 1).astype("<u2").tobytes()
        blocks.append(dice.bytes(32 * len(counts)))
    data += indexes + lengths
    for each in [*blocks, bytes(16)]:
        data += bytes(-len(data) % 64) + each
    (path := folder / f"{name}.rtbw").write_bytes(data)
    return path


def boards(order, count):
    dice = random.Random(order)
    while count:
        # Half of them crowd the long diagonal, which the numbering treats apart.
        squares = dice.sample(chess.SQUARES if count % 2 else [*range(0, 64, 9), 1, 10, 26, 43], len(order))
        board = chess.Board(None)
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, order), strict=True)))
        board.turn = dice.random() < 0.5
        if board.is_valid():
            count -= 1
            yield board if dice.random() < 0.5 else board.mirror()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("syzygy")
    for name, order in ENDINGS.items():
        write_table(folder, name, order)
    return folder


@pytest.mark.parametrize("name", ENDINGS)
def test_probes_agree_with_python_chess(folder, name):
    shelved, cases = Shelved(folder.iterdir()), list(boards(ENDINGS[name], 200))
    cases = [each for each in cases if not any(move.promotion for move in each.generate_legal_captures())]
    cases.append(chess.Board("8/8/8/k7/3Pp3/8/8/7K b - d3 0 1"))
    with chess.syzygy.open_tablebase(str(folder)) as tables:
        expected = [tables.probe_wdl(each) for each in cases]
    assert [probe_result(shelved.shelf, position_of(each)) for each in cases] == expected
    assert len(set(expected)) == 5
    assert not shelved.new_faults()


def test_damage_anywhere_in_a_table_is_survived(tmp_path):
    path, dice = write_table(tmp_path, "KRvK", "kRK"), random.Random(1)
    whole, positions, faults = path.read_bytes(), [position_of(each) for each in boards("kRK", 60)], set()
    for at in [*range(110), *dice.sample(range(len(whole)), 40)]:
        path.unlink()
        path.write_bytes(whole[:at] + bytes([whole[at] ^ dice.randrange(1, 256)]) + whole[at + 1 :])
        shelved = Shelved([path])
        assert {probe_result(shelved.shelf, each) for each in positions} <= {-2, -1, 0, 1, 2, UNKNOWN}
        faults.update(fault.removeprefix("the table for KRvK is damaged: ") for fault in shelved.new_faults())
    assert {
        "it is cut short",
        "it holds another ending",
        "its symbols are wrong",
        "a position is missing from it",
    } < faults


@pytest.mark.parametrize(("result", "score"), [(-2, 19_999), (-1, 0)])
def test_the_search_believes_a_table_within_the_fifty_move_rule(tmp_path, result, score):
    """This table says that a rook beats a bare king, perhaps too slowly."""
    write_table(tmp_path, "KRvK", "RKk", constants=(-result, result))
    with make_player(f"engine,syzygypath={tmp_path}") as engine:
        limits = Limits(depth=4, searchmoves=(chess.Move.from_uci("d1d5"),))
        decision = engine.play(chess.Board("7k/8/8/3p4/8/8/8/K2R4 w - - 0 1"), limits)
    assert (decision.score, decision.warnings) == (Cp(score), ())
    assert decision.tbhits > 0
