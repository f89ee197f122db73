"""The course of endings: whether each position has the result that it claims, and how well the engine referees."""

import random
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
import typer
from measuring import share

from kibitz.players.registry import make_player
from kibitz.practice.course import lessons
from kibitz.practice.oracle import Oracle, after
from kibitz.practice.playout import Referee

app = typer.Typer()
TABLED, DRAWN, WON = 4, 35, 400
"""Men, and Stockfish's centipawns."""


@app.command()
def results(tables: Path, stockfish: str = "stockfish", nodes: int = 3_000_000):
    """By Syzygy up to four men, and by Stockfish, with the same tables, beyond."""
    checked = []
    with chess.syzygy.open_tablebase(tables) as syzygy, chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
        engine.configure({"SyzygyPath": str(tables)})
        for lesson in lessons().values():
            for board in map(lesson.board, range(len(lesson.positions))):
                if is_tabled := board.occupied.bit_count() <= TABLED:
                    holds = syzygy.probe_wdl(board) == (0 if lesson.goal == "draw" else 2)
                else:
                    score = (
                        engine.analyse(board, chess.engine.Limit(nodes=nodes))["score"].white().score(mate_score=9999)
                    )
                    holds = abs(score) < DRAWN if lesson.goal == "draw" else score > WON
                checked.append((is_tabled, holds))
                if not holds:
                    print("wrong:", lesson.key, board.fen())
    tabled, right = map(sum, zip(*checked, strict=True))
    print(f"{right} of {len(checked)} positions of {len(lessons())} endings hold; Syzygy knows {tabled}")


def trials(syzygy, dice):
    """A move that keeps the result and one that loses it, a few random sound moves into each small ending."""

    def result(board, move):
        return -syzygy.probe_wdl(after(board, [move]))

    for lesson in lessons().values():
        board = lesson.board(dice.randrange(24))
        if board.occupied.bit_count() > TABLED:
            continue
        wanted = syzygy.probe_wdl(board)
        for _ in range(2 * dice.randrange(3)):
            sound = [move for move in board.legal_moves if result(board, move) == syzygy.probe_wdl(board)]
            board.push(dice.choice(sound)) if sound else None
        if not board.is_game_over():
            for spoils in (False, True):
                moves = [move for move in board.legal_moves if (result(board, move) < wanted) == spoils]
                yield from ((lesson, board, move, spoils) for move in dice.sample(moves, min(len(moves), 1)))


@app.command()
def referee(tables: Path, rounds: int = 4, seed: int = 1):
    """The engine's verdicts on single moves, beside Syzygy's."""
    dice, stopped = random.Random(seed), {False: [], True: []}
    with chess.syzygy.open_tablebase(tables) as syzygy, make_player("engine,hash=32") as engine:
        for _ in range(rounds):
            for lesson, board, move, spoils in trials(syzygy, dice):
                engine.new_game()
                stopped[spoils].append(verdict := Referee(Oracle(engine)).spoils(board, move, lesson.goal))
                if verdict != spoils:
                    print("missed" if spoils else "wrongly stopped", lesson.key, board.fen(), board.san(move))
    print("sound moves that are stopped:", share(sum(stopped[False]), len(stopped[False])))
    print("spoiling moves that are stopped at once:", share(sum(stopped[True]), len(stopped[True])))


if __name__ == "__main__":
    app()
