"""Our evaluation with one of Stockfish's nets beside Stockfish's own `eval`, in positions of random games."""

import random
import re
import subprocess
from pathlib import Path

import chess
import numpy as np
import typer

from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.stockfish import load_net, raw_value
from kibitz.native import as_array
from kibitz.rules.conversion import position_of
from kibitz.rules.position import Position


def boards(count):
    dice, board = random.Random(0), chess.Board()
    while count:
        board.push(dice.choice(list(board.legal_moves)))
        if board.is_game_over() or board.ply() > 200:
            board = chess.Board()
        elif not board.is_check():  # where `eval` says nothing
            count -= 1
            yield board.copy(stack=False)


def as_printed(value, board):
    """Stockfish 17.1 shows as a pawn the value from which it wins half of its games with this much material."""
    material = sum((0, 1, 3, 3, 5, 9, 0)[piece.piece_type] for piece in board.piece_map().values())
    pawn = np.polyval([-13.50030198, 40.92780883, -36.82753545, 386.83004070], np.clip(material, 17, 78) / 58)
    return round(100 * value / pawn) * (1 if board.turn else -1)


def main(stockfish: Path, net: Path, count: int = 10_000):
    """NET is Stockfish 17.1's large net, or another of its size."""
    evaluator, line, ours = load_net(net).equip(Evaluator()), np.zeros(100, Position.dtype), []
    commands = [f"setoption name EvalFile value {net}"]
    for index, board in enumerate(boards(count)):
        ply = index % len(line)  # so most are reached by updates
        position_of(board, Position.at(line, ply))
        ours.append(as_printed(raw_value(evaluator, as_array(line), ply), board))
        commands += [f"position fen {board.fen()}", "eval"]
    output = subprocess.run([stockfish], input="\n".join(commands), capture_output=True, text=True, check=True).stdout
    theirs = [round(100 * float(each)) for each in re.findall(r"NNUE evaluation +([-+]\S+)", output)]
    print(f"{sum(one == other for one, other in zip(ours, theirs, strict=True)):,} of {count:,} agree")


typer.run(main)
