"""Legal moves: all of them, or the noisy and the quiet ones apart. Each generator returns its list's new length."""

from kibitz.native import U16, U64, Array, bit, has, inline, kernel, lowest, without_lowest
from kibitz.rules.attacks import (
    ahead,
    between,
    bishop_attacks,
    east,
    king_attacks,
    knight_attacks,
    line,
    pawn_attacks,
    piece_attacks,
    rook_attacks,
    west,
)
from kibitz.rules.making import en_passant_capturers
from kibitz.rules.moves import (
    CASTLING,
    EN_PASSANT,
    NORMAL,
    PROMOTION,
    castled_squares,
    flag_of,
    is_promotion,
    move_of,
    origin_of,
    target_of,
)
from kibitz.rules.pieces import (
    BACK_RANKS,
    EVERYWHERE,
    KING,
    KNIGHT,
    NO_SQUARE,
    NOWHERE,
    PAWN,
    forward,
    kind_of,
    relative_rank,
)
from kibitz.rules.position import (
    Position,
    attackers,
    diagonal_sliders,
    king_square,
    occupancy,
    pieces,
    straight_sliders,
)


@inline
def _check_answers(position: Position, king: int) -> U64:
    """Where a piece other than the king may go: anywhere, or onto a lone checker or into its way."""
    if not position.checkers:
        return EVERYWHERE
    return (
        NOWHERE if without_lowest(position.checkers) else position.checkers | between(king, lowest(position.checkers))
    )


@inline
def _is_safe(position: Position, king: int, target: int) -> bool:
    return not attackers(position, target, position.side ^ 1, occupancy(position) ^ bit(king))


@kernel
def _may_castle(position: Position, move: int) -> bool:
    """For a rook that has the right to, and a king that is not in check."""
    king, rook = origin_of(move), target_of(move)
    king_lands, rook_lands = castled_squares(move)
    others = occupancy(position) ^ bit(king) ^ bit(rook)
    path = between(king, king_lands) | bit(king_lands)
    if (path | between(rook, rook_lands) | bit(rook_lands)) & others:
        return False
    while path:
        if attackers(position, lowest(path), position.side ^ 1, others):
            return False
        path = without_lowest(path)
    return True


@inline
def _add_piece_moves(moves: Array[U16], count: int, origin: int, targets: U64) -> int:
    while targets:
        moves[count] = move_of(origin, lowest(targets), NORMAL)
        count += 1
        targets = without_lowest(targets)
    return count


@inline
def _add_pawn_moves(moves: Array[U16], count: int, step: int, targets: U64) -> int:
    while targets:
        moves[count] = move_of(lowest(targets) - step, lowest(targets), NORMAL)
        count += 1
        targets = without_lowest(targets)
    return count


@kernel
def _add_promotions(moves: Array[U16], count: int, step: int, targets: U64) -> int:
    while targets:
        for choice in range(4):
            moves[count + choice] = move_of(lowest(targets) - step, lowest(targets), PROMOTION + 3 - choice)
        count += 4
        targets = without_lowest(targets)
    return count


@inline
def _pawn_targets(position: Position, king: int) -> tuple[U64, U64, U64]:
    """Where pawns get by one step, by a capture to the west and by one to the east, without breaking a pin."""
    side = position.side
    pawns = pieces(position, PAWN, side)
    free = ahead(pawns & ~position.pinned, side)
    stepped, westward, eastward = free, west(free), east(free)
    pinned = pawns & position.pinned
    while pinned:
        front, pin = ahead(bit(lowest(pinned)), side), line(king, lowest(pinned))
        stepped, westward, eastward = stepped | front & pin, westward | west(front) & pin, eastward | east(front) & pin
        pinned = without_lowest(pinned)
    enemy = position.colours[side ^ 1]
    return stepped & ~occupancy(position), westward & enemy, eastward & enemy


@inline
def _generate_pawns(position: Position, moves: Array[U16], count: int, answers: U64, noisy: bool, quiet: bool) -> int:
    side, step = position.side, forward(position.side)
    stepped, westward, eastward = _pawn_targets(position, king_square(position, side))
    if noisy:
        promoting = answers & BACK_RANKS
        if (stepped | westward | eastward) & promoting:
            count = _add_promotions(moves, count, step, stepped & promoting)
            count = _add_promotions(moves, count, step - 1, westward & promoting)
            count = _add_promotions(moves, count, step + 1, eastward & promoting)
        count = _add_pawn_moves(moves, count, step - 1, westward & answers & ~BACK_RANKS)
        count = _add_pawn_moves(moves, count, step + 1, eastward & answers & ~BACK_RANKS)
        capturers = NOWHERE if position.en_passant == NO_SQUARE else en_passant_capturers(position, position.en_passant)
        while capturers:
            moves[count] = move_of(lowest(capturers), position.en_passant, EN_PASSANT)
            count += 1
            capturers = without_lowest(capturers)
    if quiet:
        count = _add_pawn_moves(moves, count, step, stepped & answers & ~BACK_RANKS)
        doubled = ahead(stepped & relative_rank(2, side), side) & ~occupancy(position)
        count = _add_pawn_moves(moves, count, 2 * step, doubled & answers)
    return count


@inline
def _generate_pieces(position: Position, moves: Array[U16], count: int, allowed: U64) -> int:
    own, occupied, king = position.colours[position.side], occupancy(position), king_square(position, position.side)
    rest = position.kinds[KNIGHT] & own & ~position.pinned
    while rest:
        count = _add_piece_moves(moves, count, lowest(rest), knight_attacks(lowest(rest)) & allowed)
        rest = without_lowest(rest)
    rest = diagonal_sliders(position) & own
    while rest:
        origin = lowest(rest)
        targets = allowed & line(king, origin) if has(position.pinned, origin) else allowed
        count = _add_piece_moves(moves, count, origin, bishop_attacks(origin, occupied) & targets)
        rest = without_lowest(rest)
    rest = straight_sliders(position) & own
    while rest:
        origin = lowest(rest)
        targets = allowed & line(king, origin) if has(position.pinned, origin) else allowed
        count = _add_piece_moves(moves, count, origin, rook_attacks(origin, occupied) & targets)
        rest = without_lowest(rest)
    return count


@inline
def _generate(position: Position, moves: Array[U16], count: int, noisy: bool, quiet: bool) -> int:
    side, king = position.side, king_square(position, position.side)
    wanted = (position.colours[side ^ 1] if noisy else NOWHERE) | (~occupancy(position) if quiet else NOWHERE)
    answers = _check_answers(position, king)
    count = _generate_pawns(position, moves, count, answers, noisy, quiet)
    count = _generate_pieces(position, moves, count, wanted & answers)
    targets = king_attacks(king) & wanted
    while targets:
        moves[count] = move_of(king, lowest(targets), NORMAL)
        count += _is_safe(position, king, lowest(targets))
        targets = without_lowest(targets)
    rooks = position.castling & position.colours[side] if quiet and not position.checkers else NOWHERE
    while rooks:
        moves[count] = move_of(king, lowest(rooks), CASTLING)
        count += _may_castle(position, moves[count])
        rooks = without_lowest(rooks)
    return count


@kernel
def legal_moves(position: Position, moves: Array[U16]) -> int:
    return _generate(position, moves, 0, True, True)


@kernel
def add_noisy_moves(position: Position, moves: Array[U16], count: int) -> int:
    """Captures and promotions."""
    return _generate(position, moves, count, True, False)


@kernel
def add_quiet_moves(position: Position, moves: Array[U16], count: int) -> int:
    return _generate(position, moves, count, False, True)


@inline
def _pawn_reach(position: Position, origin: int) -> U64:
    side, empty = position.side, ~occupancy(position)
    stepped = ahead(bit(origin), side) & empty
    doubled = ahead(stepped & relative_rank(2, side), side) & empty
    return stepped | doubled | (pawn_attacks(origin, side) & position.colours[side ^ 1])


@kernel
def is_legal(position: Position, move: int) -> bool:
    """Whether any 16 bits, such as those from a hash table, are a legal move here."""
    origin, target, flag = origin_of(move), target_of(move), flag_of(move)
    own, kind, king = (
        position.colours[position.side],
        kind_of(position.board[origin]),
        king_square(position, position.side),
    )
    if not has(own, origin):
        return False
    if flag == CASTLING:
        has_right = origin == king and has(position.castling & own, target)
        return has_right and not position.checkers and _may_castle(position, move)
    if flag == EN_PASSANT:
        return target == position.en_passant and has(en_passant_capturers(position, target), origin)
    if kind == PAWN and has(BACK_RANKS, target):
        if not is_promotion(move) or flag > PROMOTION + 3:
            return False
    elif flag != NORMAL:
        return False
    reach = _pawn_reach(position, origin) if kind == PAWN else piece_attacks(kind, origin, occupancy(position)) & ~own
    if kind == KING:
        return has(reach, target) and _is_safe(position, king, target)
    if has(position.pinned, origin):
        reach &= line(king, origin)
    return has(reach & _check_answers(position, king), target)
