"""What every player in the registry must do."""

import threading

import chess
import pytest

from kibitz.errors import PositionError, SpecError
from kibitz.players.control import Control
from kibitz.players.protocol import Limits
from kibitz.players.registry import PLAYERS, make_player

QUICK = Limits(nodes=500, movetime=0.2)
AWKWARD = [
    chess.Board("8/P6k/8/8/8/8/8/K7 w - - 0 1"),
    chess.Board("7k/8/8/8/8/8/6q1/7K w - - 0 1"),
    chess.Board("8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1"),
    chess.Board("4k3/8/8/8/8/8/8/4K3 w - - 140 200"),
    chess.Board("1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1", chess960=True),
    chess.Board("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"),
]


@pytest.fixture(scope="module", params=PLAYERS)
def player(request):
    arguments = {
        "lc0": lambda: request.getfixturevalue("lc0_file"),
        "uci": lambda: request.getfixturevalue("program")("stockfish"),
    }
    with make_player(
        f"{request.param}:{arguments[request.param]()}" if PLAYERS[request.param].needs else request.param
    ) as made:
        yield made


@pytest.fixture
def boards(player, random_game):
    if player.name in PLAYERS and (start := PLAYERS[player.name].start):
        return [chess.Board(start), chess.Board(start).mirror(), chess.Board("8/8/8/8/8/2k5/8/R3K3 b Q - 0 1")]
    return [
        chess.Board(),
        *AWKWARD[: -1 if player.name.startswith("uci") else None],
        *(random_game(seed, 21) for seed in range(4)),
    ]


def test_decisions_are_legal_and_leave_the_board_alone(player, boards):
    for board in boards:
        before, reports = board.copy(), []
        player.new_game()
        decision = player.play(board, QUICK, report=reports.append)
        assert (board, board.move_stack) == (before, before.move_stack)
        for each in (decision, *reports):
            assert each.move in board.legal_moves
            for line in each.lines:
                board.variation_san(line.moves)
        if decision.probabilities:
            assert set(decision.probabilities) == set(board.legal_moves)
            assert sum(decision.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_only_the_moves_asked_for_are_played(player, boards):
    for move in list(boards[0].legal_moves)[::5]:
        assert player.play(boards[0], Limits(nodes=500, searchmoves=(move,))).move == move


@pytest.mark.parametrize("delay", [0, 0.05])
def test_stop_ends_a_search_without_limits(player, boards, delay):
    player.prepare()
    control = Control()
    timer = threading.Timer(delay, control.stop)
    timer.start()
    assert player.play(boards[0], control=control).move in boards[0].legal_moves
    timer.join()


def test_an_empty_clock_still_gives_a_move(player, boards):
    assert player.play(boards[0], Limits(clock=0.0)).move in boards[0].legal_moves


@pytest.mark.parametrize("fen", ["7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "8/8/8/8/8/8/8/K7 w - - 0 1"])
def test_finished_and_illegal_positions_are_refused(player, fen):
    with pytest.raises(PositionError):
        player.play(chess.Board(fen), QUICK)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("nobody", "no player is called"),
        ("lc0", "needs an argument"),
        ("engine:3", "takes no argument"),
        ("engine,colour=red", "no option"),
        ("human:3000", "from 600 to 2600"),
    ],
)
def test_a_bad_spec_names_its_cause(spec, cause):
    with pytest.raises(SpecError, match=cause):
        make_player(spec)
