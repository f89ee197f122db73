"""The tactical devices. Each is checked on the board, and counts only if the line takes what it aims at."""

from collections.abc import Callable
from dataclasses import dataclass

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import (
    Played,
    backers,
    en_prise,
    is_defended,
    is_loose,
    is_trapped,
    men,
    newly_attacked,
    passed,
    sliders,
    spoils,
    threatened_mate,
    value_at,
)


@dataclass(frozen=True)
class Device:
    motif: str
    form: str
    ply: int
    """Of the move that makes it."""
    men: dict[str, list[str]]
    prize: int
    """The ply of the capture or promotion that it leads to."""


Finder = Callable[[Played, int, int], Device | None]
"""Given a line, one of the winner's plies, and the last ply that counts."""


def _roles(board: chess.Board, **squares: chess.Square) -> dict[str, list[str]]:
    return {role: men(board, square) for role, square in squares.items()}


def _is_safe(line: Played, ply: int) -> bool:
    """Whether the man that moves cannot simply be taken."""
    square = line.moves[ply].to_square
    return not line.is_retaken(ply) or line.victim(ply + 2) == square


def _fork_prize(line: Played, ply: int, last: int, prey: list[chess.Square]) -> tuple[chess.Square, int] | None:
    """The forker takes one of its prey, one blocks the check and is taken, or a dearer piece is given for it."""
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    if line.is_retaken(ply):
        return (prey[1], ply + 2) if line.takes(ply + 2) > value_at(board, square) else None
    for victim in prey:
        prize = line.fate(victim, ply + 1, min(last, ply + 4))
        if prize is None:
            continue
        has_blocked = board.is_check() and line.moves[ply + 1].from_square == victim and prize == ply + 2
        if has_blocked or line.moves[prize].from_square == line.follow(square, ply + 1, prize) == square:
            return victim, prize
    return None


def fork(line: Played, ply: int, last: int) -> Device | None:
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    if ply == last or board.color_at(square) != line.winner or not _is_safe(line, ply):
        return None
    prey = [
        each
        for each in board.attacks(square) & board.occupied_co[board.turn]
        if board.piece_type_at(each) == chess.KING
        or value_at(board, each) > value_at(board, square)
        or (en_prise(board, each) and square not in board.attacks(each))
        or (not is_defended(board, each) and square not in board.attacks(each))
    ]
    prey.sort(key=lambda each: -value_at(board, each))
    if len(prey) < 2 or not (won := _fork_prize(line, ply, last, prey)):
        return None
    victim, prize = won
    if value_at(board, victim) > 1 and value_at(board, prey[1]) == 1:
        return None
    pair = [each for each in prey if each in (victim, next(other for other in prey if other != victim))]
    is_fork = value_at(board, pair[1]) > 1 and board.piece_type_at(square) != chess.KING
    motif, form = (motifs.FORK, "fork") if is_fork else (motifs.DOUBLE_ATTACK, "double attack")
    return Device(motif, form, ply, {"by": men(board, square), "target": men(board, *pair)}, prize)


def skewer(line: Played, ply: int, last: int) -> Device | None:
    if ply + 2 > last or not line.takes(ply + 2):
        return None
    board, flight, capture = line.boards[ply + 1], line.moves[ply + 1], line.moves[ply + 2]
    by, front, behind = capture.from_square, flight.from_square, capture.to_square
    if by != line.moves[ply].to_square or chess.between(by, behind) & board.occupied != chess.BB_SQUARES[front]:
        return None
    if flight.to_square == behind or value_at(board, front) <= value_at(board, behind):
        return None
    if not (board.is_check() or en_prise(board, front)) or not is_loose(line.boards[ply + 2], behind):
        return None
    return Device(motifs.SKEWER, "skewer", ply, _roles(board, by=by, target=front, behind=behind), ply + 2)


def discovery(line: Played, ply: int, last: int) -> Device | None:
    before, board, move = line.boards[ply], line.boards[ply + 1], line.moves[ply]
    if before.is_castling(move):
        return None
    king = board.king(board.turn)
    for by in board.checkers() - chess.SquareSet([move.to_square]):
        assert king is not None
        form = "double check" if len(board.checkers()) > 1 else "discovered check"
        return Device(motifs.DISCOVERY, form, ply, _roles(board, by=by, target=king), min(ply + 2, last))
    for by in chess.SquareSet(board.occupied_co[line.winner] & sliders(board) & ~chess.BB_SQUARES[move.to_square]):
        for target in (board.attacks(by) - before.attacks(by)) & board.occupied_co[board.turn]:
            prize = line.fate(target, ply + 1, min(last, ply + 4))
            is_taken = prize is not None and line.moves[prize] == chess.Move(by, target)
            # Or the target has to be saved, and the piece that moved gets away with a capture.
            has_loot = ply + 2 <= last and line.takes(ply + 2) > 1 and line.moves[ply + 2].from_square == move.to_square
            is_saved = ply + 1 < len(line.moves) and line.moves[ply + 1].from_square == target
            if is_taken or (has_loot and is_saved and en_prise(board, target) > 1):
                roles = _roles(board, by=by, target=target)
                return Device(motifs.DISCOVERY, "discovery", ply, roles, prize if is_taken and prize else ply + 2)
    return None


def pinned_to(board: chess.Board, square: chess.Square) -> tuple[chess.Square, chess.Square] | None:
    """The piece that pins the man on a square, and the dearer one behind it."""
    colour, pins = bool(board.color_at(square)), []
    for pinner in board.attackers(not colour, square) & sliders(board):
        for behind in chess.SquareSet(chess.ray(pinner, square) & board.occupied_co[colour]):
            if chess.between(pinner, behind) & board.occupied != chess.BB_SQUARES[square]:
                continue
            worth = value_at(board, behind)
            if worth > value_at(board, square) and (worth > value_at(board, pinner) or not is_defended(board, behind)):
                pins.append((pinner, behind))
    return max(pins, key=lambda pin: value_at(board, pin[1]), default=None)


def pin(line: Played, ply: int, last: int) -> Device | None:
    """A piece is pinned, or attacked while it is, and either it or the piece behind it falls."""
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    if ply == last or board.color_at(square) != line.winner or not _is_safe(line, ply):
        return None
    for target in board.attacks(square) & board.occupied_co[board.turn] & ~board.kings:
        if not (found := pinned_to(board, target)):
            continue
        pinner, behind = found
        if value_at(board, target) == 1 and board.is_check():
            continue
        prize, rear = (line.fate(each, ply + 1, min(last, ply + 4)) for each in (target, behind))
        if prize is None or not chess.ray(pinner, behind) & chess.BB_SQUARES[line.moves[prize].to_square]:
            has_fled = line.moves[ply + 1].from_square == target and en_prise(board, target)
            prize = rear if has_fled and rear is not None and line.moves[rear] == chess.Move(pinner, behind) else None
        elif line.takes(prize) <= (value_at(board, square) if line.is_retaken(ply) else int(line.kept(last) > 1)):
            continue
        if prize is not None:
            roles = _roles(board, by=pinner, target=target, behind=behind)
            return Device(motifs.PIN, "pin" if pinner == square else "pinned piece", ply, roles, prize)
    return None


def pinned_defender(line: Played, ply: int, last: int) -> Device | None:
    """A move to a square whose guard is pinned."""
    before, board, square = line.boards[ply], line.boards[ply + 1], line.moves[ply].to_square
    if line.is_retaken(ply) or board.color_at(square) != line.winner:
        return None
    for guard in board.attackers(board.turn, square) & ~board.kings:
        found = pinned_to(board, guard)
        if not found or found[0] == square or chess.ray(*found) & chess.BB_SQUARES[square]:
            continue
        would_win = value_at(board, guard) < value_at(board, square) or not is_defended(board, square)
        is_absolute = board.piece_type_at(found[1]) == chess.KING
        if would_win and (is_absolute or (line.takes(ply) and not board.is_check())):
            roles = _roles(board, guard=guard, behind=found[1])
            if line.takes(ply) and before.piece_at(square):
                return Device(motifs.PIN, "pinned defender", ply, roles | _roles(before, target=square), ply)
            return Device(motifs.PIN, "pinned guard", ply, roles, last)
    return None


def trap(line: Played, ply: int, last: int) -> Device | None:
    board = line.boards[ply + 1]
    for square in chess.SquareSet(board.occupied_co[board.turn] & ~board.pawns & ~board.kings):
        if not board.is_attacked_by(line.winner, square) or spoils(line.boards[ply], square) > 1:
            continue
        prize = line.fate(square, ply + 1, min(last, ply + 4))
        if prize is not None and not pinned_to(board, square) and is_trapped(board, square):
            return Device(motifs.TRAP, "trap", ply, _roles(board, target=square), prize)
    return None


def _undermined(line: Played, ply: int, last: int) -> chess.Square | None:
    """The square of a man that is taken on the next move, having become easier to take."""
    if ply + 2 > last or (square := line.victim(ply + 2)) is None:
        return None
    if line.follow(square, ply, ply + 2) != square or line.boards[ply].color_at(square) == line.winner:
        return None
    return square if spoils(line.boards[ply + 2], square) > spoils(line.boards[ply], square) else None


def removed_defender(line: Played, ply: int, last: int) -> Device | None:
    board, guard = line.boards[ply], line.victim(ply)
    if guard is None or (square := _undermined(line, ply, last)) is None:
        return None
    if guard not in board.attackers(not line.winner, square):
        return None
    return Device(motifs.DEFENDER, "removal", ply, _roles(board, guard=guard, target=square), ply + 2)


def deflection(line: Played, ply: int, last: int) -> Device | None:
    """A defender has to leave its post: to take something, to answer a check, or because it is attacked."""
    if ply + 2 > last:
        return None
    board, answer, then = line.boards[ply + 1], line.moves[ply + 1], line.moves[ply + 2]
    guard, square = answer.from_square, then.to_square
    if square in (answer.to_square, line.moves[ply].to_square):
        return None
    if answer.to_square in line.boards[ply + 2].attackers(board.turn, square):
        return None
    if then.promotion and not line.takes(ply + 2):
        watches = board.attackers_mask(board.turn, square, board.occupied & ~chess.BB_SQUARES[then.from_square])
        if not (watches & chess.BB_SQUARES[guard] and (line.is_retaken(ply) or board.is_check())):
            return None
    elif square not in board.attacks(guard) or _undermined(line, ply, last) != square:
        return None
    roles = _roles(board, guard=guard, target=square)
    is_trade = line.is_retaken(ply) and line.takes(ply) >= value_at(board, line.moves[ply].to_square)
    if is_trade and guard in line.boards[ply].attackers(board.turn, answer.to_square):
        roles |= _roles(line.boards[ply], other=answer.to_square)
        return Device(motifs.OVERLOAD, "overload", ply, roles, ply + 2)
    if line.is_retaken(ply) or board.is_check():
        return Device(motifs.DEFLECTION, "deflection", ply, roles, ply + 2)
    if guard in board.attacks(line.moves[ply].to_square) and en_prise(board, guard):
        return Device(motifs.DEFLECTION, "chase", ply, roles, ply + 2)
    return None


def decoy(line: Played, ply: int, last: int) -> Device | None:
    """A man is given up to bring the king, or a piece that then falls, to a square where it is attacked."""
    if ply + 4 > last or not line.is_retaken(ply):
        return None
    square, board = line.moves[ply].to_square, line.boards[ply + 3]
    kind = line.boards[ply + 2].piece_type_at(square)
    if line.moves[ply + 2].to_square not in board.attackers(line.winner, square) or line.victim(ply + 2) == square:
        return None
    if kind == chess.KING or (kind in (chess.QUEEN, chess.ROOK) and line.fate(square, ply + 2, ply + 4) is not None):
        lured = men(line.boards[ply + 1], line.moves[ply + 1].from_square)
        return Device(motifs.DECOY, "decoy", ply, {"target": lured, "square": [chess.square_name(square)]}, ply + 4)
    return None


def interference(line: Played, ply: int, last: int) -> Device | None:
    if (square := _undermined(line, ply, last)) is None or is_defended(line.boards[ply + 2], square):
        return None
    board = line.boards[ply]
    for guard in board.attackers(not line.winner, square) & sliders(board):
        if line.follow(guard, ply, ply + 2) != guard:
            continue
        for move, form in zip(line.moves[ply : ply + 2], ("interference", "forced interference"), strict=True):
            is_forced = form == "interference" or line.is_check(ply)
            if is_forced and chess.between(guard, square) & chess.BB_SQUARES[move.to_square]:
                return Device(motifs.INTERFERENCE, form, ply, _roles(board, guard=guard, target=square), ply + 2)
    return None


def in_between(line: Played, ply: int, last: int) -> Device | None:
    """A check or a capture before a recapture that could have been made at once."""
    square = line.victim(ply - 1) if ply else line.taken_before and line.taken_before[0]
    if square is None or ply + 2 > last or line.victim(ply + 2) != square or line.moves[ply].to_square == square:
        return None
    board = line.boards[ply]
    if line.follow(square, ply, ply + 2) != square or not board.is_legal(line.moves[ply + 2]):
        return None
    if not (line.is_check(ply) or line.takes(ply)):
        return None
    return Device(motifs.IN_BETWEEN, "in-between", ply, _roles(board, target=square), ply + 2)


def promotion(line: Played, ply: int, last: int) -> Device | None:
    """A pawn promotes, or a piece has to be given for it on the brink."""
    board, move = line.boards[ply + 1], line.moves[ply]
    if move.promotion:
        return Device(motifs.PROMOTION, "promotion", ply, _roles(line.boards[ply], pawn=move.from_square), ply)
    brink = chess.BB_RANK_7 if line.winner else chess.BB_RANK_2
    if not board.pieces_mask(chess.PAWN, line.winner) & brink & chess.BB_SQUARES[move.to_square]:
        return None
    end = line.fate(move.to_square, ply + 1, last)
    promotes = any(line.moves[each].promotion for each in range(ply, last + 1, 2))
    if not promotes and (ply == last or (end is not None and line.is_retaken(end))):
        return Device(motifs.PROMOTION, "seventh rank", ply, _roles(line.boards[ply], pawn=move.from_square), last)
    return None


def mate_threat(line: Played, ply: int, last: int) -> Device | None:
    """A threat of mate that costs material to stop."""
    board = line.boards[ply + 1]
    if ply == last or line.is_retaken(ply) or not (mate := threatened_mate(board)):
        return None
    roles = {"square": [chess.square_name(mate.to_square)]}
    for target in newly_attacked(line.boards[ply], line.moves[ply]):
        if line.fate(target, ply + 1, ply + 2) is not None and target != mate.to_square:
            return Device(motifs.DOUBLE_ATTACK, "mate and attack", ply, roles | _roles(board, target=target), ply + 2)
    return Device(motifs.MATE_THREAT, "mate threat", ply, roles, last)


def double_attack(line: Played, ply: int, last: int) -> Device | None:
    """A new threat, when another man is already attacked or the move uncovers a second."""
    board = line.boards[ply + 1]
    if ply + 2 > last or board.is_check() or line.is_retaken(ply) or (victim := line.victim(ply + 2)) is None:
        return None
    fresh = newly_attacked(line.boards[ply], line.moves[ply])
    if not fresh or line.follow(victim, ply + 1, ply + 2) != victim or not en_prise(board, victim):
        return None
    theirs = chess.SquareSet(board.occupied_co[board.turn])
    least = min(en_prise(board, victim), max(line.kept(ply + 2), 1))
    others = [each for each in theirs if each != victim and en_prise(board, each) >= least]
    other = next((each for each in others if each in fresh or victim in fresh), None)
    if other is None:
        return None
    return Device(motifs.DOUBLE_ATTACK, "two targets", ply, {"target": men(board, other, victim)}, ply + 2)


def plain_capture(line: Played, ply: int) -> Device | None:
    """A man that could be taken for nothing, or with profit."""
    board, move, square = line.boards[ply], line.moves[ply], line.victim(ply)
    if square is None:
        return None
    roles = _roles(board, by=move.from_square, target=square)
    if board.is_en_passant(move) and board.is_attacked_by(not line.winner, move.to_square):
        return None
    if not is_defended(board, square) and not line.is_retaken(ply):
        return Device(motifs.HANGING if line.takes(ply) > 1 else motifs.HANGING_PAWN, "hanging", ply, roles, ply)
    if value_at(board, move.from_square) < line.takes(ply):
        return Device(motifs.EXCHANGE, "cheaper", ply, roles, ply)
    is_outnumbered = len(backers(board, line.winner, square)) > len(backers(board, not line.winner, square))
    if is_outnumbered and spoils(board, square) and is_defended(board, square):
        return Device(motifs.EXCHANGE if line.takes(ply) > 1 else motifs.HANGING_PAWN, "outnumbered", ply, roles, ply)
    return None


def besieged(line: Played, ply: int, last: int) -> Device | None:
    """A man is attacked, and stays where it is until it is taken."""
    if ply + 2 != last or line.is_check(ply) or (victim := line.victim(last)) is None:
        return None
    if victim not in newly_attacked(line.boards[ply], line.moves[ply]) or line.follow(victim, ply, last) != victim:
        return None
    if not spoils(passed(line.boards[ply + 1]), victim):
        return None
    roles = _roles(line.boards[ply + 1], target=victim)
    return Device(motifs.COMBINATION if line.takes(last) > 1 else motifs.HANGING_PAWN, "siege", ply, roles, last)


FINDERS: tuple[Finder, ...] = (
    discovery,
    fork,
    skewer,
    pin,
    trap,
    removed_defender,
    deflection,
    interference,
    decoy,
    pinned_defender,
    in_between,
    promotion,
    mate_threat,
    double_attack,
)
"""Where one move makes several devices, the first is the one to name."""
