"""Checks against others' published results. The files that they need are not kept in this repository."""

import json
import random
import re
from pathlib import Path

import chess
import chess.syzygy
import typer

from kibitz.arena.series import scattered
from kibitz.evaluation.syzygy.probing import probe_result
from kibitz.evaluation.syzygy.shelving import Shelved
from kibitz.evaluation.tablebases import Tablebases
from kibitz.formats.epd import read_epd
from kibitz.formats.fen import parse_fen
from kibitz.models.lc0.network import load_residual_net
from kibitz.players.registry import PLAYERS, make_player
from kibitz.rules.conversion import position_of
from kibitz.rules.perft import divide

app = typer.Typer()
GLENNIE = """e4 e5 Nc3 Nf6 d4 Bb4 Nf3 d6 Bd2 Nc6 d5 Nd4 h4 Bg4 a4 Nxf3+ gxf3 Bh5 Bb5+ c6 dxc6 O-O cxb7 Rb8 Ba6 Qa5 Qe2
Nd7 Rg1 Nc5 Rg5 Bg6 Bb5 Nxb7 O-O-O Nc5 Bc6 Rfc8 Bd5 Bxc3 Bxc3 Qxa4 Kd2 Ne6 Rg4 Nd4 Qd3 Nb5 Bb3 Qa6 Bc4 Bh5 Rg3 Qa4 Bxb5
Qxb5 Qxd6 Rd8"""


@app.command()
def perft(files: list[Path], most: int = 10**12):
    """Counts up to `most`, as `FEN ;D1 20 ;D2 400`, or as lines of `epd FEN` and `perft 1 20`."""
    for file in files:
        wrong = checked = 0
        for fen, depth, count in re.findall(
            r"(\S+/\S+ [wb] [^;\n]*)|(?:;D|perft )(\d+) (\d+)", re.sub("#.*", "", file.read_text())
        ):
            if fen:
                board = parse_fen(fen, chess960=True)
            elif int(count) <= most:
                checked, wrong = checked + 1, wrong + (sum(divide(board, int(depth)).values()) != int(count))
        print(f"{file.name}: {wrong} wrong of {checked} counts")


@app.command()
def syzygy(folder: str, labels: Path):
    """EPD whose `wdl` is the mover's result."""
    tables, right, checked = Tablebases(folder), 0, 0
    for record in read_epd(labels):
        if (moves := list(record.board.legal_moves)) and (verdict := tables.judge(record.board, moves)):
            checked, right = checked + 1, right + (verdict.result == int(int(record.operations["wdl"]) / 2))
    print(f"{right} right of {checked} positions that the tables cover")


@app.command()
def probes(folder: Path, positions: int = 100_000):
    """Compiled probes beside python-chess's, on random positions of every ending in the folder."""
    paths, dice, right, passing = sorted(folder.glob("*.rtbw")), random.Random(1), 0, 0
    shelf = Shelved(paths)
    with chess.syzygy.open_tablebase(str(folder)) as tables:
        for _ in range(positions):
            board = random_ending(dice.choice(paths).stem, dice)
            right += probe_result(shelf.shelf, position_of(board)) == tables.probe_wdl(board)
            passing += board.has_legal_en_passant()
    print(f"{right:,} of {positions:,} agree, in {len(paths)} endings; {passing} allowed en passant")


def random_ending(name, dice):
    """Where a pawn could be taken en passant if it had just moved two squares, it has."""
    white, black = name.split("v")
    while True:
        board, men = chess.Board(None), [chess.Piece.from_symbol(each) for each in white + black.lower()]
        board.set_piece_map(dict(zip(dice.sample(chess.SQUARES, len(men)), men, strict=True)))
        board.turn = dice.random() < 0.5
        for square in chess.SquareSet(board.pawns & (chess.BB_RANK_5 if board.turn else chess.BB_RANK_4)):
            board.ep_square = square + (8 if board.turn else -8)
        if not board.is_valid():
            board.ep_square = None
        if board.is_valid():
            return board if dice.random() < 0.5 else board.mirror()


@app.command()
def macedonian(folder: str, games: int = 1000):
    """From random starts, against the lone king that the Syzygy tables keep alive longest."""
    player, lengths = make_player("macedonian"), []
    with chess.syzygy.open_tablebase(folder) as tables:

        def hope(board, move):
            after = board.copy(stack=False)
            after.push(move)
            return tables.probe_dtz(after) or 1000

        for start in scattered(PLAYERS["macedonian"].start, games, 1):
            board = start.board()
            while not board.is_game_over(claim_draw=board.halfmove_clock >= 99):
                moves = board.legal_moves
                board.push(player.play(board).move if board.turn else max(moves, key=lambda move: hope(board, move)))
            lengths += [board.fullmove_number] * board.is_checkmate()
    print(f"{len(lengths)} mates in {games} games: {sum(lengths) / len(lengths):.1f} moves, {max(lengths)} at most")


@app.command()
def turochamp():
    """The game of 1952 against Alick Glennie, in which Turing worked out White's moves on paper."""
    player, board, agreed = make_player("turochamp"), chess.Board(), []
    for san in GLENNIE.split():
        if board.turn:
            agreed.append(player.play(board).move == board.parse_san(san))
        board.push_san(san)
    print(f"The same move as Turing's in {sum(agreed)} of {len(agreed)} positions")


@app.command()
def lc0(vectors: Path):
    """JSON of Lc0's own outputs, in the folder of its nets."""
    errors = []
    for case in json.loads(vectors.read_text()):
        board = chess.Board(case["fen"])
        for word in case["moves"].split():
            board.push_uci(word)
        found = load_residual_net(vectors.with_name(f"{case['net']}.pb.gz")).judge(board)
        errors += [found.moves[board.parse_uci(word)] - share for word, share in case["policy"].items()]
        errors += [found.wdl[0] - found.wdl[2] - case["win_minus_loss"], found.wdl[1] - case["draw"]]
    print(f"The largest error of {len(errors)} is {max(map(abs, errors)):.5f}")


app()
