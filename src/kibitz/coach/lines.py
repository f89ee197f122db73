"""A line played out on the board, and what it wins."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import chess

VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 99}
_IMBALANCE = (chess.KNIGHT, chess.BISHOP), (chess.ROOK,)
LATEST_PAYOFF = 8
"""Plies. A gain that comes later is not put down to the first move."""


def value_at(board: chess.Board, square: chess.Square) -> int:
    kind = board.piece_type_at(square)
    return VALUES[kind] if kind else 0


def _surplus(board: chess.Board, colour: chess.Color, kinds: Iterable[chess.PieceType]) -> int:
    return sum(len(board.pieces(kind, colour)) - len(board.pieces(kind, not colour)) for kind in kinds)


def lead(board: chess.Board, colour: chess.Color) -> int:
    """In pawns."""
    return sum(
        value * (board.pieces_mask(kind, colour).bit_count() - board.pieces_mask(kind, not colour).bit_count())
        for kind, value in VALUES.items()
    )


def men(board: chess.Board, *squares: chess.Square) -> list[str]:
    """As a Remark names them."""
    return [f"{board.piece_at(square) or ''}{chess.square_name(square)}" for square in squares]


def moved(board: chess.Board, move: chess.Move) -> chess.Board:
    """The position after a move, without the moves before."""
    after = board.copy(stack=False)
    after.push(move)
    return after


def passed(board: chess.Board) -> chess.Board:
    return moved(board, chess.Move.null())


def in_san(board: chess.Board, moves: Iterable[chess.Move]) -> list[str]:
    board = board.copy(stack=False)
    return [board.san_and_push(move) for move in moves]


def victim_of(board: chess.Board, move: chess.Move) -> chess.Square | None:
    """The square of the man that a move takes."""
    if not move or not board.is_capture(move):
        return None
    return move.to_square + (-8 if board.turn else 8) if board.is_en_passant(move) else move.to_square


def sliders(board: chess.Board) -> chess.Bitboard:
    return board.bishops | board.rooks | board.queens


def backers(board: chess.Board, colour: chess.Color, square: chess.Square) -> chess.SquareSet:
    """The men that bear on a square, with those lined up behind them."""
    found = 0
    while more := board.attackers_mask(colour, square, board.occupied & ~found) & ~found:
        found |= more
    return chess.SquareSet(found)


def is_defended(board: chess.Board, square: chess.Square) -> bool:
    """Even by a piece that stands behind an attacker."""
    colour = bool(board.color_at(square))
    masking = board.attackers(not colour, square) & sliders(board)
    return any(
        board.attackers_mask(colour, square, board.occupied & ~gone)
        for gone in (0, *(chess.BB_SQUARES[each] for each in masking))
    )


def is_loose(board: chess.Board, square: chess.Square) -> bool:
    """Whether a piece is attacked, and either undefended or attacked by a cheaper one."""
    attackers = board.attackers(not board.color_at(square), square)
    return any(not is_defended(board, square) or value_at(board, each) < value_at(board, square) for each in attackers)


def cheapest_capture(board: chess.Board, square: chess.Square) -> chess.Move | None:
    captures = board.generate_legal_captures(to_mask=chess.BB_SQUARES[square])
    return min(captures, key=lambda move: value_at(board, move.from_square), default=None)


def spoils(board: chess.Board, square: chess.Square) -> int:
    """What the mover can win by captures on one square, in pawns. Pins count, since only legal moves do."""
    capture = cheapest_capture(board, square)
    return max(value_at(board, square) - spoils(moved(board, capture), square), 0) if capture else 0


def en_prise(board: chess.Board, square: chess.Square) -> int:
    """What the man on a square stands to lose, whoever is to move."""
    if board.piece_type_at(square) in (None, chess.KING):
        return 0
    return spoils(passed(board) if board.color_at(square) == board.turn else board, square)


def is_trapped(board: chess.Board, square: chess.Square) -> bool:
    """Whether the mover's piece can be won where it stands, and wherever it goes."""
    if board.is_check() or board.is_pinned(board.turn, square) or not en_prise(board, square) > 1:
        return False
    return all(
        spoils(moved(board, flight), flight.to_square) > value_at(board, flight.to_square)
        for flight in board.generate_legal_moves(chess.BB_SQUARES[square])
    )


def newly_attacked(board: chess.Board, move: chess.Move) -> list[chess.Square]:
    """The men that a move threatens to win, dearest first."""
    after = moved(board, move)
    theirs = chess.SquareSet(after.occupied_co[after.turn] & ~after.kings)
    hit = [each for each in theirs if after.attackers(board.turn, each) - board.attackers(board.turn, each)]
    new = [each for each in hit if en_prise(after, each) > spoils(board, each)]
    return sorted(new, key=lambda each: -value_at(after, each))


def mate_in_one(board: chess.Board) -> chess.Move | None:
    board = board.copy(stack=False)
    for move in list(board.legal_moves):
        board.push(move)
        is_mate = board.is_checkmate()
        board.pop()
        if is_mate:
            return move
    return None


def threatened_mate(board: chess.Board) -> chess.Move | None:
    """The mate in one that would follow a pass."""
    return None if board.is_check() else mate_in_one(passed(board))


def last_capture(board: chess.Board) -> tuple[chess.Square, int] | None:
    """Where the last move took something, and its worth."""
    if not board.move_stack:
        return None
    before = board.copy(stack=1)
    move = before.pop()
    victim = victim_of(before, move)
    return None if victim is None else (move.to_square, value_at(before, victim))


@dataclass(frozen=True)
class Gain:
    """Material that a line wins and keeps."""

    pawns: int
    payoff: int
    """The ply of the capture or promotion that secures it."""
    end: int
    """How many plies it takes for the captures to stop."""
    owed: int = 0
    """Pawns that only make up for what was taken just before, and are not in `pawns`."""
    is_settled: bool = True
    """False where the defender has a choice of which men to give, so that none can be named."""


@dataclass(frozen=True)
class Played:
    """`boards[i]` is the position before `moves[i]`. The side that moves first is the winner."""

    boards: list[chess.Board]
    moves: list[chess.Move]
    taken_before: tuple[chess.Square, int] | None = None
    """As `last_capture`, for the move before the line."""

    @property
    def winner(self) -> chess.Color:
        return self.boards[0].turn

    def sans(self, end: int) -> list[str]:
        return in_san(self.boards[0], self.moves[:end])

    def victim(self, ply: int) -> chess.Square | None:
        return victim_of(self.boards[ply], self.moves[ply]) if 0 <= ply < len(self.moves) else None

    def takes(self, ply: int) -> int:
        """The worth of what a move takes."""
        victim = self.victim(ply)
        return 0 if victim is None else value_at(self.boards[ply], victim)

    def is_noisy(self, ply: int) -> bool:
        return ply < len(self.moves) and bool(self.takes(ply) or self.moves[ply].promotion)

    def is_check(self, ply: int) -> bool:
        return ply < len(self.moves) and self.boards[ply + 1].is_check()

    def is_retaken(self, ply: int) -> bool:
        """Whether the next move takes the man that has just moved."""
        return 0 <= ply < len(self.moves) and self.victim(ply + 1) == self.moves[ply].to_square

    def settled(self, first: int) -> int:
        """The first ply from `first` on at which no exchange or check is under way, or the line's end."""
        ply = min(first, len(self.moves))
        while ply < len(self.moves) and (self.is_noisy(ply) or self.boards[ply].is_check()):
            ply += 1
        return ply

    def follow(self, square: chess.Square, first: int, last: int) -> chess.Square | None:
        """Where the man on a square of one board stands on a later board. None if it is taken, or castles away."""
        piece = self.boards[first].piece_at(square)
        for ply in range(first, min(last, len(self.moves))):
            if self.victim(ply) == square:
                return None
            if self.moves[ply].from_square == square:
                square = self.moves[ply].to_square
                piece = self.boards[ply + 1].piece_at(square)
            if self.boards[ply + 1].piece_at(square) != piece:
                return None
        return square if piece else None

    def fate(self, square: chess.Square, first: int, last: int) -> int | None:
        """The ply, up to `last`, at which the man on a square of board `first` is taken."""
        for ply in range(first, min(last + 1, len(self.moves))):
            if self.victim(ply) is not None and self.victim(ply) == self.follow(square, first, ply):
                return ply
        return None

    @cached_property
    def balance(self) -> list[int]:
        """What the winner has gained on each board."""
        first, gains = self.boards[0], []
        for board in self.boards:
            minors, rooks = (
                _surplus(board, self.winner, kinds) - _surplus(first, self.winner, kinds) for kinds in _IMBALANCE
            )
            # Two minor pieces are worth more than a rook and a pawn, whatever the count says.
            gains.append(lead(board, self.winner) - lead(first, self.winner) + (minors > 1 and rooks < 0))
        return gains

    def _level(self, ply: int) -> int:
        """What the winner has after its move at `ply`, once either side has stopped capturing when it likes."""
        balance, last = self.balance, len(self.moves)
        if ply + 1 >= last:
            return balance[last]
        if (
            self.is_check(ply)
            and not self.takes(ply)
            and self.takes(ply - 1)
            and self.victim(ply + 2) == self.moves[ply - 1].to_square
        ):
            return self._level(ply + 2)  # A check before taking back.
        return min(balance[ply + 1], max(balance[ply + 2], self._level(ply + 2)))

    def _is_gift(self, ply: int) -> bool:
        """Whether the winner chooses to give up a man that it could have kept."""
        if ply >= len(self.moves) or self.boards[ply].is_check():
            return False
        square = self.moves[ply].to_square
        taken = next((each for each in (ply + 1, ply + 3) if self.victim(each) == square), None)
        if taken is None or self.takes(taken) <= self.takes(ply) or not en_prise(self.boards[ply + 1], square):
            return False
        board, start = self.boards[ply], self.moves[ply].from_square
        others = chess.SquareSet(board.occupied_co[self.winner] & ~board.pawns & ~chess.BB_SQUARES[start])
        is_pressed = is_trapped(board, start) or any(en_prise(board, each) for each in others)
        return self.victim(ply - 1) != square and not is_pressed

    def kept(self, ply: int) -> int:
        """What the winner has after its move at `ply`, and still has two moves later unless it gives it away."""
        later = takewhile(lambda each: not self._is_gift(each), (ply + 2, ply + 4))
        now, *after = (self._level(each) for each in (ply, *later))
        least = min([now, *after])
        # A pawn that goes later is no part of the price of a rook or more.
        return now if now >= VALUES[chess.ROOK] and least == now - 1 else least

    @cached_property
    def outcome(self) -> int:
        """What the winner has gained or lost when the line's trusted part is over."""
        return self.balance[self.settled(LATEST_PAYOFF - 1)]

    def is_forcing(self, ply: int) -> bool:
        """A check, a capture, a threat, the answer to a check, or a pawn on its way to promote."""
        board, move = self.boards[ply], self.moves[ply]
        if self.is_noisy(ply) or self.is_check(ply) or board.is_check():
            return True
        rank = chess.square_rank(move.to_square)
        if board.piece_type_at(move.from_square) == chess.PAWN and (rank >= 5 if board.turn else rank <= 2):
            return True
        return bool(newly_attacked(board, move) or threatened_mate(self.boards[ply + 1]))

    def gain(self, owed: int = 0, *, quiet_moves: int = 1, latest: int = LATEST_PAYOFF) -> Gain | None:
        """The first lasting gain beyond `owed` that is most of what the line forces. `pawns` is net of `owed`."""
        found = []
        for ply in range(0, min(len(self.moves), latest + 1), 2):
            if self.is_noisy(ply) and self.kept(ply) > owed:
                kept = self.kept(ply)
                ends = [end for end in range(ply + 1, len(self.balance)) if self.balance[end] == kept]
                end = next((each for each in ends if not (each % 2 and self.is_retaken(each - 1))), None)
                if end is not None and end <= latest + 4:
                    payoff = max(each for each in range(ply, end, 2) if self.is_noisy(each))
                    found.append(Gain(kept - owed, payoff, end, owed))
            elif not self.is_forcing(ply):
                quiet_moves -= 1
                if quiet_moves < 0 or found:
                    break
        most = max((each.pawns for each in found), default=0)
        return next((each for each in found if each.pawns >= min(most - 1, 0.6 * most, 4)), None)


def traded(before: chess.Board, after: chess.Board, winner: chess.Color) -> tuple[str, str]:
    """The letters of the men that a side has won and given, apart from equal trades. Promotions are not counted."""

    def lost(colour: chess.Color) -> Counter[str]:
        was, now = (
            Counter(each.symbol().upper() for each in board.piece_map(mask=board.occupied_co[colour]).values())
            for board in (before, after)
        )
        return was - now - Counter(P=(now - was).total())

    won, given = lost(not winner) - lost(winner), lost(winner) - lost(not winner)
    minors = [side["N"] + side["B"] for side in (won, given)]
    if min(minors):
        for side, count in zip((won, given), minors, strict=True):
            side["N"], side["B"], side["M"] = 0, 0, count - min(minors)
    return "".join(won.elements()), "".join(given.elements())


def play_out(board: chess.Board, moves: Sequence[chess.Move]) -> Played:
    """A line that stops in the middle of an exchange is taken to the end of it."""
    boards, moves = [board.copy(stack=False)], list(moves)
    for move in moves:
        boards.append(moved(boards[-1], move))
    while moves and (victim_of(boards[-2], moves[-1]) is not None or moves[-1].promotion):
        capture = cheapest_capture(boards[-1], moves[-1].to_square)
        if not capture or not spoils(boards[-1], capture.to_square):
            break
        moves.append(capture)
        boards.append(moved(boards[-1], capture))
    return Played(boards, moves, last_capture(board))
