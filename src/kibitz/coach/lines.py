"""An engine's line played out on the board, and what it wins."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 99}
TRUSTED_PLIES = 8
"""The far end of a line was hardly searched."""


def value_at(board: chess.Board, square: chess.Square) -> int:
    kind = board.piece_type_at(square)
    return VALUES[kind] if kind else 0


def lead(board: chess.Board, colour: chess.Color) -> int:
    """In pawns."""
    return sum(
        VALUES[kind] * (len(board.pieces(kind, colour)) - len(board.pieces(kind, not colour)))
        for kind in chess.PIECE_TYPES
    )


def named(board: chess.Board, square: chess.Square) -> str:
    """Such as `the knight on f3`."""
    kind = board.piece_type_at(square)
    assert kind is not None
    return "the king" if kind == chess.KING else f"the {chess.piece_name(kind)} on {chess.square_name(square)}"


def is_defended(board: chess.Board, square: chess.Square) -> bool:
    """Even by a piece that stands behind an attacker."""
    colour = bool(board.color_at(square))
    sliders = board.attackers(not colour, square) & (board.bishops | board.rooks | board.queens)
    return any(
        board.attackers_mask(colour, square, board.occupied & ~gone)
        for gone in (0, *(chess.BB_SQUARES[each] for each in sliders))
    )


def is_loose(board: chess.Board, square: chess.Square) -> bool:
    """Whether a piece is attacked, and either undefended or attacked by a cheaper one."""
    attackers = board.attackers(not board.color_at(square), square)
    return any(not is_defended(board, square) or value_at(board, each) < value_at(board, square) for each in attackers)


def spoils(board: chess.Board, square: chess.Square) -> int:
    """What the mover can win by captures on one square, in pawns. Pins count, since only legal moves do."""
    captures = list(board.generate_legal_captures(to_mask=chess.BB_SQUARES[square]))
    if not captures:
        return 0
    after = board.copy(stack=False)
    after.push(min(captures, key=lambda move: value_at(board, move.from_square)))
    return max(value_at(board, square) - spoils(after, square), 0)


@dataclass(frozen=True)
class Played:
    """`boards[i]` is the position before `moves[i]`. The side that moves first is the winner."""

    boards: list[chess.Board]
    moves: Sequence[chess.Move]

    @property
    def winner(self) -> chess.Color:
        return self.boards[0].turn

    def san(self, ply: int) -> str:
        """With its number."""
        return self.boards[ply].variation_san([self.moves[ply]]).replace(" ", "")

    def through(self, ply: int) -> str:
        return self.boards[0].variation_san(self.moves[: ply + 1])

    def is_noisy(self, ply: int) -> bool:
        return ply < len(self.moves) and (
            self.boards[ply].is_capture(self.moves[ply]) or bool(self.moves[ply].promotion)
        )

    def settled(self, first: int) -> int:
        """The first ply from `first` on at which no exchange is under way, or the line's end."""
        ply = min(first, len(self.moves))
        while ply < len(self.moves) and (
            self.is_noisy(ply) or self.boards[ply].is_check() or self.boards[ply + 1].is_check()
        ):
            ply += 1
        return ply

    def lead_at(self, ply: int) -> int:
        return lead(self.boards[ply], self.winner)

    def final_lead(self) -> int:
        """Where the line stops in the middle of an exchange, the last capture is not counted on."""
        end = self.settled(TRUSTED_PLIES)
        if (
            end == len(self.moves)
            and end
            and self.is_noisy(end - 1)
            and self.boards[end].is_attacked_by(self.boards[end].turn, self.moves[end - 1].to_square)
        ):
            end -= 1
        return self.lead_at(end)


def play_out(board: chess.Board, moves: Sequence[chess.Move]) -> Played:
    boards = [board.copy(stack=False)]
    for move in moves:
        boards.append(boards[-1].copy(stack=False))
        boards[-1].push(move)
    return Played(boards, moves)
