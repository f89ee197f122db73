import { useState } from "preact/hooks";
import { api, type Schema } from "@/api";
import { arrow, circle, type Shape } from "@/chess";
import type { Game } from "./useLiveGame";

type Hint = Schema<"Hint">;

export interface Hints {
  /** Those given so far in this position: the idea, then the piece, then the move. */
  given: Hint[];
  hasMore: boolean;
  next: () => Promise<void>;
}

export function shapesOf({ arrows, squares }: Pick<Hint, "arrows" | "squares">, brush: "green" | "red"): Shape[] {
  return [
    ...arrows.map(({ start, end, colour }) => arrow(start + end, colour)),
    ...squares.map((square) => circle(square, brush)),
  ];
}

export function useHints(game: Game): Hints {
  const [known, setKnown] = useState<{ fen: string; all: Hint[]; count: number }>();
  const current = known?.fen === game.fen && !game.over ? known : undefined;

  async function next() {
    if (current) return setKnown({ ...current, count: current.count + 1 });
    const all = await api.post("/api/play/{id}/hints", { fen: game.fen }, { id: game.id });
    setKnown({ fen: game.fen, all, count: 1 });
  }

  return {
    given: current?.all.slice(0, current.count) ?? [],
    hasMore: !current || current.count < current.all.length,
    next,
  };
}
