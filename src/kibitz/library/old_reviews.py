"""Reviews of the first version, which kept sentences, in the form of today's, which keep facts."""

from typing import Any

import chess

from kibitz.formats.pgn.game import Game


def _reasons(old: dict[str, Any]) -> list[dict[str, Any]]:
    if not old.get("motif"):
        return []
    said = old["explanation"]
    if old["motif"] == "mate missed" or said.startswith("This misses"):
        seen = {"kind": "missed", "line": old["best_line"]}
    else:
        seen = {"kind": "allowed", "line": [old["san"], *old["refutation"]], "key": 1}
    return [{"motif": old["motif"], "form": "said", "said": said, **seen}]


def _move(old: dict[str, Any], board: chess.Board, rating: int) -> dict[str, Any]:
    kept = {name: value for name, value in old.items() if name not in ("motif", "explanation")}
    return kept | {
        "fen": board.fen(),
        "quality": old.get("judgement") or ("best" if old["uci"] == old["best_uci"] else "good"),
        "reasons": _reasons(old),
        "better_line": old.get("best_line"),
        "rating": rating,
        "said": old.get("explanation"),
    }


def convert(old: dict[str, Any], game: Game) -> dict[str, Any]:
    """Nothing is lost, and nothing is searched. The version stays 1, so that a fresh review can be offered."""
    board, moves = game.start(), []
    for move in old["moves"]:
        moves.append(_move(move, board, old["ratings"][move["colour"]]))
        board.push(chess.Move.from_uci(move["uci"]))
    return old | {"moves": moves, "version": 1}
