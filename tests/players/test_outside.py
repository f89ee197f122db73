import pickle
import subprocess
import sys
import time
from pathlib import Path

import chess
import psutil
import pytest
from chess.engine import Cp, Mate, Wdl

from kibitz.errors import PlayerError, PositionError, SpecError
from kibitz.players.control import Control
from kibitz.players.outside import EngineError
from kibitz.players.outside_text import PositionWriter
from kibitz.players.protocol import Context, Limits
from kibitz.players.registry import make_player

E4 = chess.Move.from_uci("e2e4")
SHALLOW = Limits(depth=1)


class Mock:
    def __init__(self, log):
        self.log = log

    def spec(self, behaviour="good", settings=""):
        script = Path(__file__).with_name("mock_engine.py")
        return f'uci:{sys.executable},args=-S "{script}" "{self.log}" {behaviour}{settings}'

    def player(self, behaviour="good", settings=""):
        return make_player(self.spec(behaviour, settings))

    def heard(self, start=""):
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [line for line in lines if line.startswith(start)]

    def running(self):
        return [line for line in self.heard("pid") if is_running(int(line.split()[1]))]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def mock(tmp_path):
    engine = Mock(tmp_path / "log")
    yield engine
    eventually(lambda: not engine.running())


@pytest.mark.parametrize("behaviour", ["good", "noisy", "stubborn"])
def test_reads_the_move_and_the_legal_part_of_each_line(mock, behaviour):
    with mock.player(behaviour) as player:
        decision = player.play(chess.Board(), SHALLOW)
    best, second = decision.lines
    assert (decision.move, decision.nodes, decision.hashfull, decision.tbhits) == (E4, 500, 7, 2)
    assert [move.uci() for move in best.moves] == ["e2e4", "e7e5"]
    assert (best.score, best.wdl, best.depth, best.seldepth) == (Cp(31), Wdl(100, 850, 50), 3, 5)
    assert second.score == Mate(-4)


def test_the_first_line_starts_with_the_move_played(mock):
    with mock.player("plays-d2d4") as player:
        decision = player.play(chess.Board(), SHALLOW)
    assert decision.lines[0].moves == (chess.Move.from_uci("d2d4"),)


@pytest.mark.parametrize(
    ("behaviour", "limits", "fault", "reason"),
    [
        ("crash", SHALLOW, "crash", "exit code 1.*out of memory"),
        ("hang", Limits(movetime=0.01), "hang", "no move in 0.3 s"),
        ("hang", Limits(clock=0.01), "hang", "no move in 0.3 s"),
        ("family", Limits(movetime=0.01), "hang", "no move in"),
        ("flood", SHALLOW, "flood", "flooded its output"),
        ("endless-line", SHALLOW, "flood", "line of over 1 MB"),
        ("plays-e2e5", SHALLOW, "illegal move", "'e2e5'"),
        ("plays-0000", SHALLOW, "illegal move", "'0000'"),
        ("plays-", SHALLOW, "illegal move", "''"),
        ("plays-d2d4", Limits(depth=1, searchmoves=(E4,)), "illegal move", "not among the moves to search"),
    ],
)
def test_a_fault_is_named_and_the_next_game_has_a_new_engine(mock, behaviour, limits, fault, reason):
    with mock.player(behaviour, ",grace=300,option.Hash=64") as player:
        with pytest.raises(PlayerError, match=reason) as caught:
            player.play(chess.Board(), limits)
        assert pickle.loads(pickle.dumps(caught.value)).fault == fault
        eventually(lambda: not mock.running())
        player.new_game()
        assert player.play(chess.Board(), SHALLOW).move == E4
    assert mock.heard("setoption") == ["setoption name Hash value 64"] * 2


def test_an_engine_that_ignores_stop_has_hung(mock):
    control = Control()
    control.stop()
    with mock.player("hang", ",grace=100") as player, pytest.raises(EngineError, match="after stop"):
        player.play(chess.Board(), control=control)


def test_a_depth_that_is_never_reached_times_out(mock):
    with mock.player("hang") as player:
        player.prepare()
        player.set_option("Timeout", 100)
        with pytest.raises(EngineError, match="hung"):
            player.play(chess.Board(), SHALLOW)


def test_a_program_that_is_no_engine(mock):
    with mock.player("mute", ",timeout=300") as player, pytest.raises(EngineError, match="no uciok"):
        player.prepare()


def test_a_program_that_cannot_run(tmp_path):
    with pytest.raises(SpecError, match="no such program"):
        make_player(f"uci:{tmp_path / 'missing'}").prepare()
    with pytest.raises(SpecError, match="cannot run"):
        make_player(f"uci:{sys.executable},directory={tmp_path / 'missing'}").prepare()


def test_an_engine_that_died_between_games_is_replaced(mock):
    with mock.player() as player:
        player.prepare()
        psutil.Process(int(mock.heard("pid")[0].split()[1])).kill()
        eventually(lambda: not mock.running())
        player.new_game()
        assert player.play(chess.Board(), SHALLOW).move == E4


def test_a_hung_engine_and_its_child_die_when_we_are_killed(mock):
    code = "import sys, chess, kibitz.players.registry as r; r.make_player(sys.argv[1]).play(chess.Board())"
    with subprocess.Popen([sys.executable, "-c", code, mock.spec("family")]) as owner:
        try:
            eventually(lambda: mock.heard("go"))
            assert len(mock.running()) == 2
        finally:
            owner.kill()
    eventually(lambda: not mock.running())


def test_options_are_sent_as_the_engine_spells_them(mock):
    with mock.player(settings=",hash=32,option.ownbook=no,option.clear_hash=,threads=2") as player:
        decision = player.play(chess.Board(), SHALLOW)
    sent = [line.removeprefix("setoption name ") for line in mock.heard("setoption")]
    assert sent == ["Hash value 32", "Own Book value false", "Clear Hash"]
    assert decision.warnings[0].endswith("has no option Threads")


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("option.Hsah=1", "no option 'Hsah'"), ("option.Hash=999", "from 1 to 128"), ("option.X=a\nquit", "line break")],
)
def test_a_wrong_option_is_refused(mock, setting, reason):
    with pytest.raises(SpecError, match=reason):
        mock.player(settings=f",{setting}").prepare()


def test_chess960_needs_an_engine_that_plays_it(mock):
    with mock.player() as player, pytest.raises(PositionError, match="Chess960"):
        player.play(chess.Board.from_chess960_pos(1), SHALLOW)


def test_limits_become_go(mock):
    with mock.player() as player:
        player.play(chess.Board(), Limits(movetime=0, nodes=5, searchmoves=(E4,)))
        player.play(chess.Board(), Limits(clock=60, increment=0.5, moves_to_go=9), Context(opponent_clock=30))
    assert mock.heard("go") == [
        "go nodes 5 movetime 1 searchmoves e2e4",
        "go wtime 60000 btime 30000 winc 500 binc 500 movestogo 9",
    ]


@pytest.mark.parametrize("signal", ["stop", "ponderhit"])
def test_signals_are_passed_on(mock, signal):
    control = Control(pondering=True)
    with mock.player() as player:
        player.play(chess.Board(), Limits(clock=60), control=control, report=lambda _: getattr(control, signal)())
    assert mock.heard("go")[0].startswith("go ponder ")
    assert mock.heard(signal) == [signal]


def test_position_commands_follow_moves_takebacks_and_null_moves():
    board, writer = chess.Board(), PositionWriter()
    assert writer.command(board) == "position startpos"
    board.push_san("e4")
    assert writer.command(board) == "position startpos moves e2e4"
    board.push_san("e5")
    assert writer.command(board) == "position startpos moves e2e4 e7e5"
    board.pop()
    board.push_san("c5")
    assert writer.command(board) == "position startpos moves e2e4 c7c5"
    board.push_san("--")
    fen = board.fen()
    board.push_san("d6")
    assert writer.command(board) == f"position fen {fen} moves d7d6"


def test_stockfish_castles_in_both_notations(program):
    fen = "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1"
    with make_player(f"uci:{program('stockfish')},option.Hash=1") as player:
        for chess960, word in ((False, "e1g1"), (True, "e1h1"), (False, "e1c1")):
            move = chess.Move.from_uci(word)
            assert player.play(chess.Board(fen, chess960=chess960), Limits(depth=2, searchmoves=(move,))).move == move
