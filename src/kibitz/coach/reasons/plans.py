"""What one side achieves in a line without winning material, and does not achieve in the other line.

The same questions serve for what a move allowed the opponent and for what the better move would have done.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import fmean

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import (
    Played,
    en_prise,
    is_defended,
    is_trapped,
    men,
    moved,
    newly_attacked,
    sliders,
    threatened_mate,
    value_at,
)
from kibitz.coach.reasons import features
from kibitz.coach.reasons.devices import pinned_to
from kibitz.coach.reasons.features import force, king_of, rank_for

_NEAR = 5
"""Plies in which a plan must show."""
_MIDDLE = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F
_FADING = 0.8
"""What is left of a reason's worth for each move that it takes to show."""


@dataclass(frozen=True)
class Finding:
    motif: str
    form: str
    worth: float
    """Rough centipawns."""
    ply: int
    men: dict[str, list[str]] = field(default_factory=dict)
    end: int = 0
    """Plies to show, if more than those up to `ply`."""


@dataclass(frozen=True)
class Contrast:
    """The line of the side that gains, beside the line in which it does not."""

    line: Played
    other: Played
    start: chess.Board
    """The reviewed position, from which both come."""

    @property
    def side(self) -> chess.Color:
        return self.line.winner

    @property
    def is_missed(self) -> bool:
        """Whether the line is the better one, rather than the refutation."""
        return self.side == self.start.turn

    def plies(self, near: int = _NEAR) -> range:
        return range(0, min(len(self.line.moves), near), 2)

    def edge(self, measure: Callable[[chess.Board], float]) -> float:
        """How much higher a measure is in the line than in the other, once both have got going."""
        here, there = (fmean(map(measure, each.boards[3:9] or each.boards[-1:])) for each in (self.line, self.other))
        return here - there

    def comes_anyway(self, ply: int) -> bool:
        """Whether the same move is soon played in the other line, or is the reviewed move itself."""
        move, soon = self.line.moves[ply], self.other.boards[: ply + 3]
        piece = self.line.boards[ply + 1].piece_at(move.to_square)
        return self.start.piece_at(move.to_square) != piece and any(
            each.piece_at(move.to_square) == piece for each in soon
        )

    def stays(self, ply: int) -> bool:
        """Whether the man that moves is not taken at once."""
        return not self.line.is_retaken(ply)


def _faded(worth: float, ply: int) -> float:
    return worth * _FADING ** (ply // 2)


def _is_sacrifice(line: Played, ply: int) -> bool:
    return line.is_retaken(ply) and line.takes(ply + 1) > line.takes(ply)


def _king_attack(case: Contrast) -> Iterator[Finding]:
    line, prey = case.line, not case.side
    worth = case.edge(lambda board: features.king_danger(board, prey))
    if worth < 25 or not case.plies():
        return
    for ply in case.plies():
        board, after = line.boards[ply], line.boards[ply + 1]
        king = {"king": men(board, king_of(board, prey))}
        shield, taken = features.shield(board, prey), line.victim(ply)
        if taken is not None and taken in shield and rank_for(prey, king_of(board, prey)) < 2:
            yield Finding(
                motifs.KING_COVER, "strips", _faded(worth + 20, ply), ply, king | {"target": men(board, taken)}
            )
        elif line.is_retaken(ply) and line.moves[ply + 1].from_square in shield:
            if len(features.shield(line.boards[ply + 2], prey)) < len(shield) or features.doubled(
                line.boards[ply + 2], prey
            ):
                yield Finding(motifs.KING_COVER, "breaks cover", _faded(worth + 20, ply), ply, king, ply + 2)
        elif case.stays(ply) and (mate := threatened_mate(after)):
            roles = king | {"square": [chess.square_name(mate.to_square)]}
            yield Finding(motifs.KING_ATTACK, "attack with mate", _faded(worth + 40, ply), ply, roles)
    checks = [ply for ply in case.plies(7) if line.is_check(ply) and case.stays(ply)]
    if len(checks) > 1 and checks[0] <= 2:
        king = {"king": men(line.boards[checks[0]], king_of(line.boards[checks[0]], prey))}
        yield Finding(motifs.KING_ATTACK, "king hunt", _faded(worth + 15, checks[0]), checks[0], king, checks[-1] + 1)
    for ply in case.plies(3):
        after = line.boards[ply + 1]
        attackers = features.king_attackers(after, prey)
        is_more = len(attackers) > len(features.king_attackers(line.boards[ply], prey))
        is_heavy = sum(value_at(after, each) for each in attackers) >= 8 and force(after, case.side) >= 12
        if (is_more or line.moves[ply].to_square in attackers) and len(attackers) > 1 and is_heavy and case.stays(ply):
            roles = {"by": men(after, *attackers[:3]), "target": men(after, king_of(after, prey))}
            yield Finding(motifs.KING_ATTACK, "attackers", _faded(0.7 * worth, ply), ply, roles)
            break
    for ply in checks[:1]:
        roles = {"king": men(line.boards[ply], king_of(line.boards[ply], prey))}
        if ply <= 2 and len(features.cover(line.boards[ply], prey)) < 2:
            yield Finding(motifs.KING_ATTACK, "exposed king", _faded(worth * 0.9, ply), ply, roles)


def _storm(case: Contrast) -> Iterator[Finding]:
    """Blow after blow at the king, after a sacrifice."""
    line, prey = case.line, not case.side
    blows = list(takewhile(line.is_forcing, case.plies(9)))
    checks = [ply for ply in blows if line.is_check(ply) or threatened_mate(line.boards[ply + 1])]
    given = next((ply for ply in blows[:2] if _is_sacrifice(line, ply) and not line.is_retaken(ply + 1)), None)
    if given is None or line.balance[given + 2] >= 0 or line.balance[line.settled(given + 2)] > 0:
        return
    if checks and checks[-1] > given and force(line.boards[given + 2], case.side) >= 12:
        king = {"king": men(line.boards[0], king_of(line.boards[0], prey))}
        worth = 90 + max(case.edge(lambda board: features.king_danger(board, prey)), 0) + 15 * len(checks)
        yield Finding(motifs.KING_ATTACK, "storm", worth, given, king, min(checks[-1] + 1, 5))


def _castling(case: Contrast) -> Iterator[Finding]:
    line, prey = case.line, not case.side

    def is_stranded(board: chess.Board) -> bool:
        return not board.has_castling_rights(prey) and chess.square_file(king_of(board, prey)) in (3, 4, 5)

    if force(line.boards[0], case.side) < 16:
        return
    if case.is_missed and line.boards[0].is_castling(line.moves[0]):
        files = [chess.square_file(king_of(board, case.side)) for board in case.other.boards[:3]]
        if all(3 <= file <= 5 for file in files):
            danger = -case.edge(lambda board: features.king_danger(board, case.side))
            yield Finding(motifs.CASTLING, "castles", 50 + max(danger, 0), 0)
    if not line.boards[0].has_castling_rights(prey) or any(map(is_stranded, case.other.boards[:7])):
        return
    for ply in case.plies(3):
        could_castle = (
            line.boards[ply].has_castling_rights(prey) and line.is_check(ply) and not _is_sacrifice(line, ply)
        )
        if could_castle and ply + 2 < len(line.boards) and is_stranded(line.boards[ply + 2]):
            king = men(line.boards[ply], king_of(line.boards[ply], prey))
            worth = 70.0 if line.boards[ply + 2].pieces_mask(chess.QUEEN, case.side) else 48
            worth += max(case.edge(lambda board: features.king_danger(board, prey)), 0) / 2
            yield Finding(motifs.CASTLING, "no castling", _faded(worth, ply), ply, {"king": king}, ply + 2)
            return


def _passed_pawn(case: Contrast) -> Iterator[Finding]:
    line, side = case.line, case.side
    worth = case.edge(lambda board: features.passer_worth(board, side))
    for ply in range(0, min(len(line.moves), 13), 2):
        if line.moves[ply].promotion and not any(
            move.promotion for each, move in zip(case.other.boards, case.other.moves, strict=False) if each.turn == side
        ):
            worth = max(worth, 0) + 120
    for ply in case.plies():
        board, move = line.boards[ply], line.moves[ply]
        later = line.boards[min(ply + 2, len(line.moves))]
        old = {line.follow(each, ply, ply + 2) for each in features.passers(board, side)}
        new = [each for each in features.passers(later, side) if each not in old]
        if move.from_square in features.passers(board, side) and case.stays(ply):
            roles = {"pawn": men(board, move.from_square)}
            yield Finding(motifs.PASSED_PAWN, "pawn runs", _faded(worth, ply), ply, roles)
            return
        is_made = bool(new) and (line.takes(ply + 1) or new[0] in features.passers(line.boards[ply + 1], side))
        if (
            is_made
            and rank_for(side, new[0]) > 2
            and line.follow(new[0], min(ply + 2, len(line.moves)), ply + 8) is not None
        ):
            is_at_once = new[0] in features.passers(line.boards[ply + 1], side)
            roles = {"pawn": men(later, new[0])}
            yield Finding(motifs.PASSED_PAWN, "new passer", _faded(worth, ply), ply, roles, ply + 2 - is_at_once)
            return


def _structure(case: Contrast) -> Iterator[Finding]:
    line, prey = case.line, not case.side
    worth = case.edge(lambda board: features.weak_pawns(board, prey))
    for ply in case.plies(3):
        if not (line.is_retaken(ply) and 0 < line.takes(ply) == line.takes(ply + 1)):
            continue
        board, later = line.boards[ply], line.boards[ply + 2]
        square = line.moves[ply].to_square
        if square in features.doubled(later, prey) and len(features.doubled(later, prey)) > len(
            features.doubled(board, prey)
        ):
            pawns = [
                each for each in features.doubled(later, prey) if chess.square_file(each) == chess.square_file(square)
            ]
            yield Finding(
                motifs.STRUCTURE, "doubles", _faded(worth + 10, ply), ply, {"target": men(later, *pawns[:1])}, ply + 2
            )
        elif len(features.isolated(later, prey)) > len(features.isolated(board, prey)):
            lone = [each for each in features.isolated(later, prey) if each not in features.isolated(board, prey)]
            yield Finding(
                motifs.STRUCTURE, "isolates", _faded(worth + 10, ply), ply, {"target": men(later, lone[0])}, ply + 2
            )


def _behind(board: chess.Board, by: chess.Square, front: chess.Square) -> chess.Square | None:
    """A piece that a slider would win if the dearer one in front of it moved."""
    for square in features.pieces_of(board, board.turn) & chess.SquareSet(chess.ray(by, front)):
        is_next = chess.between(by, square) & board.occupied == chess.BB_SQUARES[front]
        is_prey = value_at(board, square) > value_at(board, by) or not is_defended(board, square)
        if is_next and is_prey and value_at(board, front) > value_at(board, square):
            return square if sliders(board) & chess.BB_SQUARES[by] else None
    return None


def _uncovered(board: chess.Board, move: chess.Move, hit: list[chess.Square], worth: float, ply: int) -> Finding | None:
    after = moved(board, move)
    for target in hit[:1]:
        attackers = after.attackers(board.turn, target)
        if move.to_square not in attackers and not board.is_castling(move):
            roles = {"by": men(after, *attackers - board.attackers(board.turn, target)), "target": men(after, target)}
            return Finding(motifs.DISCOVERY, "discovery", worth, ply, roles)
    return None


def _blow(line: Played, ply: int, worth: float) -> Finding | None:
    """A move that does more than attack one man."""
    board, move, after = line.boards[ply], line.moves[ply], line.boards[ply + 1]
    square, hit = move.to_square, newly_attacked(board, move)
    if mate := threatened_mate(after):
        roles, prey = {"square": [chess.square_name(mate.to_square)]}, [each for each in hit if each != mate.to_square]
        if prey:
            roles["target"] = men(after, prey[0])
            return Finding(motifs.DOUBLE_ATTACK, "mate and attack", worth + 75, ply, roles)
        return Finding(motifs.KING_ATTACK, "mate threat", worth + 45, ply, roles)
    if after.is_check():
        prey = [each for each in hit if value_at(after, each) > 1 and each in after.attacks(square)]
        roles = {"by": men(after, square), "target": men(after, king_of(after, after.turn), *prey[:1])}
        if prey and square in after.checkers():
            return Finding(motifs.FORK, "fork", worth + 50, ply, roles)
        return _uncovered(board, move, hit, worth + 50, ply)
    for target in after.attacks(square) & features.pieces_of(after, after.turn):
        pin, roles = pinned_to(after, target), {"by": men(after, square), "target": men(after, target)}
        if pin and (target in hit or (pin[0] == square and not pinned_to(board, target))):
            roles |= {"by": men(after, pin[0]), "behind": men(after, pin[1])}
            form = "pin" if pin[0] == square else "pinned piece"
            motif, worth = (motifs.PIN, worth + 50) if target in hit else (motifs.INITIATIVE, _faded(55, ply))
            return Finding(motif, form, worth, ply, roles)
        if target in hit and is_trapped(after, target) and line.fate(target, ply + 1, ply + 6) is not None:
            return Finding(motifs.TRAP, "trap", worth + 70, ply, {"target": roles["target"]})
        if target in hit and (behind := _behind(after, square, target)) is not None:
            return Finding(motifs.SKEWER, "skewer", worth + 40, ply, roles | {"behind": men(after, behind)})
    if len(hit) > 1:
        worth += 12 * sum(value_at(after, each) > 1 for each in hit[:2]) + 10
        return Finding(motifs.INITIATIVE, "double attack", worth, ply, {"target": men(after, *hit[:2])})
    return _uncovered(board, move, hit, worth + 15, ply)


def _threats(case: Contrast) -> Iterator[Finding]:
    """Moves that have to be answered. One attack, two moves on, explains nothing."""
    line = case.line
    forcing = next((ply for ply in case.plies(7) if not line.is_forcing(ply)), 8) // 2
    for ply in case.plies(3):
        is_trade = case.is_missed and line.takes(ply) > 1
        if not case.stays(ply) or (ply and not forcing) or case.comes_anyway(ply) or is_trade:
            continue
        worth, after = _faded(35 + 12 * min(forcing, 3), ply), line.boards[ply + 1]
        if blow := _blow(line, ply, worth):
            yield blow
        elif not ply and len(line.moves) > 1 and not after.is_check():
            for target in newly_attacked(line.boards[0], line.moves[0])[:1]:
                roles, is_piece = {"target": men(after, target)}, value_at(after, target) > 1
                if line.moves[1].from_square == target and is_piece and not line.takes(1):
                    yield Finding(motifs.TEMPO, "drives away", worth + 8, 0, roles, 2)
                elif chess.square_distance(target, king_of(after, after.turn)) == 1:
                    yield Finding(motifs.INITIATIVE, "attacks near king", worth + 20, 0, roles)
                else:
                    yield Finding(motifs.INITIATIVE, "attacks", worth - 12 * (not is_piece), 0, roles)


def _sham_sacrifice(case: Contrast) -> Iterator[Finding]:
    """A piece is given up, and won back by force at once."""
    line = case.line
    if len(line.moves) < 5 or not line.is_retaken(0) or line.balance[2] > -2 or not line.is_forcing(2):
        return
    if line.is_retaken(1):  # a plain trade
        return
    for ply in (2, 4):
        square = line.victim(ply)
        if square is not None and line.takes(ply) > 1 and square != line.moves[0].to_square and line.kept(ply) >= -1:
            yield Finding(motifs.COMBINATION, "wins back", 85, ply, {"target": men(line.boards[ply], square)})
            return


def _shut_in(case: Contrast) -> Iterator[Finding]:
    line, prey = case.line, not case.side
    for ply in case.plies(1):
        board, after = line.boards[ply], line.boards[ply + 1]
        for square in features.pieces_of(after, prey) - chess.SquareSet(chess.BB_BACKRANKS):
            if features.freedom(after, square) or features.freedom(board, square) < 3 or en_prise(after, square):
                continue
            if line.follow(square, ply + 1, ply + 5) == square and case.stays(ply) and not case.comes_anyway(ply):
                yield Finding(motifs.SHUT_IN, "shuts in", _faded(55, ply), ply, {"target": men(after, square)})


def _squares(case: Contrast) -> Iterator[Finding]:
    """A piece or pawn that comes to a good square and stays."""
    line, side = case.line, case.side
    for ply in case.plies(3):
        board, move, after = line.boards[ply], line.moves[ply], line.boards[ply + 1]
        kind, square = board.piece_type_at(move.from_square), move.to_square
        if case.comes_anyway(ply) or board.is_castling(move) or (ply and board.is_check()):
            continue
        roles, rank = {"piece": men(after, square)}, rank_for(side, square)
        if kind == chess.PAWN and chess.square_file(square) in (2, 3, 4, 5) and not line.takes(ply):
            if (
                after.attacks_mask(square) & after.pieces_mask(chess.PAWN, not side) & _MIDDLE
                and force(board, side) > 13
            ):
                yield Finding(motifs.CENTRE, "pawn break", _faded(52, 2 * ply), ply, roles)
            elif chess.square_file(square) in (3, 4) and rank in (3, 4) and force(board, side) > 13 and case.stays(ply):
                yield Finding(motifs.CENTRE, "takes centre", _faded(48, 2 * ply), ply, roles)
        if not case.stays(ply) or kind in (chess.PAWN, chess.KING):
            continue
        gained = features.freedom(after, square) - features.freedom(board, move.from_square)
        if kind == chess.KNIGHT and features.is_outpost(after, side, square):
            yield Finding(motifs.OUTPOST, "outpost", _faded(70, ply), ply, roles)
        elif kind == chess.ROOK and rank == 6 and rank_for(side, move.from_square) != 6:
            yield Finding(motifs.OPEN_FILE, "seventh" if side else "second", _faded(70, ply), ply, roles)
        elif kind == chess.ROOK and features.is_open(after, square) and not features.is_open(board, move.from_square):
            yield Finding(motifs.OPEN_FILE, "open file", _faded(48, 2 * ply), ply, roles)
        elif gained >= 3 and kind != chess.QUEEN and ply == 0 and not line.takes(ply) and case.is_missed:
            yield Finding(motifs.ACTIVITY, "activates", 32 + 2 * gained, ply, {"piece": men(board, move.from_square)})


def _advances(case: Contrast) -> Iterator[Finding]:
    """The line's first move takes ground: a pawn on a wing, or a piece deep in the other camp."""
    line, side = case.line, case.side
    if len(line.moves) < 2 or not case.stays(0) or case.comes_anyway(0):
        return
    board, move, after = line.boards[0], line.moves[0], line.boards[1]
    square, roles = move.to_square, {"piece": men(after, move.to_square)}
    rank, file = rank_for(side, square), chess.square_file(square)
    if board.piece_type_at(move.from_square) == chess.PAWN:
        if rank >= 4 and file not in (3, 4) and not line.takes(0) and square not in features.passers(after, side):
            yield Finding(motifs.CENTRE, "kingside space" if file > 3 else "queenside space", 46, 0, roles)
        for piece in features.pieces_of(board, side) & chess.SquareSet(board.bishops | board.rooks):
            if features.freedom(board, piece) < 2 and features.freedom(after, piece) > 3:
                yield Finding(motifs.ACTIVITY, "frees", 56, 0, {"piece": men(board, piece)})
    elif move.from_square in features.pieces_of(board, side) and not after.is_check():
        is_telling = not line.takes(0) and force(board, side) > 8
        if rank >= 5 > rank_for(side, move.from_square) and is_telling and line.follow(square, 1, 3) is not None:
            yield Finding(motifs.ACTIVITY, "invades", 66, 0, roles)
        elif chess.BB_CENTER & after.knights & chess.BB_SQUARES[square] and not line.takes(0):
            yield Finding(motifs.ACTIVITY, "centralises", 54, 0, roles)


def _development(case: Contrast) -> Iterator[Finding]:
    """The better move brings out a piece, and the move played does not."""
    line, side, board = case.line, case.side, case.line.boards[0]
    if not case.is_missed or board.fullmove_number > 18:
        return
    waiting, left, others = (len(features.undeveloped(each, side)) for each in (*line.boards[:2], case.other.boards[0]))
    if 0 < left < waiting == others and not line.is_retaken(0):
        yield Finding(
            motifs.DEVELOPMENT, "develops", 38 + 3 * waiting, 0, {"piece": men(board, line.moves[0].from_square)}
        )


def _king_walk(case: Contrast) -> Iterator[Finding]:
    line, side = case.line, case.side
    if force(line.boards[0], not side) > 8:
        return
    walks = [ply for ply in case.plies(7) if line.boards[ply].piece_type_at(line.moves[ply].from_square) == chess.KING]
    if not walks or walks[0] > 2 or line.boards[walks[0]].is_check():
        return
    first, board = walks[0], line.boards[walks[0] + 1]
    roles = {"king": men(board, king_of(board, side))}
    is_pawn_ending = not board.occupied & ~board.kings & ~board.pawns
    if is_pawn_ending and features.has_opposition(board):
        yield Finding(motifs.OPPOSITION, "opposition", _faded(150, first), first, roles)
    nearer = -case.edge(lambda each: features.king_remoteness(each, side))
    if nearer >= 0.4 and features.king_remoteness(board, side) < features.king_remoteness(line.boards[first], side):
        yield Finding(motifs.KING_ACTIVITY, "king walks", _faded(40 + 40 * nearer, first), first, roles, walks[-1] + 1)


def findings(case: Contrast) -> Iterator[Finding]:
    for question in (
        _king_attack,
        _castling,
        _passed_pawn,
        _structure,
        _threats,
        _sham_sacrifice,
        _storm,
        _advances,
        _shut_in,
        _squares,
        _development,
        _king_walk,
    ):
        yield from question(case)
