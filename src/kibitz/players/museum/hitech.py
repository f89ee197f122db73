"""HiTech: its recognisers held only a few patterns, so an oracle chose those that matter in the position."""

from collections.abc import Iterator
from typing import NamedTuple

import chess
from chess import BB_FILES, BB_RANKS, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Bitboard

from kibitz.native import kernel, popcount
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import fill, king_may_walk, textbook
from kibitz.rules.pieces import colour_of, kind_of
from kibitz.rules.position import pieces
from kibitz.search.period.alphabeta import evaluate
from kibitz.search.period.ideas import FREE_EVASIONS, KILLERS, MVV_LVA, PRINCIPAL_VARIATION, TRANSPOSITIONS
from kibitz.search.period.root import deepen, split_sweep
from kibitz.search.period.tree import MOST_PATTERNS, Knowledge, Tree, for_mover


class Has(NamedTuple):
    kind: chess.PieceType
    squares: Bitboard
    least: int = 1
    most: int = 64
    colour: chess.Color = chess.WHITE


def _ahead(square: int, files: Bitboard) -> Bitboard:
    return files & chess.BB_ALL << 8 * (chess.square_rank(square) + 1)


def _beside(file: int) -> Bitboard:
    return chess.shift_left(BB_FILES[file]) | chess.shift_right(BB_FILES[file])


def oracle(board: chess.Board) -> Iterator[tuple[int, list[Has]]]:
    """White's patterns with their worth, the most important first."""
    pawns, theirs = board.pieces_mask(PAWN, chess.WHITE), board.pieces_mask(PAWN, chess.BLACK)
    if not king_may_walk(board):
        for wing in (chess.BB_FILE_A | _beside(1) | BB_FILES[1], _beside(6) | BB_FILES[6]):
            home, shield = Has(KING, wing), wing & (BB_RANKS[1] | BB_RANKS[2])
            yield -30, [home, Has(PAWN, shield, 0, 1)]
            yield 15, [home, Has(PAWN, shield, 3)]
    if board.fullmove_number < 12:
        yield -15, [Has(QUEEN, BB_RANKS[0] | BB_RANKS[1], 0, 0), Has(KNIGHT, BB_RANKS[0])]
    if len(board.pieces(BISHOP, chess.WHITE)) > 1:
        yield 30, [Has(BISHOP, chess.BB_ALL, 2)]
    for square in chess.scan_reversed(pawns):
        file, rank = chess.square_file(square), chess.square_rank(square)
        if not theirs & _ahead(square, BB_FILES[file] | _beside(file)):
            yield 20, [Has(PAWN, BB_FILES[file])]
            yield 8 * rank, [Has(PAWN, _ahead(square, BB_FILES[file]))]
    for file, squares in enumerate(BB_FILES):
        if board.pieces(ROOK, chess.WHITE) and not pawns & squares:
            yield 10 if theirs & squares else 20, [Has(ROOK, squares)]
        elif (pawns & squares).bit_count() == 1 and board.pawns.bit_count() > 8 and 0 < file < 7:
            yield -12, [Has(PAWN, squares, 2)]
    for square in chess.scan_forward(0x0000_3C3C_0000_0000 * bool(board.pieces(KNIGHT, chess.WHITE))):
        if not theirs & _ahead(square, _beside(chess.square_file(square))):
            yield 25, [Has(KNIGHT, 1 << square), Has(PAWN, chess.BB_PAWN_ATTACKS[chess.BLACK][square])]
    if theirs & chess.BB_A7 and board.pieces(BISHOP, chess.WHITE):
        yield -120, [Has(BISHOP, chess.BB_A7), Has(PAWN, chess.BB_B6, colour=chess.BLACK)]


def _study(board: chess.Board, knowledge: Knowledge) -> None:
    fill(knowledge, board, textbook)
    loaded, count = knowledge.memory["patterns"][0], 0
    for side, seen in enumerate((board, board.mirror())):
        for worth, clauses in list(oracle(seen))[: MOST_PATTERNS // 2]:
            loaded["worth"][count], loaded["size"][count] = -worth if side else worth, len(clauses)
            for index, has in enumerate(clauses):
                squares = chess.flip_vertical(has.squares) if side else has.squares
                piece = 2 * (has.kind - 1) + (side ^ (has.colour == chess.BLACK))
                loaded["clauses"][count, index] = squares, piece, has.least, has.most
            count += 1
    knowledge.pattern_count = count


@kernel
def _recognise(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    position, score = tree.positions[ply], tree.frames[ply].balance
    for number in range(tree.knowledge.pattern_count):
        pattern, matches = tree.knowledge.patterns[number], True
        for index in range(pattern.size):
            clause = pattern.clauses[index]
            found = popcount(pieces(position, kind_of(clause.piece), colour_of(clause.piece)) & clause.squares)
            matches &= (clause.least <= found) & (found <= clause.most)
        score += pattern.worth if matches else 0
    return for_mover(position, score)


PROGRAM = Program(
    {evaluate: _recognise, **TRANSPOSITIONS, **KILLERS, **MVV_LVA, **PRINCIPAL_VARIATION, **FREE_EVASIONS},
    _study,
    lambda root: deepen(root, split_sweep),
)
