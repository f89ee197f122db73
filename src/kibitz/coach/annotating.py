"""A review written into its game, as PGN. All that came in stays, but for an earlier review's notes."""

import re

import chess
import chess.pgn
from chess.engine import Cp, Mate, PovScore

from kibitz.coach.judging import BLUNDER, INACCURACY, MISTAKE
from kibitz.coach.reviewed import BRILLIANT, GREAT, MoveReview, Review
from kibitz.coach.wording import peers_sentence
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.writing import pgn_text

GLYPHS = {
    INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
    MISTAKE: chess.pgn.NAG_MISTAKE,
    BLUNDER: chess.pgn.NAG_BLUNDER,
    GREAT: chess.pgn.NAG_GOOD_MOVE,
    BRILLIANT: chess.pgn.NAG_BRILLIANT_MOVE,
}
_ASSESSMENTS = set(range(1, 7))
_ADDED = "KibitzAdded"
"""The tag that lists which of the evaluations and the accuracy tags are ours to replace."""
_VERDICT = rf"\b({'|'.join(quality.title() for quality in GLYPHS)})\. "
_TEXT = rf"(?:(?!{_VERDICT})[^][]){{0,999}}?"
_NOTE = re.compile(rf"{_VERDICT}{_TEXT}\[%kibitz(?: \$(?P<glyph>\d))?(?: (?P<line>[^][]{{1,200}}))?]")
"""A note ends in a command, which viewers hide, with the glyph and the variation that were added with it."""
_FIRST_VERSION = re.compile(rf"{_VERDICT}{_TEXT} (?P<best>\S+) was best; \d+% of players rated \d+ find it\.")
_EVALUATION = re.compile(r"\[%eval[^]]*]")
_LONGEST_LINE = 8


def advice(move: MoveReview, rating: int | None = None) -> str:
    """The explanation and how peers fare, for a move that has one."""
    text = move.explanation or ""
    if move.better and move.better not in text:
        text += f" {move.better} was better."
    return f"{text} {peers_sentence(move, rating or move.rating)}"


def add_line(node: chess.pgn.GameNode, line: list[str]) -> None:
    board = node.board()
    for san in line:
        node = node.add_variation(board.push_san(san))


def _bare_line(first: chess.pgn.ChildNode) -> list[str]:
    """The moves of a variation, unless anything has been written in it."""
    nodes = [first, *first.mainline()]
    if len(nodes) > _LONGEST_LINE or any(
        each.comments or each.starting_comments or each.nags or len(each.variations) > 1 for each in nodes
    ):
        return []
    board = first.parent.board()
    return [board.san_and_push(each.move) for each in nodes]


def _erase(node: chess.pgn.ChildNode, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    found = [match for comment in node.comments for match in pattern.finditer(comment)]
    if found:
        node.comments = [text for each in node.comments if (text := pattern.sub("", each).strip())]
    return found


def _forget_notes(node: chess.pgn.ChildNode) -> None:
    others = node.parent.variations
    for note in _erase(node, _NOTE):
        node.nags.discard(int(note["glyph"] or 0))
        if note["line"]:
            others[1:] = [each for each in others[1:] if _bare_line(each) != note["line"].split()]
    for note in _erase(node, _FIRST_VERSION):
        node.nags.discard(GLYPHS[note[1].lower()])
        ours = [each for each in others[1:] if _bare_line(each)[:1] == [note["best"]]][-1:]
        others[1:] = [each for each in others[1:] if each not in ours]


def _add_note(node: chess.pgn.ChildNode, move: MoveReview) -> None:
    added, line = ["%kibitz"], (move.better_line or [])[:_LONGEST_LINE]
    if not node.nags & _ASSESSMENTS:
        node.nags.add(GLYPHS[move.quality])
        added.append(f"${GLYPHS[move.quality]}")
    if line and line not in map(_bare_line, node.parent.variations[1:]):
        add_line(node.parent, line)
        added += line
    node.comments.append(f"{move.quality.title()}. {advice(move)} [{' '.join(added)}]")


def annotated(game: Game, review: Review) -> str:
    tree = game.to_game()
    tags, nodes = tree.headers, list(tree.mainline())
    ours = set(tags.pop(_ADDED, "").split())
    if not any(node.eval() for node in nodes):
        ours.add("evaluations")
    if not any(f"{side.title()}Accuracy" in tags for side in review.accuracy) or tags.get("Annotator") == "Kibitz":
        ours.add("accuracy")
    for side, value in review.accuracy.items():
        if value is not None and "accuracy" in ours:
            tags[f"{side.title()}Accuracy"] = f"{value:.1f}"
    tags.setdefault("Annotator", "Kibitz")
    if ours:
        tags[_ADDED] = " ".join(sorted(ours))
    for node, move in zip(nodes, review.moves, strict=True):
        _forget_notes(node)
        if "evaluations" in ours:
            _erase(node, _EVALUATION)
        if (move.cp is not None or move.mate) and not node.eval():
            node.set_eval(PovScore(Mate(move.mate) if move.mate else Cp(move.cp or 0), chess.WHITE))
        if move.quality in GLYPHS:
            _add_note(node, move)
    return pgn_text(tree)
