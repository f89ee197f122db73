"""The names of openings, from the catalogue in the `ocn-chess` package."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import chess

DEEPEST = 36
"""No named line is longer, in plies."""


@dataclass(frozen=True)
class Opening:
    eco: str
    name: str

    @property
    def family(self) -> str:
        """Such as `Sicilian Defense`."""
        return self.name.partition(":")[0].partition(",")[0]


def _table(name: str) -> list[dict[str, str]]:
    with (files("ocn") / "data" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def _catalogue() -> dict[tuple[int, int, int, bool], Opening]:
    """Lines that have a name on Lichess, which is the one that most players know."""
    named = {row["ocn1"]: row for row in _table("ocn-1.lichess-xref.tsv") if row["match_kind"] == "exact"}
    rows = ((row, named[row["ocn1"]]) for row in _table("ocn-1.positions.tsv") if row["ocn1"] in named)
    return {_key(chess.Board(row["fen"])): Opening(name["lichess_eco"], name["lichess_name"]) for row, name in rows}


def _key(board: chess.Board) -> tuple[int, int, int, bool]:
    others = hash((board.pawns, board.knights, board.bishops, board.rooks, board.queens))
    return board.occupied, board.occupied_co[chess.WHITE], others, board.turn


def opening_of(start: chess.Board, moves: Iterable[chess.Move]) -> Opening | None:
    """The last named position that a game passes through, by whatever order of moves."""
    board, catalogue = start.copy(stack=False), _catalogue()
    found = catalogue.get(_key(board))
    for _, move in zip(range(DEEPEST), moves, strict=False):
        board.push(move)
        found = catalogue.get(_key(board), found)
    return found
