"""Making moves, and keeping a position's key, checkers and pins true."""

from kibitz.native import U64, bit, inline, kernel, lowest, without_lowest
from kibitz.rules.attacks import between, knight_attacks, pawn_attacks
from kibitz.rules.keys import KEYS
from kibitz.rules.moves import (
    CASTLING,
    EN_PASSANT,
    castled_squares,
    flag_of,
    is_promotion,
    origin_of,
    promoted_to,
    target_of,
)
from kibitz.rules.pieces import (
    EMPTY,
    KING,
    KNIGHT,
    NO_SQUARE,
    NOWHERE,
    PAWN,
    ROOK,
    colour_of,
    forward,
    kind_of,
    piece_of,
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
from kibitz.rules.tables import TABLES

MAX_HALFMOVES = 0xFFFF


@inline
def _toggle(position: Position, piece: int, square: int) -> None:
    position.kinds[kind_of(piece)] ^= bit(square)
    position.colours[colour_of(piece)] ^= bit(square)
    position.key ^= KEYS.piece[piece][square]


@inline
def put(position: Position, piece: int, square: int) -> None:
    _toggle(position, piece, square)
    position.board[square] = piece


@inline
def _lift(position: Position, piece: int, square: int) -> None:
    _toggle(position, piece, square)
    position.board[square] = EMPTY


@inline
def toggle_castling(position: Position, rooks: U64) -> None:
    position.castling ^= rooks
    while rooks:
        position.key ^= KEYS.castling[lowest(rooks)]
        rooks = without_lowest(rooks)


@inline
def checkers_and_pinned(position: Position, colour: int) -> tuple[U64, U64]:
    """The pieces that check the king of `colour`, and those of its own that are pinned to it."""
    king, enemy, occupied = king_square(position, colour), position.colours[colour ^ 1], occupancy(position)
    checkers = (pawn_attacks(king, colour) & position.kinds[PAWN]) | (knight_attacks(king) & position.kinds[KNIGHT])
    snipers = TABLES.diagonals[king] & diagonal_sliders(position)
    snipers = (snipers | (TABLES.straights[king] & straight_sliders(position))) & enemy
    pinned = NOWHERE
    while snipers:
        sniper = lowest(snipers)
        snipers = without_lowest(snipers)
        shield = between(king, sniper) & occupied
        checkers |= NOWHERE if shield else bit(sniper)
        pinned |= NOWHERE if without_lowest(shield) else shield
    return checkers & enemy, pinned & ~enemy


@kernel
def en_passant_capturers(position: Position, square: int) -> U64:
    """The mover's pawns that may legally capture on `square`, which an enemy pawn has just passed."""
    side = position.side
    victim = bit(square - forward(side))
    capturers = pawn_attacks(square, side ^ 1) & pieces(position, PAWN, side)
    rest = capturers
    while rest:
        pawn = bit(lowest(rest))
        rest = without_lowest(rest)
        occupied = occupancy(position) ^ pawn ^ victim ^ bit(square)
        if attackers(position, king_square(position, side), side ^ 1, occupied) & ~victim:
            capturers ^= pawn
    return capturers


@inline
def allow_en_passant(position: Position, square: int) -> None:
    if pawn_attacks(square, position.side ^ 1) & position.kinds[PAWN] and en_passant_capturers(position, square):
        position.en_passant = square
        position.key ^= KEYS.en_passant[square]


@inline
def _hand_over(before: Position, after: Position) -> None:
    """Copy the position, with the other side to move."""
    after.board, after.kinds, after.colours, after.castling = (
        before.board,
        before.kinds,
        before.colours,
        before.castling,
    )
    after.key = before.key ^ KEYS.black_to_move
    if before.en_passant != NO_SQUARE:
        after.key ^= KEYS.en_passant[before.en_passant]
    after.side, after.en_passant = before.side ^ 1, NO_SQUARE
    after.halfmoves = min(before.halfmoves + 1, MAX_HALFMOVES)


@kernel
def make(before: Position, move: int, after: Position) -> None:
    """Write the position after a legal move. `after` must be another struct than `before`."""
    origin, target, side = origin_of(move), target_of(move), before.side
    piece, captured = before.board[origin], before.board[target]
    _hand_over(before, after)
    _lift(after, piece, origin)
    if captured != EMPTY:
        _lift(after, captured, target)
    if flag_of(move) == CASTLING:
        king, rook = castled_squares(move)
        put(after, piece, king)
        put(after, piece_of(ROOK, side), rook)
    elif kind_of(piece) == PAWN:
        after.halfmoves = 0
        put(after, piece_of(promoted_to(move), side) if is_promotion(move) else piece, target)
        if flag_of(move) == EN_PASSANT:
            _lift(after, piece ^ 1, target - forward(side))
        elif origin ^ target == 16:
            allow_en_passant(after, origin + forward(side))
    else:
        put(after, piece, target)
        if captured != EMPTY:
            after.halfmoves = 0
    disturbed = bit(target) | (relative_rank(0, side) | bit(origin) if kind_of(piece) == KING else bit(origin))
    toggle_castling(after, before.castling & disturbed)
    after.checkers, after.pinned = checkers_and_pinned(after, side ^ 1)


@kernel
def pass_turn(before: Position, after: Position) -> None:
    """The null move, for a side that is not in check."""
    _hand_over(before, after)
    after.checkers, after.pinned = checkers_and_pinned(after, after.side)


@kernel
def copy_position(source: Position, target: Position) -> None:
    target.board, target.kinds, target.colours = source.board, source.kinds, source.colours
    target.key, target.checkers, target.pinned = source.key, source.checkers, source.pinned
    target.castling, target.side = source.castling, source.side
    target.en_passant, target.halfmoves = source.en_passant, source.halfmoves


@kernel
def advance(position: Position, move: int) -> None:
    """Make a legal move in place."""
    before = Position()
    copy_position(position, before)
    make(before, move, position)
