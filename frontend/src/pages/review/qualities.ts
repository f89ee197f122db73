import type { Schema } from "@/api";
import { badge, type Shape } from "@/chess";

export type Move = Schema<"ShownMove">;

interface Look {
  name: string;
  glyph?: string;
  /** Of the badge on the board, which has white letters in either theme. */
  fill?: string;
}

const LOOKS: Record<string, Look> = {
  brilliant: { name: "Brilliant", glyph: "!!", fill: "#0b8f88" },
  great: { name: "Great move", glyph: "!", fill: "#5d50c9" },
  best: { name: "Best move" },
  good: { name: "Good move" },
  book: { name: "Book move" },
  forced: { name: "Forced" },
  inaccuracy: { name: "Inaccuracy", glyph: "?!", fill: "#2b86b8" },
  mistake: { name: "Mistake", glyph: "?", fill: "#c47f00" },
  blunder: { name: "Blunder", glyph: "??", fill: "#cf3030" },
};

export function lookOf(quality: string): Look {
  return LOOKS[quality] ?? { name: quality };
}

/** "12...Nf6??" */
export function labelOf(move: Move): string {
  return move.label + (lookOf(move.quality).glyph ?? "");
}

export function badgeOf(move: Move): Shape[] {
  const { glyph, fill } = lookOf(move.quality);
  return glyph && fill ? [badge(move.uci.slice(2, 4), glyph, fill)] : [];
}
