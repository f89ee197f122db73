"""Each program's own idea is seen at work, beside the same program without it."""

import importlib
from collections import OrderedDict
from dataclasses import replace
from functools import cache
from random import Random

import chess
import pytest

from kibitz.arena.series import scattered
from kibitz.errors import PositionError
from kibitz.evaluation.scores import INFINITE, MATE
from kibitz.evaluation.slots import CENTIPAWNS, load_slots, log_odds
from kibitz.native import as_array
from kibitz.players.control import Control
from kibitz.players.museum import belle, flounder, fritz, hitech, machack, turochamp
from kibitz.players.museum.macedonian import Men, koder, matir, potez, pozic
from kibitz.players.museum.squares import fill, material
from kibitz.players.protocol import Limits
from kibitz.players.registry import PLAYERS, make_player
from kibitz.rules.conversion import decode, encode, position_of
from kibitz.search.period import alphabeta, ideas, mtd
from kibitz.search.period import cache as lru
from kibitz.search.period.root import Root, deepen, split_sweep, sweep

MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/3P1B2/2NB1N2/PPP2PPP/R2Q1RK1 w - - 4 9"
SMALL = [
    "8/2p5/3k4/1p1n4/8/2P1N3/1P2K3/8 w - - 0 1",
    "6k1/5pp1/8/8/2n5/8/1P3PP1/3R2K1 b - - 0 1",
    "7k/P7/5K2/8/8/8/8/8 w - - 0 1",
]
VALUES = 100, 300, 310, 500, 900


def program(name):
    return importlib.import_module(f"kibitz.players.museum.{name}").PROGRAM


def begun(chosen, fen, depth=None, without=(), threads=1, root=None):
    board = chess.Board(fen)
    root = root or Root({key: part for key, part in chosen.parts.items() if key not in without}, threads)
    chosen.study(board, root.knowledge)
    root.begin(board, [encode(board, move) for move in board.legal_moves], depth, None)
    return root


def run(chosen, *arguments, **options):
    """The last line, its move in SAN, and the nodes."""
    root = begun(chosen, *arguments, **options)
    *_, found = chosen.think(root)
    return found, root.board.san(decode(found.moves[0])), root.nodes


def minimax(board, depth, worth, ply=0, checks=False):
    """With no pruning at all, beyond the horizon either."""
    moves = list(board.legal_moves)
    if ply and board.is_insufficient_material():
        return 0
    depth += checks and ply > 0 and board.is_check()
    stands = depth <= 0 and not board.is_check()
    if not moves and not stands:
        return ply - MATE if board.is_check() else 0
    scores = [worth(board)] if stands else []
    for move in moves:
        if not stands or board.is_capture(move) or move.promotion:
            board.push(move)
            scores.append(-minimax(board, depth - 1, worth, ply + 1, checks and depth > 0))
            board.pop()
    return max(scores)


def count_material(board):
    return sum(
        value * (len(board.pieces(kind, board.turn)) - len(board.pieces(kind, not board.turn)))
        for kind, value in enumerate(VALUES, 1)
    )


def by_material(chosen):
    return replace(chosen, study=lambda board, knowledge: fill(knowledge, board, lambda _: material(VALUES)))


@pytest.mark.parametrize("fen", SMALL)
@pytest.mark.parametrize(
    ("one_depth", "threads"), [(sweep, 1), (split_sweep, 1), (split_sweep, 3), (belle.patient_sweep, 1)]
)
@pytest.mark.parametrize(
    "parts", [{}, {**ideas.TRANSPOSITIONS, **ideas.KILLERS, **ideas.MVV_LVA, **ideas.PRINCIPAL_VARIATION}]
)
def test_without_pruning_the_search_gives_minimax(fen, one_depth, threads, parts):
    plain = replace(by_material(program("belle")), parts=parts, think=lambda root: deepen(root, one_depth))
    found, *_ = run(plain, fen, 3, threads=threads)
    exact = begun(plain, fen).search(found.moves[0], 3)
    assert exact.score == minimax(chess.Board(fen), 3, count_material)
    assert found.score == exact.score or one_depth is belle.patient_sweep


@pytest.mark.parametrize("fen", SMALL)
@pytest.mark.parametrize("is_learnt", [False, True])
def test_bisection_finds_the_minimax_value(fen, is_learnt):
    net = load_slots()
    chosen, root = flounder.assemble(net if is_learnt else None)
    found, *_ = run(by_material(chosen), fen, 3, root=root)
    worth = (
        (lambda board: CENTIPAWNS * log_odds(as_array(net.ravel()), position_of(board)))
        if is_learnt
        else count_material
    )
    assert found.score == pytest.approx(minimax(chess.Board(fen), 3, worth), abs=mtd.TOLERANCE)


def test_the_cache_forgets_what_was_used_longest_ago():
    dice, notes, model = Random(1), lru.new_cache(8), OrderedDict()
    keys = [dice.getrandbits(64) for _ in range(20)]
    for _ in range(2000):
        key = dice.choice(keys)
        assert (lru.find(notes, key) != lru.NOTHING) == (key in model)
        if key in model or dice.random() < 0.5:
            lru.claim(notes, key)
            model[key] = model.pop(key, None)
        if len(model) > 8:
            model.popitem(last=False)


def test_turochamp_judges_by_ratio_so_it_trades_when_ahead():
    fen = "3qk3/8/8/8/8/8/PPP5/1K1Q4 w - - 0 1"
    assert run(program("turochamp"), fen)[1] == "Qxd8+"
    assert run(by_material(program("turochamp")), fen, without=[alphabeta.evaluate])[0].score == 300


def test_turochamp_follows_only_considerable_moves():
    root = begun(program("turochamp"), "6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1")
    waiting = encode(root.board, root.board.parse_san("Kh8"))
    assert root.search(waiting, 1).score == 2 - MATE
    assert (
        begun(program("turochamp"), root.board.fen(), without=[alphabeta.select_lively]).search(waiting, 1).score
        > -5000
    )


def test_turochamp_scores_position_play_as_turing_did():
    board = chess.Board("4k3/8/8/8/8/8/4P3/4K2R w K - 0 1")
    # Rook: 11 moves. King: 5. A queen on g1 would have 15. The rook and the pawn: guarded by the king, and not.
    assert turochamp.position_play(position_of(board), encode(board, board.parse_san("O-O"))) == 35 + 20 - 39 + 10 + 30


def test_nss_plays_the_first_move_that_is_good_enough():
    fen = "4k3/8/8/2n3r1/1P5P/8/8/4K3 w - - 0 30"
    root = begun(program("nss"), fen)
    root.moves.sort(key=lambda move: str(decode(move)))
    *_, accepted = program("nss").think(root)
    *_, best = sweep(root, root.moves, 2)
    assert (str(decode(accepted.moves[0])), str(decode(best.moves[0]))) == ("b4c5", "h4g5")


def test_nss_opens_by_its_goal_of_the_centre():
    assert run(program("nss"), chess.STARTING_FEN)[1] in ("e4", "d4")


def test_machack_keeps_to_its_widths_and_transposes():
    root = begun(program("machack"), MIDDLEGAME)
    chosen = [decode(move) for move in root.candidates()]
    assert all(root.board.is_capture(move) for move in chosen[machack.WIDTHS[0] :])
    assert set(root.board.generate_legal_captures()) <= set(chosen)
    nodes = run(program("machack"), MIDDLEGAME)[2]
    assert 2 * nodes < run(program("machack"), MIDDLEGAME, without=[alphabeta.select])[2]
    assert nodes < run(program("machack"), MIDDLEGAME, without=ideas.TRANSPOSITIONS)[2]


def test_chess45_deepens_at_full_width_with_killers():
    root = begun(program("chess45"), MIDDLEGAME, 4)
    assert len(root.candidates()) == root.board.legal_moves.count()
    assert list(dict.fromkeys(found.depth for found in program("chess45").think(root))) == [1, 2, 3, 4]
    assert root.nodes < run(program("chess45"), MIDDLEGAME, 4, without=ideas.KILLERS)[2]


def test_belle_is_lazy_outside_the_window_and_takes_with_the_least_aggressor():
    root = begun(program("belle"), "4k3/8/8/3r4/2P5/4N3/8/3QK3 w - - 0 1")
    assert [str(decode(move)) for move in root.candidates()[:3]] == ["c4d5", "e3d5", "d1d5"]
    assert belle.lazy_then_full(root.trees[0], 0, -1, 0) == root.balance - belle.LAZY_MARGIN
    assert 0 < abs(root.balance - belle.lazy_then_full(root.trees[0], 0, -INFINITE, INFINITE)) < belle.LAZY_MARGIN
    assert (
        run(program("belle"), MIDDLEGAME, 5)[2]
        < run(program("belle"), MIDDLEGAME, 5, without=ideas.PRINCIPAL_VARIATION)[2]
    )


def test_hitech_loads_the_patterns_of_the_position():
    fen = "6k1/1ppppppp/8/8/8/8/1PPPPPPP/2R3K1 w - - 0 30"
    assert (20, [hitech.Has(chess.ROOK, chess.BB_FILE_A)]) in list(hitech.oracle(chess.Board(fen)))
    assert not any(has.kind == chess.ROOK for _, clauses in hitech.oracle(chess.Board()) for has in clauses)
    assert run(program("hitech"), fen, 1)[1] == "Ra1" != run(program("hitech"), fen, 1, without=[alphabeta.evaluate])[1]


def test_fritz_passes_to_prune_and_prepares_its_tables():
    assert (
        2 * run(program("fritz"), MIDDLEGAME, 6)[2] < run(program("fritz"), MIDDLEGAME, 6, without=[alphabeta.prune])[2]
    )
    rooks = fritz.prepared(chess.Board(MIDDLEGAME))[chess.ROOK - 1]
    assert rooks[chess.E1] > rooks[chess.D1]


def test_deepblue_searches_forced_lines_deeper():
    race = "8/8/8/p7/8/8/7P/k6K w - - 0 1"
    extended = run(program("deepblue"), race, 5)[0]
    plain, deeper = (run(program("deepblue"), race, depth, without=[alphabeta.favour])[0] for depth in (5, 6))
    assert len(extended.moves) > len(plain.moves)
    assert extended.score == deeper.score != plain.score


def test_period_speed_holds_a_program_to_its_node_rate():
    class Waits(Control):
        def wait(self, seconds=None):
            return False

    with make_player("belle,PeriodSpeed=true") as player:
        assert 1000 < player.play(chess.Board(), Limits(clock=1e9, movetime=2.0), control=Waits()).nodes <= 320_000


def test_macedonian_mates_within_fifty_moves_against_every_defence():
    @cache
    def moves_to_mate(men):
        board = chess.Board(None)
        board.set_piece_map(dict(zip(men, map(chess.Piece.from_symbol, "KRk"), strict=True)))
        new = pozic(men, [koder(men, move) for move in board.legal_moves])
        replies = [new._replace(lone=square) for square in chess.scan_forward(potez(new))]
        assert matir(new) or (replies and all(each.lone != each.rook for each in replies))
        return 1 + max(map(moves_to_mate, replies), default=0)

    boards = (start.board() for start in scattered(PLAYERS["macedonian"].start, 1000, 1))
    assert max(moves_to_mate(Men(each.king(True), chess.msb(each.rooks), each.king(False))) for each in boards) < 50


def test_macedonian_knows_legality_and_mate_and_refuses_other_positions():
    for start in scattered(PLAYERS["macedonian"].start, 200, 2):
        board = start.board()
        board.push((decision := make_player("macedonian").play(board)).move)
        men = Men(board.king(True), chess.msb(board.rooks), board.king(False))
        assert chess.SquareSet(potez(men)) == chess.SquareSet(move.to_square for move in board.legal_moves), decision
        assert matir(men) == board.is_checkmate()
    with pytest.raises(PositionError, match="only king and rook"):
        make_player("macedonian").play(chess.Board())
