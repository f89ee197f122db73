"""Judging a solver's moves, and hinting at the next one."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

from kibitz.coach import motifs
from kibitz.practice import topics
from kibitz.practice.exercise import Exercise
from kibitz.practice.oracle import Oracle, after

NODES = 150_000, 900_000
"""A short search's scores wander by a few points, so an answer that narrowly fails gets a second look."""
AS_GOOD, _DOUBTFUL = 7, 14
"""Points of win chance. Strong engines differ by five in a quiet position, and a sound move must not be refused."""
_CHANCES = {
    motifs.HANGING: "Something is not defended well enough.",
    motifs.FORK: "Look for a fork.",
    motifs.PIN: "Make a pin, or use one.",
    motifs.SKEWER: "Look for a skewer.",
    motifs.DISCOVERY: "One of your pieces masks another.",
    motifs.TRAP: "An enemy piece is short of squares.",
    motifs.DEFENDER: "Get rid of a defender.",
    motifs.DEFLECTION: "Drag a defender from its post.",
    motifs.DECOY: "Force an enemy piece onto a bad square.",
    motifs.OVERLOAD: "An enemy piece has too much to do.",
    motifs.INTERFERENCE: "Block a defender's line.",
    motifs.IN_BETWEEN: "The obvious move can wait.",
    motifs.ZUGZWANG: "Your opponent would rather not have to move.",
    motifs.PROMOTION: "A pawn can go all the way.",
    motifs.BACK_RANK: "The back rank is weak.",
    motifs.MATE_THREAT: "Threaten mate.",
    motifs.DOUBLE_ATTACK: "Make two threats at once.",
    motifs.SOUND_SACRIFICE: "You can afford to give something up.",
}


@dataclass(frozen=True)
class Verdict:
    is_right: bool
    reply: chess.Move | None = None
    """With none, a right move has solved it."""


@dataclass(frozen=True)
class SolvingHint:
    text: str
    square: str | None = None
    move: str | None = None


def is_as_good(oracle: Oracle, board: chess.Board, move: chess.Move, solution: chess.Move) -> bool:
    """Both are searched from the same position: a search of the next one makes the gap look wider."""
    oracle.forget()
    for nodes in NODES:
        tried, known = oracle.best(board, nodes, [move]), oracle.best(board, nodes, [solution])
        walks_into_mate = tried.score.is_mate() and not tried.mate and not known.score.is_mate()
        if known.chance - tried.chance < AS_GOOD and not walks_into_mate:
            return True
        if known.chance - tried.chance >= _DOUBTFUL:
            break
    return False


def _mating_reply(oracle: Oracle, board: chess.Board, move: chess.Move) -> chess.Move | None:
    """The longest defence, if the move forces mate."""
    oracle.forget()
    later = after(board, [move])
    if later.is_repetition(3):
        return None
    defence = oracle.best(later, NODES[0])
    if not defence.score.is_mate() and defence.chance < 10:
        defence = oracle.best(later, NODES[1])
    return defence.moves[0] if defence.score.is_mate() and not defence.mate else None


def rest_of(exercise: Exercise, played: Sequence[chess.Move], oracle: Oracle) -> tuple[chess.Move, ...]:
    """The solution from here on. `played` has left the known line where the solver found another mate."""
    if tuple(played) == exercise.line[: len(played)]:
        return exercise.line[len(played) :]
    oracle.forget()
    best = oracle.best(after(exercise.board, played), NODES[1])
    return best.moves if best.mate and len(best.moves) % 2 else best.moves[:1]


def judge(exercise: Exercise, played: Sequence[chess.Move], move: chess.Move, oracle: Oracle) -> Verdict:
    """A legal move, after those that both sides have `played` so far."""
    board, ply = after(exercise.board, played), len(played)
    is_on_line = tuple(played) == exercise.line[:ply] and ply < len(exercise.line)
    if is_on_line and move == exercise.line[ply]:
        return Verdict(True, exercise.line[ply + 1] if ply + 1 < len(exercise.line) else None)
    if not played and move in exercise.also and exercise.goal != "mate":
        return Verdict(True)
    if exercise.goal == "recall" or (not played and move == exercise.mistake and exercise.goal != "mate"):
        return Verdict(False)
    if after(board, [move]).is_checkmate():
        return Verdict(True)
    if exercise.goal == "mate":
        reply = None if not played and move == exercise.mistake else _mating_reply(oracle, board, move)
        return Verdict(reply is not None, reply)
    return Verdict(is_as_good(oracle, board, move, rest_of(exercise, played, oracle)[0]))


def _idea(exercise: Exercise, rest: Sequence[chess.Move], is_first: bool) -> str:
    if exercise.goal == "mate":
        moves = len(rest) // 2 + 1
        return "There is a mate in one." if moves == 1 else f"There is a mate in {moves}: look at every check."
    if exercise.goal == "recall":
        return "It is the move that you prepared."
    if not is_first:
        return "Keep up the pressure." if len(rest) > 1 else "Now collect."
    if exercise.goal == "hold":
        is_trap = topics.TEMPTATION in exercise.motifs
        return "The tempting move fails: a quiet one will do." if is_trap else "What does your opponent threaten?"
    motif = next(iter(exercise.motifs), None)
    if exercise.is_guarding:
        return motifs.tip(motif) if motif else "Ask what each side wants to do next."
    return next(
        (_CHANCES[each] for each in exercise.motifs if each in _CHANCES), "Look at checks, captures and threats."
    )


def hints(exercise: Exercise, played: Sequence[chess.Move], oracle: Oracle) -> list[SolvingHint]:
    """The idea, the piece and the move."""
    board, rest = after(exercise.board, played), rest_of(exercise, played, oracle)
    square, piece = chess.square_name(rest[0].from_square), board.piece_type_at(rest[0].from_square) or chess.KING
    return [
        SolvingHint(_idea(exercise, rest, not played)),
        SolvingHint(f"Move the {chess.piece_name(piece)} on {square}.", square),
        SolvingHint(f"Play {board.san(rest[0])}.", square, rest[0].uci()),
    ]
