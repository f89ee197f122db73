"""Making the shipped puzzles: cheap searches find candidates, deeper ones confirm them, and labels come last.

A journal keeps each game's candidates under its seed, and those that were confirmed under the seed's complement.
"""

import gzip
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import chess

from kibitz.files import replacing
from kibitz.formats.puzzles import Puzzle, csv_lines, row_of
from kibitz.models.human.model import HumanModel
from kibitz.parallel import Journal, Workers, borrowed
from kibitz.players.registry import make_player
from kibitz.practice import mining
from kibitz.practice.labelling import kind_of, puzzle_of
from kibitz.practice.mining import Find
from kibitz.practice.oracle import Oracle
from kibitz.training.puzzles.prospecting import prospect

CONFIRM = 20_000
"""Nodes for each step."""

Kept = dict[str, Any]


class _Tools:
    def __init__(self) -> None:
        self.engine, self.model = make_player("engine,hash=2"), HumanModel()
        self.oracle = Oracle(self.engine)

    def close(self) -> None:
        self.engine.close()


def _kept(board: chess.Board, find: Find) -> Kept:
    past, line = ([move.uci() for move in moves] for moves in (board.move_stack, find.line))
    return {"fen": board.root().fen(), "past": past, "kind": find.kind, "line": line}


def _restored(kept: Kept) -> tuple[chess.Board, Find]:
    board = chess.Board(kept["fen"])
    for move in kept["past"]:
        board.push_uci(move)
    return board, Find(kept["kind"], tuple(map(chess.Move.from_uci, kept["line"])))


def _candidates(seed: int) -> list[Kept]:
    with borrowed("puzzle tools", _Tools) as tools:
        return [_kept(*each) for each in prospect(tools.oracle, tools.model, seed)]


def _again(tools: _Tools, board: chess.Board, find: Find, nodes: int) -> Find | None:
    tools.oracle.forget()
    if find.kind == "temptation":
        tempting = mining.tempting_move(tools.model, board)
        return mining.temptation(tools.oracle, board, nodes, tempting) if tempting else None
    return (mining.attack if find.kind == "attack" else mining.threat)(tools.oracle, board, nodes)


def _confirmed(task: tuple[int, list[Kept], int]) -> list[Kept]:
    """No two of a game begin with the same move."""
    _, candidates, nodes = task
    found: dict[chess.Move, Kept] = {}
    with borrowed("puzzle tools", _Tools) as tools:
        for board, candidate in map(_restored, candidates):
            if candidate.line[0] not in found and (find := _again(tools, board, candidate, nodes)):
                found[find.line[0]] = _kept(board, find)
    return list(found.values())


def mine(
    journal: Journal, workers: Workers, seeds: Sequence[int], nodes: int, show: Callable[[float, str], object]
) -> None:
    unplayed = [seed for seed in seeds if seed not in journal]
    for done, (seed, candidates) in enumerate(workers.run(_candidates, unplayed), 1):
        journal.add(seed, candidates)
        show(done / len(unplayed), "playing")
    unconfirmed = [seed for seed in seeds if ~seed not in journal]
    tasks = ((seed, journal[seed], nodes) for seed in unconfirmed)
    for done, ((seed, _, _), confirmed) in enumerate(workers.run(_confirmed, tasks), 1):
        journal.add(~seed, confirmed)
        show(done / len(unconfirmed), "confirming")


def labelled_puzzles(journal: Journal, seeds: Sequence[int], show: Callable[[float, str], object]) -> Iterator[Puzzle]:
    """Each position once."""
    model, seen = HumanModel(), set[str]()
    for done, seed in enumerate(seeds, 1):
        for board, find in map(_restored, journal[~seed]):
            if (puzzle := puzzle_of(model, board, find)).id not in seen:
                seen.add(puzzle.id)
                yield puzzle
        show(done / len(seeds), "rating")


def relabelled(puzzles: Sequence[Puzzle], show: Callable[[float, str], object]) -> Iterator[Puzzle]:
    """Mined puzzles as today's human model rates them, and as today's review names their motifs."""
    model = HumanModel()
    for done, puzzle in enumerate(puzzles, 1):
        yield puzzle_of(model, puzzle.board, Find(kind_of(puzzle), puzzle.line))
        show(done / len(puzzles), "rating")


def save(path: Path, puzzles: Iterable[Puzzle]) -> None:
    text = "".join(csv_lines(map(row_of, puzzles))).encode()
    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(text, mtime=0) if path.suffix == ".gz" else text)
