"""With made-up distances in place of tables. benchmarks/conformance.py checks real ones."""

import chess
import chess.syzygy
import pytest
from chess.engine import Cp

from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player

ROOK_ENDING = "8/8/8/4k3/8/8/8/KR6 w - - {} 60"


@pytest.fixture
def engine(tmp_path):
    (tmp_path / "KRvK.rtbz").write_bytes(bytes(80))
    with make_player(f"engine,syzygypath={tmp_path}") as player:
        yield player


@pytest.mark.parametrize(("halfmoves", "score"), [(0, 20_000), (90, 0)])
def test_the_shortest_win_is_played_and_counts_only_within_fifty_moves(engine, monkeypatch, halfmoves, score):
    monkeypatch.setattr(
        chess.syzygy.Tablebase,
        "probe_dtz",
        lambda _, board: -20 if board.piece_at(chess.B2) == chess.Piece.from_symbol("R") else 0,
    )
    decision = engine.play(chess.Board(ROOK_ENDING.format(halfmoves)), Limits(depth=3))
    assert (decision.move.uci(), decision.score, decision.warnings) == ("b1b2", Cp(score), ())


def test_a_damaged_or_missing_table_does_not_stop_play(engine, tmp_path):
    (tmp_path / "KRvK.rtbw").write_bytes(bytes(80))
    assert "KRvK is damaged" in engine.play(chess.Board(ROOK_ENDING.format(0)), Limits(depth=3)).warnings[0]
    assert not engine.play(chess.Board("8/8/8/4k3/8/8/8/KQ6 w"), Limits(depth=3)).tbhits
    engine.set_option("SyzygyPath", str(tmp_path / "nowhere"))
    assert "no readable folder" in engine.play(chess.Board(), Limits(depth=3)).warnings[0]
