"""Positions and trees of moves, as the pages show them. The pages know no rules."""

from typing import Annotated, Any

import chess
import chess.pgn
from pydantic import BaseModel, Field

from kibitz.arena.endings import by_rules
from kibitz.errors import PositionError
from kibitz.formats.fen import parse_fen
from kibitz.formats.openings import opening_of

MOST_PLIES, MOST_NODES = 2000, 20_000
Text = Annotated[str, Field(max_length=500)]


def legal(board: chess.Board, uci: str) -> chess.Move:
    """A null move is legal out of check, since games that are pasted may hold one."""
    try:
        move = board.parse_uci(uci)
        if not move and board.is_check():
            raise ValueError
    except ValueError:
        raise PositionError(f"{uci[:10]} is not a legal move here") from None
    return move


class Path(BaseModel):
    """A start, and moves from it."""

    fen: Text = "start"
    chess960: bool = False
    moves: list[Text] = Field(default=[], max_length=MOST_PLIES)

    def board(self) -> chess.Board:
        board = parse_fen(self.fen, chess960=self.chess960)
        for uci in self.moves:
            board.push(legal(board, uci))
        return board


def _targets(board: chess.Board, move: chess.Move) -> list[str]:
    """A king may also be dropped on its rook."""
    rooks = (
        []
        if board.chess960 or not board.is_castling(move)
        else [move.to_square + (1 if board.is_kingside_castling(move) else -2)]
    )
    return [chess.square_name(square) for square in (move.to_square, *rooks)]


def view_of(board: chess.Board) -> dict[str, Any]:
    ending, opening = by_rules(board, claim_draws=False), opening_of(board.root(), board.move_stack)
    last = board.peek() if board.move_stack else None
    return {
        "fen": board.fen(),
        "turn": chess.COLOR_NAMES[board.turn],
        "check": board.is_check(),
        "last": [chess.square_name(last.from_square), chess.square_name(last.to_square)] if last else None,
        "legal": [
            {"uci": move.uci(), "san": board.san(move), "targets": _targets(board, move)} for move in board.legal_moves
        ],
        "ending": ending and ending.reason,
        "opening": opening and f"{opening.eco} {opening.name}",
    }


class Node(BaseModel):
    """Nodes come after their parents, and a main line's before its alternatives. The first is the root."""

    parent: int = Field(default=0, ge=0)
    uci: Text = ""
    san: Text = ""
    comment: str = ""
    nags: list[Annotated[int, Field(ge=0, le=4095)]] = []


class Tree(BaseModel):
    fen: Text = chess.STARTING_FEN
    chess960: bool = False
    ply: int = 0
    tags: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$")], str] = {}
    nodes: list[Node] = Field(default=[Node()], min_length=1, max_length=MOST_NODES)


def tree_of(game: chess.pgn.Game) -> Tree:
    start, nodes = game.board(), [Node(comment=" ".join(game.comments))]
    waiting = [(child, 0, start, 1) for child in reversed(game.variations)]
    while waiting:
        node, parent, board, plies = waiting.pop()
        if len(nodes) == MOST_NODES or plies > MOST_PLIES:
            raise PositionError(
                f"the app shows games of up to {MOST_PLIES:,} plies, and {MOST_NODES:,} with variations"
            )
        board, comment = board.copy(stack=False), " ".join([*node.starting_comments, *node.comments])
        nodes.append(
            Node(
                parent=parent,
                uci=node.move.uci(),
                san=board.san_and_push(node.move),
                comment=comment,
                nags=sorted(node.nags),
            )
        )
        waiting += [(child, len(nodes) - 1, board, plies + 1) for child in reversed(node.variations)]
    return Tree(fen=start.fen(), chess960=start.chess960, ply=start.ply(), tags=dict(game.headers), nodes=nodes)


def game_of(tree: Tree) -> chess.pgn.Game:
    game = chess.pgn.Game()
    game.headers.update({name: " ".join(value.split()) for name, value in tree.tags.items()})
    game.setup(start := parse_fen(tree.fen, chess960=tree.chess960))
    built: list[tuple[chess.pgn.GameNode, chess.Board]] = [(game, start)]
    for node in tree.nodes[1:]:
        if node.parent >= len(built):
            raise PositionError("a move comes before the one that it answers")
        parent, board = built[node.parent][0], built[node.parent][1].copy(stack=False)
        board.push(move := legal(board, node.uci))
        built.append((parent.add_variation(move, nags=node.nags), board))
    for node, (made, _) in zip(tree.nodes, built, strict=True):
        made.comments = [" ".join(node.comment.split())] if node.comment.strip() else []
    return game
