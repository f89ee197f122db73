"""Games of the engine against itself, as samples."""

import hashlib
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

import chess
import numpy as np

from kibitz.evaluation.evaluator import Evaluation, Evaluator, evaluate
from kibitz.native import Array, as_array, bind, kernel, shifted
from kibitz.native.dice import Dice, roll
from kibitz.parallel import Journal, Workers
from kibitz.rules.conversion import position_of
from kibitz.rules.draws import has_legal_move, is_dead, is_fifty_moves, is_repetition
from kibitz.rules.making import advance
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import MoveList
from kibitz.rules.position import Position, is_noisy
from kibitz.search.deepening import MAX_DEPTH, deepen, new_searcher, start
from kibitz.search.history import material_scale
from kibitz.search.parameters import Parameters
from kibitz.search.signal import new_signal
from kibitz.search.state import PAST, Searcher
from kibitz.search.table import Table, next_age
from kibitz.training.nnue.samples import FORMAT, SUFFIX, Sample, pack

CHUNK = 10_000
"""A task plays games until it has this many samples."""
MAX_PLIES = 500
RANDOM_PLIES = 7
CHESS960_SHARE = 0.15
LOPSIDED, WON, DRAWN, UNLEARNABLE = 700, 1800, 10, 4000
WON_PLIES, DRAWN_PLIES, DRAWN_FROM = 4, 10, 60
PLAYED_OUT = 12
"""One game in this many is never adjudicated, so that the net also learns how to finish."""
_UNFINISHED = -1


@kernel
def _open_at_random(position: Position, dice: Dice) -> bool:
    moves = MoveList().moves
    for _ in range(RANDOM_PLIES + roll(dice, 2)):
        choices = legal_moves(position, moves)
        if not choices:
            return False
        advance(position, moves[roll(dice, choices)])
    return has_legal_move(position)


@kernel
def _step(searcher: Searcher, move: int, known: int) -> int:
    """Make a move at the root. Returns White's result in half points if that ends the game, else _UNFINISHED."""
    position = searcher.positions[0]
    for index in range(PAST - min(position.halfmoves + 1, PAST), PAST):
        searcher.keys[index] = searcher.keys[index + 1]
    advance(position, move)
    searcher.keys[PAST] = position.key
    if not has_legal_move(position):
        return 2 * position.side if position.checkers else 1
    repeated = is_repetition(searcher.keys, PAST, min(known, position.halfmoves), PAST)
    return 1 if repeated or is_dead(position) or is_fifty_moves(position) else _UNFINISHED


@kernel
def _play_game(searcher: Searcher, dice: Dice, nodes: int, samples: Array[Sample]) -> int:
    """Play on from the root, and return how many samples that gave: the positions whose best move is quiet."""
    position, root = searcher.positions[0], searcher.root
    if not _open_at_random(position, dice):
        return 0
    kept, winning, drawing, result, adjudicates = 0, 0, 0, 1, roll(dice, PLAYED_OUT) > 0
    for ply in range(MAX_PLIES):
        next_age(searcher.table)
        start(searcher, min(ply, PAST), 8 * nodes)
        deepen(searcher, 1, MAX_DEPTH, nodes)
        move, score = root.line.moves[0], root.score
        if ply == 0 and abs(score) > LOPSIDED:
            return 0
        if not position.checkers and not is_noisy(position, move) and abs(score) < UNLEARNABLE:
            # The search will scale the student's scores as it did the teacher's.
            pack(position, round(score * 256 / material_scale(position)), samples[kept])
            kept += 1
        winning = winning + 1 if abs(score) >= WON else 0
        drawing = drawing + 1 if abs(score) <= DRAWN and ply >= DRAWN_FROM else 0
        if adjudicates and (winning >= WON_PLIES or drawing >= DRAWN_PLIES):
            result = 1 if drawing else 2 * (int(score > 0) ^ position.side)
            break
        ending = _step(searcher, move, ply + 1)
        if ending != _UNFINISHED:
            result = ending
            break
    for index in range(kept):
        samples[index].result = 2 - result if samples[index].side else result
    return kept


@kernel
def _play_into(searcher: Searcher, dice: Dice, nodes: int, samples: Array[Sample], filled: int) -> int:
    return filled + _play_game(searcher, dice, nodes, shifted(samples, filled))


@cache
def _bound(function: Callable[[Evaluator, Array[Position], int], int]) -> Callable[..., int]:
    return bind(_play_into, {evaluate: function})


@dataclass(frozen=True)
class Task:
    number: int
    seed: str
    teacher: Evaluation
    nodes: int


def play_chunk(task: Task) -> bytes:
    chance, dice, table = random.Random(f"{task.seed} {task.number}"), Dice(), Table()
    dice.state = chance.getrandbits(64)
    table.resize(1)
    searcher = new_searcher(task.teacher, table, Parameters(), new_signal())
    samples, filled = np.zeros(CHUNK + MAX_PLIES, Sample.dtype), 0
    root = searcher.positions[0]
    while filled < CHUNK:
        is_960 = chance.random() < CHESS960_SHARE
        position_of(chess.Board.from_chess960_pos(chance.randrange(960)) if is_960 else chess.Board(), root)
        filled = _bound(task.teacher.function)(searcher, dice, task.nodes, as_array(samples), filled)
    return samples[:filled].tobytes()


def generate(
    folder: Path, teacher: Evaluation, nodes: int, positions: int, seed: int, workers: Workers
) -> Iterator[int]:
    """Play until the file for this teacher holds about `positions` samples, and yield how many it has so far."""
    digest = hashlib.sha256(teacher.weights.tobytes() + teacher.offsets.tobytes()).hexdigest()[:8]
    name = f"{digest}-{nodes}-{seed}"
    with Journal(folder / (name + SUFFIX), {"format": FORMAT, "teacher": digest, "nodes": nodes, "seed": seed}) as file:
        done, wanted = len(file), -(-positions // CHUNK)
        numbers = (number for number in count() if number not in file)
        tasks = [Task(next(numbers), name, teacher, nodes) for _ in range(wanted - done)]
        yield done * CHUNK
        for task, chunk in workers.run(play_chunk, tasks):
            file.add(task.number, chunk)
            done += 1
            yield done * CHUNK
