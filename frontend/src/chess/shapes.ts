import type { DrawShape } from "@lichess-org/chessground/draw";
import type { Key } from "@lichess-org/chessground/types";

export type Shape = DrawShape;
export type Brush = "green" | "red" | "blue" | "yellow" | "paleBlue" | "paleGreen" | "paleRed" | "paleGrey" | "purple";

export function arrow(uci: string, brush: Brush = "green"): Shape {
  return { orig: uci.slice(0, 2) as Key, dest: uci.slice(2, 4) as Key, brush };
}

export function circle(square: string, brush: Brush = "green"): Shape {
  return { orig: square as Key, brush };
}

/** A badge on a square's corner, such as "??" where a blunder landed. */
export function badge(square: string, text: string, fill: string): Shape {
  return { orig: square as Key, label: { text, fill } };
}
