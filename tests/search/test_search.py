import threading

import chess
import chess.polyglot
import pytest
from chess.engine import Cp, Mate

from kibitz.arena.endings import by_rules
from kibitz.errors import SpecError
from kibitz.players.protocol import Limits
from kibitz.players.registry import make_player
from kibitz.search.clock import clock_budget
from kibitz.search.parameters import Parameters


@pytest.fixture(params=["engine", "classical", "engine,threads=2"])
def engine(request):
    with make_player(request.param) as player:
        yield player


def after(sans, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in sans.split():
        board.push_san(san)
    return board


def test_a_mate_is_found_at_its_true_distance_and_its_line_ends_in_it(engine):
    board = after("e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1")
    decision = engine.play(board, Limits(depth=8))
    assert decision.score == Mate(2)
    assert board.variation_san(decision.lines[0].moves) == "6. Bxf7+ Ke7 7. Nd5#"
    board.push(decision.move)
    assert engine.play(board, Limits(depth=8)).score == Mate(-1)


def test_a_sacrifice_is_followed_by_a_quiet_check_beyond_the_horizon(engine):
    board = chess.Board("4r2k/pp4pp/7N/3Q4/8/7q/PP6/1K6 w - - 0 1")
    decision = engine.play(board, Limits(depth=3))
    assert (board.san(decision.move), decision.score) == ("Qg8+", Mate(2))


def test_it_underpromotes_where_a_queen_stalemates(engine):
    assert engine.play(chess.Board("8/k1P5/2K5/8/8/8/8/8 w - - 0 1"), Limits(depth=14)).move.uci() == "c7c8r"


def test_the_losing_side_takes_a_repetition(engine):
    board = after("Qd2 Kg8 Qd1 Kh8 Qd2 Kg8 Qd1", "7k/8/8/8/8/8/8/K2Q4 w - - 0 1")
    decision = engine.play(board, Limits(depth=8))
    assert (board.san(decision.move), decision.score) == ("Kh8", Cp(0))


def test_the_fifty_move_rule_draws_but_not_against_mate(engine):
    assert engine.play(chess.Board("7k/8/8/8/8/8/8/KR6 w - - 99 90"), Limits(depth=6)).score == Cp(0)
    assert engine.play(chess.Board("7k/8/6K1/8/8/8/8/1R6 w - - 99 90"), Limits(depth=6)).score == Mate(1)


@pytest.mark.parametrize("men", ["KQ6", "KR6", "KBB5", "KBN5"])
def test_it_mates_a_bare_king(men):
    board, engine = chess.Board(f"8/8/8/4k3/8/8/8/{men} w - - 0 1"), make_player("engine")
    while not by_rules(board):
        board.push(engine.play(board, Limits(nodes=100_000)).move)
    assert board.is_checkmate()


@pytest.mark.parametrize("seed", range(6))
def test_several_lines_are_legal_distinct_and_in_order(engine, random_game, seed):
    board = random_game(seed, 30, chess960=bool(seed % 2))
    engine.set_option("MultiPV", 4)
    lines = engine.play(board, Limits(depth=7)).lines
    assert len({line.moves[0] for line in lines}) == min(4, board.legal_moves.count())
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    for line in lines:
        board.variation_san(line.moves)


def test_a_node_limit_is_exact_and_a_new_game_repeats_the_search():
    with make_player("engine") as player:
        first = player.play(chess.Board(), Limits(nodes=30_000))
        player.new_game()
        assert player.play(chess.Board(), Limits(nodes=30_000)) == first
    assert first.nodes == 30_000


@pytest.mark.parametrize("clock", [0, 0.02, 1, 600])
@pytest.mark.parametrize(("increment", "to_go"), [(0, None), (5, None), (0, 1), (30, 40)])
def test_the_budget_leaves_time_on_the_clock(clock, increment, to_go):
    budget = clock_budget(Parameters(), clock, increment, to_go, 0.01)
    assert 0 <= budget.aim <= budget.limit <= 0.75 * clock


@pytest.mark.parametrize("increment", [0.01, 0.1])
def test_the_longest_game_leaves_time_for_a_stall(increment):
    clock = 100 * increment
    for _ in range(500):  # each move takes all that it may, and 2 ms more on its way
        clock -= clock_budget(Parameters(), clock, increment, None, 0.01).limit + 0.002
        assert clock > 0.05
        clock += increment


def test_a_polyglot_book_is_followed_and_a_missing_one_reported(tmp_path):
    book, a2a4 = tmp_path / "book.bin", chess.A2 << 6 | chess.A4
    book.write_bytes(chess.polyglot.ENTRY_STRUCT.pack(chess.polyglot.zobrist_hash(chess.Board()), a2a4, 1, 0))
    with make_player(f"engine,ownbook=true,bookfile={book}") as player:
        decision = player.play(chess.Board(), Limits(depth=3))
        assert decision.move.uci() == "a2a4"
        assert decision.score < Cp(100)
        book.unlink()
        assert "cannot read the book" in player.play(chess.Board(), Limits(depth=3)).warnings[0]


def test_a_search_that_is_cut_short_still_gives_a_line(random_game):
    with make_player("engine") as engine:
        boards = [board for seed in range(60) if not (board := random_game(seed, 20)).is_game_over()]
        lines = [(board, engine.play(board, Limits(nodes=20_000)).lines[0]) for board in boards]
    assert all(board.variation_san(line.moves) for board, line in lines)
    assert sum(len(line.moves) < 3 and not line.score.is_mate() for _, line in lines) <= 2


def test_threads_that_cannot_start_are_refused_and_leave_none_running(monkeypatch):
    start, before = threading.Thread.start, threading.active_count()

    def start_a_few(thread):
        if threading.active_count() >= before + 3:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_a_few)
    with make_player("engine,threads=8") as engine:
        with pytest.raises(SpecError, match="Threads at 8"):
            engine.play(chess.Board(), Limits(depth=3))
        assert threading.active_count() == before
        engine.set_option("Threads", 2)
        assert engine.play(chess.Board(), Limits(depth=3)).lines
