"""What is said to a GUI."""

from collections.abc import Iterator

import chess

from kibitz.players.options import MOVE_OVERHEAD, Option
from kibitz.players.protocol import Decision

OWN_OPTIONS = (
    Option("Ponder", "check", False),
    Option("UCI_Chess960", "check", False),
    Option("UCI_ShowWDL", "check", False),
)
"""The front end's, whatever the player."""
ALWAYS_DECLARED = (
    Option("Threads", "spin", 1, 1, 512),
    Option("Hash", "spin", 16, 1, 1 << 20),
    MOVE_OVERHEAD,
    Option("SyzygyPath", "string"),
)
"""lichess-bot sets these, and fails on one that is not declared. A player that lacks one is not told of it."""
_WORTH = dict(zip(chess.PIECE_TYPES, (100, 300, 300, 500, 900, 0), strict=True))


def declaration(option: Option, value: object) -> str:
    text = f"option name {option.name} type {option.kind}"
    if option.kind != "button":
        text += f" default {str(value).lower() if option.kind == 'check' else value if value != '' else '<empty>'}"
    if option.kind == "spin":
        text += f" min {option.low} max {option.high}"
    return text + "".join(f" var {choice}" for choice in option.choices)


def _material(board: chess.Board) -> int:
    return sum(
        _WORTH[piece.piece_type] * (1 if piece.color == board.turn else -1) for piece in board.piece_map().values()
    )


def infos(board: chess.Board, decision: Decision, seconds: float, *, show_wdl: bool) -> Iterator[str]:
    """An `info` for each line, and at least one. Match runners expect a score, so with none it is the material."""
    nodes = decision.nodes or 0
    counts = {
        "nodes": nodes,
        "nps": round(nodes / max(seconds, 1e-6)),
        "hashfull": decision.hashfull,
        "tbhits": decision.tbhits,
    }
    tail = (
        "".join(f" {name} {count}" for name, count in counts.items() if count is not None)
        + f" time {round(1000 * seconds)}"
    )
    if not decision.lines:
        yield f"info depth 1 score cp {_material(board)}{tail} pv {decision.move}"
    for rank, line in enumerate(decision.lines, 1):
        text = (
            f"info depth {line.depth or 1}"
            + (f" seldepth {line.seldepth}" if line.seldepth else "")
            + f" multipv {rank}"
        )
        if line.score is None:
            text += f" score cp {_material(board)}"
        else:
            text += f" score mate {line.score.mate()}" if line.score.is_mate() else f" score cp {line.score.score()}"
        if show_wdl and line.wdl:
            text += f" wdl {line.wdl.wins} {line.wdl.draws} {line.wdl.losses}"
        yield f"{text}{tail} pv {' '.join(move.uci() for move in line.moves)}"
