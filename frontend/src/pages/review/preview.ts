// A line of an explanation, played through on the board without becoming part of the game.
import { arrow, circle, type Played, playSans, type Shape } from "@/chess";
import { badgeOf, type Move } from "./qualities";

export interface Preview {
  /** SAN, from the position before the explained move. */
  line: string[];
  /** How many of its moves are on the board. */
  at: number;
}

export interface PreviewedBoard {
  fen: string;
  lastMove?: string;
  shapes: Shape[];
  played: Played[];
}

export function startsWith(line: readonly string[], start: readonly string[]): boolean {
  return start.every((san, index) => line[index] === san);
}

export function refutationOf(move: Move): string[] {
  return [move.san, ...move.refutation];
}

/** The longest line of the explanation that begins so, for Forward to go on with. */
export function continued(move: Move, start: string[]): string[] {
  const lines = [...move.reasons.map(({ line }) => line), refutationOf(move), move.better_line];
  return lines.reduce(
    (longest, line) => (line.length > longest.length && startsWith(line, start) ? line : longest),
    start,
  );
}

/** The arrows and marked squares of the reason, if any, that is about this point of a line. */
function reasonShapes(move: Move, { line, at }: Preview): Shape[] | undefined {
  const reason = move.reasons.find((each) => each.shown === at && startsWith(each.line, line.slice(0, at + 1)));
  return (
    reason && [
      ...reason.squares.map((square) => circle(square, "yellow")),
      ...reason.arrows.map(({ start, end, colour }) => arrow(start + end, colour)),
    ]
  );
}

/** For the position just after the move: its badge, what it allows or does, and the better move. */
export function shapesAfter(move: Move): Shape[] {
  const own = { line: [move.san], at: move.judgement ? 1 : 0 };
  const better = move.better_uci ? [arrow(move.better_uci, "green")] : [];
  return [...(reasonShapes(move, own) ?? []), ...better, ...badgeOf(move)];
}

export function previewedBoard(move: Move, preview: Preview, chess960: boolean): PreviewedBoard {
  const line = playSans(move.fen, preview.line, chess960);
  const [played, next] = [line.slice(0, preview.at), line[preview.at]];
  const onward = next && next.san !== "--" ? [arrow(next.uci, "paleBlue")] : [];
  return {
    fen: played.at(-1)?.fen ?? move.fen,
    lastMove: played.at(-1)?.uci,
    shapes: reasonShapes(move, preview) ?? onward,
    played,
  };
}
