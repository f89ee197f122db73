// A position that is being set up, which need not be legal yet.
import { Chess, IllegalSetup } from "chessops/chess";
import { makeFen, parseFen } from "chessops/fen";
import { defaultSetup, type Setup } from "chessops/setup";
import { SquareSet } from "chessops/squareSet";
import type { CastlingSide, Square } from "chessops/types";
import { squareFile } from "chessops/util";
import { type Colour, otherColour } from "@/chess";

const PROBLEMS: Record<string, string> = {
  [IllegalSetup.Empty]: "Put some pieces on the board.",
  [IllegalSetup.Kings]: "Each side needs one king.",
  [IllegalSetup.OppositeCheck]: "The side that is not to move is in check.",
  [IllegalSetup.PawnsOnBackrank]: "A pawn cannot stand on the first or the last rank.",
};

export function setupOf(fen: string): Setup | undefined {
  const parsed = parseFen(fen.trim());
  return fen.trim() === "start" ? defaultSetup() : parsed.isOk ? parsed.value : undefined;
}

/** The rooks that could castle on a side, outermost first. */
export function castlingRooks({ board }: Setup, colour: Colour, side: CastlingSide, chess960: boolean): Square[] {
  const rank = SquareSet.backrank(colour);
  const king = board.pieces(colour, "king").intersect(rank).singleSquare();
  if (king === undefined || (!chess960 && squareFile(king) !== 4)) return [];
  const rooks = board.pieces(colour, "rook").intersect(chess960 ? rank : rank.intersect(SquareSet.corners()));
  return side === "a" ? [...rooks].filter((rook) => rook < king) : [...rooks.reversed()].filter((rook) => rook > king);
}

/** The squares behind pawns that may just have passed a pawn of the side to move. */
export function passedSquares({ board, turn }: Setup): Square[] {
  const [rank, forward] = turn === "white" ? [4, 8] : [3, -8];
  const takers = board.pieces(turn, "pawn").intersect(SquareSet.fromRank(rank));
  return [...board.pieces(otherColour(turn), "pawn").intersect(SquareSet.fromRank(rank))]
    .filter((pawn) => takers.has(pawn - 1) || takers.has(pawn + 1))
    .map((pawn) => pawn + forward)
    .filter((square) => !board.occupied.has(square) && !board.occupied.has(square + forward));
}

export const CASTLINGS = [
  ["white", "h", "White O-O"],
  ["white", "a", "White O-O-O"],
  ["black", "h", "Black O-O"],
  ["black", "a", "Black O-O-O"],
] as const;

/** Without the rights that the pieces do not bear out. The setup keeps them, in case the pieces come back. */
export function fenOf(setup: Setup, chess960: boolean): string {
  let castlingRights = SquareSet.empty();
  for (const [colour, side] of CASTLINGS) {
    const rook = castlingRooks(setup, colour, side, chess960).find((each) => setup.castlingRights.has(each));
    if (rook !== undefined) castlingRights = castlingRights.with(rook);
  }
  return makeFen({ ...setup, castlingRights, epSquare: passedSquares(setup).find((each) => each === setup.epSquare) });
}

export function problemOf(setup: Setup): string | undefined {
  const position = Chess.fromSetup(setup);
  return position.isErr ? (PROBLEMS[position.error.message] ?? "This position is not legal.") : undefined;
}
