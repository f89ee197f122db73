"""A game so far, as the models' kernels take it."""

import chess

from kibitz.rules.conversion import encode, position_of


class Past:
    """`starts` holds one position, and `codes` the moves from it. Only a board's new moves cost time."""

    def __init__(self) -> None:
        self._board, self.root = chess.Board(), chess.Board()
        self.starts, self.codes = position_of(self.root).memory, list[int]()

    def follow(self, board: chess.Board) -> None:
        moves, known = board.move_stack, len(self._board.move_stack)
        if not all(moves[known:]) or not all(moves[:known]):  # the past begins after the last null move
            board = board.copy(stack=moves[::-1].index(chess.Move.null()))
            moves, known = board.move_stack, -1
        root = board.root()
        if known < 0 or (root, root.chess960) != (self.root, self.root.chess960):
            self.root, self._board, self.starts, self.codes, known = root, root.copy(), position_of(root).memory, [], 0
        elif moves[:known] != self._board.move_stack:  # another line: go back to where the two part
            pairs = enumerate(zip(moves, self._board.move_stack, strict=False))
            known = next((ply for ply, (new, old) in pairs if new != old), len(moves))
            self.codes = self.codes[:known]
            while len(self._board.move_stack) > known:
                self._board.pop()
        for move in moves[known:]:
            self.codes.append(encode(self._board, move))
            self._board.push(move)
