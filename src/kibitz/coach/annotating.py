"""A review written into its game, as PGN."""

import re

import chess
import chess.pgn
from chess.engine import Cp, Mate, PovScore

from kibitz.coach.judging import BLUNDER, INACCURACY, MISTAKE
from kibitz.coach.review import MoveReview, Review
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.writing import pgn_text

GLYPHS = {INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE, MISTAKE: chess.pgn.NAG_MISTAKE, BLUNDER: chess.pgn.NAG_BLUNDER}


def advice(move: MoveReview, rating: int) -> str:
    """For a move that has a judgement."""
    return f"{move.explanation} {move.best} was best; {move.found_by or 0:.0%} of players rated {rating} find it."


def add_line(node: chess.pgn.GameNode, line: list[str]) -> None:
    board = node.board()
    for san in line:
        node = node.add_variation(board.push_san(san))


def annotated(game: Game, review: Review) -> str:
    """The game's own comments and variations are kept."""
    tree = game.to_game()
    tree.headers["Annotator"] = "Kibitz"
    tree.headers.update(
        {f"{side.title()}Accuracy": f"{value:.1f}" for side, value in review.accuracy.items() if value is not None}
    )
    for node, move in zip(list(tree.mainline()), review.moves, strict=True):
        node.comments = [text for each in node.comments if (text := re.sub(r"\[%eval[^]]*]", "", each).strip())]
        if move.cp is not None or move.mate:
            node.set_eval(PovScore(Mate(move.mate) if move.mate else Cp(move.cp or 0), chess.WHITE))
        if move.judgement:
            node.nags = node.nags - set(range(1, 7)) | {GLYPHS[move.judgement]}
            node.comments.append(f"{move.judgement.title()}. {advice(move, review.ratings[move.colour])}")
            add_line(node.parent, move.best_line or [])
    return pgn_text(tree)
