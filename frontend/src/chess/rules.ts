// The rules, from chessops, in the server's terms: a position is a FEN and a move is UCI.
// Castling is e1g1 in ordinary chess and king takes rook in Chess960. A null move is 0000.
import { Chess, castlingSide, normalizeMove } from "chessops/chess";
import { INITIAL_FEN, makeFen, parseFen } from "chessops/fen";
import { makeSanAndPlay } from "chessops/san";
import { type Color, isNormal, type NormalMove } from "chessops/types";
import { kingCastlesTo, makeUci, opposite, parseUci, squareRank } from "chessops/util";

export type Colour = Color;
export const START = INITIAL_FEN;
export const NULL_MOVE = "0000";
export const otherColour = opposite;

/** A move, and the position after it. */
export interface Played {
  uci: string;
  san: string;
  fen: string;
}

export type Ending = "checkmate" | "stalemate" | "insufficient material";

/** Throws if the position is illegal. */
export function positionOf(fen: string): Chess {
  return Chess.fromSetup(parseFen(fen).unwrap()).unwrap();
}

export function isLegalFen(fen: string): boolean {
  return parseFen(fen).chain((setup) => Chess.fromSetup(setup)).isOk;
}

export function turnOf(fen: string): Colour {
  return fen.split(" ")[1] === "b" ? "black" : "white";
}

/** The plies played before this position, going by its move number. */
export function plyOf(fen: string): number {
  return 2 * (Math.max(1, Number(fen.split(" ")[5] ?? 1)) - 1) + (turnOf(fen) === "black" ? 1 : 0);
}

/** "12." or "12…", for the move that is made after `ply` plies. */
export function moveNumber(ply: number): string {
  return `${Math.floor(ply / 2) + 1}${ply % 2 ? "…" : "."}`;
}

export function endingOf(fen: string): Ending | undefined {
  const position = positionOf(fen);
  if (!position.hasDests()) return position.isCheck() ? "checkmate" : "stalemate";
  return position.isInsufficientMaterial() ? "insufficient material" : undefined;
}

function pass(position: Chess): Played | undefined {
  if (position.isCheck()) return undefined;
  if (position.turn === "black") position.fullmoves++;
  position.halfmoves++;
  position.turn = opposite(position.turn);
  position.epSquare = undefined;
  return { uci: NULL_MOVE, san: "--", fen: makeFen(position.toSetup()) };
}

function made(before: Chess, move: NormalMove, chess960: boolean): Played {
  const side = castlingSide(before, move);
  const uci = makeUci(side && !chess960 ? { from: move.from, to: kingCastlesTo(before.turn, side) } : move);
  const after = before.clone();
  return { uci, san: makeSanAndPlay(after, move), fen: makeFen(after.toSetup()) };
}

/** Undefined if the move is illegal. */
export function play(fen: string, uci: string, chess960 = false): Played | undefined {
  const position = positionOf(fen);
  if (uci === NULL_MOVE) return pass(position);
  const move = parseUci(uci);
  if (!move || !isNormal(move) || !position.isLegal(move)) return undefined;
  // In Chess960 a king's step of two squares is not a way to write castling.
  if (chess960 && !position.dests(move.from).has(move.to)) return undefined;
  return made(position, normalizeMove(position, move) as NormalMove, chess960);
}

export function legalMoves(fen: string, chess960 = false): Played[] {
  const position = positionOf(fen);
  const moves: NormalMove[] = [];
  for (const [from, targets] of position.allDests()) {
    for (const to of targets) {
      if (position.board.pawn.has(from) && squareRank(to) % 7 === 0) {
        for (const promotion of ["queen", "knight", "rook", "bishop"] as const) moves.push({ from, to, promotion });
      } else moves.push({ from, to });
    }
  }
  return moves.map((move) => made(position, move, chess960));
}

/** A move as a person types it: `Nf3`, `nf3`, `g1f3`, `Ng1-f3`, `0-0`, `ed5` or `e8q`. Undefined unless it names one. */
export function playText(fen: string, text: string, chess960 = false): Played | undefined {
  if (text.trim() === "--") return play(fen, NULL_MOVE);
  const bare = (move: string) => move.replace(/^\s*\d+\s*[.…]+|e\.p\.|[\s+#=x:!?–-]/g, "").replace(/[0o]/g, "O");
  const spellings = ({ san, uci }: Played) => [bare(san), uci, ...(/^[KQRBN]/.test(san) ? [san[0] + uci] : [])];
  const [wanted, legal] = [bare(text), legalMoves(fen, chess960)];
  // Case matters only where it must: bxc3 and Bxc3.
  const exact = legal.filter((move) => spellings(move).includes(wanted));
  const loose = legal.filter((move) => spellings(move).some((each) => each.toLowerCase() === wanted.toLowerCase()));
  const found = exact.length ? exact : loose;
  return found.length === 1 ? found[0] : undefined;
}

function follow(fen: string, moves: readonly string[], step: (fen: string, move: string) => Played | undefined) {
  const line: Played[] = [];
  for (const move of moves) {
    const played = step(line.at(-1)?.fen ?? fen, move);
    if (!played) break;
    line.push(played);
  }
  return line;
}

/** The moves up to the first that is illegal. */
export function playLine(fen: string, ucis: readonly string[], chess960 = false): Played[] {
  return follow(fen, ucis, (before, uci) => play(before, uci, chess960));
}

export function playSans(fen: string, sans: readonly string[], chess960 = false): Played[] {
  return follow(fen, sans, (before, san) => playText(before, san, chess960));
}

/** "3… Bc5 4. c3", for SAN played from `fen`. */
export function lineText(fen: string, sans: readonly string[]): string {
  const first = plyOf(fen);
  return sans
    .map((san, index) => (index && (first + index) % 2 ? san : `${moveNumber(first + index)} ${san}`))
    .join(" ");
}
