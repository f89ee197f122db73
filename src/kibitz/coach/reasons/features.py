"""What a coach sees in a quiet position. Worths are rough centipawns, and only rank one reason against another."""

import chess

from kibitz.coach.lines import VALUES, value_at

_PASSER_WORTHS = 0, 15, 20, 45, 90, 160, 260
"""By rank."""
_ATTACKER_WORTHS = {chess.PAWN: 1.0, chess.KNIGHT: 2.0, chess.BISHOP: 2.0, chess.ROOK: 2.5, chess.QUEEN: 4.0}


def rank_for(colour: chess.Color, square: chess.Square) -> int:
    """From 0, as that side counts."""
    return chess.square_rank(square) if colour else 7 - chess.square_rank(square)


def king_of(board: chess.Board, colour: chess.Color) -> chess.Square:
    king = board.king(colour)
    assert king is not None
    return king


def pieces_of(board: chess.Board, colour: chess.Color) -> chess.SquareSet:
    """Without king and pawns."""
    return chess.SquareSet(board.occupied_co[colour] & ~board.pawns & ~board.kings)


def force(board: chess.Board, colour: chess.Color) -> int:
    return sum(value_at(board, square) for square in pieces_of(board, colour))


def _beside(square: chess.Square) -> chess.Bitboard:
    """The files on either side."""
    file = chess.square_file(square)
    return sum(chess.BB_FILES[each] for each in (file - 1, file + 1) if 0 <= each < 8)


def _file(square: chess.Square) -> chess.Bitboard:
    return chess.BB_FILES[chess.square_file(square)]


def _ahead(colour: chess.Color, square: chess.Square) -> chess.Bitboard:
    rank = chess.square_rank(square)
    return sum(chess.BB_RANKS[rank + 1 :] if colour else chess.BB_RANKS[:rank])


def passers(board: chess.Board, colour: chess.Color) -> list[chess.Square]:
    """The furthest first."""
    theirs = board.pieces_mask(chess.PAWN, not colour)
    found = [
        each
        for each in board.pieces(chess.PAWN, colour)
        if not theirs & _ahead(colour, each) & (_file(each) | _beside(each))
    ]
    return sorted(found, key=lambda each: -rank_for(colour, each))


def passer_worth(board: chess.Board, colour: chess.Color) -> float:
    """Of the two best, and of queens beyond the first. Passed pawns count for more as the defenders get fewer."""
    worths = [
        _PASSER_WORTHS[rank_for(colour, each)] * (0.6 if board.piece_at(each + (8 if colour else -8)) else 1)
        for each in passers(board, colour)[:2]
    ]
    return sum(worths) * (1.5 if force(board, not colour) <= 10 else 1)


def isolated(board: chess.Board, colour: chess.Color) -> list[chess.Square]:
    pawns = board.pieces_mask(chess.PAWN, colour)
    return [each for each in chess.SquareSet(pawns) if not pawns & _beside(each)]


def doubled(board: chess.Board, colour: chess.Color) -> list[chess.Square]:
    pawns = board.pieces_mask(chess.PAWN, colour)
    return [each for each in chess.SquareSet(pawns) if (pawns & _file(each)).bit_count() > 1]


def weak_pawns(board: chess.Board, colour: chess.Color) -> float:
    return 18 * len(isolated(board, colour)) + 16 * len(doubled(board, colour))


def cover(board: chess.Board, colour: chess.Color) -> chess.SquareSet:
    """The pawns on the two ranks in front of a king, on its file and those beside it."""
    king = king_of(board, colour)
    near = board.pieces_mask(chess.PAWN, colour) & (_file(king) | _beside(king)) & _ahead(colour, king)
    return chess.SquareSet(each for each in chess.SquareSet(near) if chess.square_distance(each, king) <= 2)


def shield(board: chess.Board, colour: chess.Color) -> chess.SquareSet:
    """As `cover`, but a king in the middle is sheltered only by its f-pawn: the others are there to be moved."""
    is_central = chess.square_file(king_of(board, colour)) in (3, 4)
    return cover(board, colour) & (chess.BB_FILE_F if is_central else chess.BB_ALL)


def king_attackers(board: chess.Board, colour: chess.Color) -> list[chess.Square]:
    """The pieces that attack that side's king or a square next to it, dearest first."""
    king = king_of(board, colour)
    zone = chess.BB_KING_ATTACKS[king] | chess.BB_SQUARES[king]
    found = [each for each in pieces_of(board, not colour) if board.attacks_mask(each) & zone]
    return sorted(found, key=lambda each: -value_at(board, each))


def king_danger(board: chess.Board, colour: chess.Color) -> float:
    if force(board, not colour) < 2 * VALUES[chess.ROOK]:
        return 0
    king = king_of(board, colour)
    pressure = sum(_ATTACKER_WORTHS[board.piece_type_at(each) or chess.PAWN] for each in king_attackers(board, colour))
    attacked = [each for each in board.attacks(king) if board.is_attacked_by(not colour, each)]
    soft = sum(len(board.attackers(colour, each)) < 2 for each in attacked)
    bareness = 3 - min(len({chess.square_file(each) for each in cover(board, colour)}), 3)
    exposure = bareness + min(rank_for(colour, king), 3)
    files = [chess.BB_FILES[each] for each in range(8) if abs(each - chess.square_file(king)) <= 1]
    heavy = board.occupied_co[not colour] & (board.rooks | board.queens)
    lanes = sum(1 + bool(file & heavy) for file in files if not file & board.pieces_mask(chess.PAWN, not colour))
    danger = 2.2 * pressure**2 + 14 * soft + exposure * (12 + 4 * pressure) + 9 * lanes
    return danger * (1 if board.pieces_mask(chess.QUEEN, not colour) else 0.5)


def freedom(board: chess.Board, square: chess.Square) -> int:
    """How many squares a piece could go to without being taken by a cheaper man or for nothing."""
    colour, count = bool(board.color_at(square)), 0
    for each in board.attacks(square) & ~board.occupied_co[colour]:
        hunters = [value_at(board, hunter) for hunter in board.attackers(not colour, each)]
        is_backed = len(board.attackers(colour, each)) > 1
        count += not hunters or (is_backed and min(hunters) >= value_at(board, square))
    return count


def is_outpost(board: chess.Board, colour: chess.Color, square: chess.Square) -> bool:
    """A square in the enemy's half that a pawn guards, and that no enemy pawn is placed to attack."""
    is_guarded = board.attackers_mask(colour, square) & board.pawns
    can_be_attacked = board.pieces_mask(chess.PAWN, not colour) & _beside(square) & _ahead(colour, square)
    return bool(is_guarded) and not can_be_attacked and rank_for(colour, square) in (4, 5)


def is_open(board: chess.Board, square: chess.Square) -> bool:
    return not board.pawns & _file(square)


def undeveloped(board: chess.Board, colour: chess.Color) -> list[chess.Square]:
    """Knights and bishops on their first rank."""
    home = chess.BB_RANK_1 if colour else chess.BB_RANK_8
    return list(chess.SquareSet(board.occupied_co[colour] & (board.knights | board.bishops) & home))


def king_remoteness(board: chess.Board, colour: chess.Color) -> float:
    """In an ending: how far the king is from the pawns."""
    king, pawns = king_of(board, colour), chess.SquareSet(board.pawns or chess.BB_CENTER)
    return sum(chess.square_distance(king, each) for each in pawns) / len(pawns)


def has_opposition(board: chess.Board) -> bool:
    """Whether the side that has just moved has the direct opposition."""
    white, black = (king_of(board, colour) for colour in chess.COLORS)
    return chess.square_distance(white, black) == chess.square_manhattan_distance(white, black) == 2
