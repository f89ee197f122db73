// A line that is shown on the board for a moment, without being played.
import { useState } from "preact/hooks";
import type { Schema } from "@/api";
import { arrow, circle, playSans, type Shape } from "@/chess";

export type Saying = Schema<"Saying">;

export interface Preview {
  fen: string;
  /** SAN, of which `at` moves are on the board. */
  line: string[];
  at: number;
  shapes?: Shape[];
}

/** The picture that goes with a sentence, if it has one. */
export function pictureOf({ fen, line, squares, arrows }: Saying): Preview | undefined {
  const shapes = [
    ...squares.map((square) => circle(square, "yellow")),
    ...arrows.map(({ start, end, colour }) => arrow(start + end, colour)),
  ];
  return shapes.length ? { fen, line, at: line.length, shapes } : undefined;
}

export function usePreview(chess960: boolean) {
  const [preview, show] = useState<Preview>();
  const last = preview && playSans(preview.fen, preview.line.slice(0, preview.at), chess960).at(-1);
  const board = preview && { fen: last?.fen ?? preview.fen, lastMove: last?.uci, shapes: preview.shapes };
  return { preview, board, show };
}
