import { useEffect, useState } from "preact/hooks";
import { addressOf, type Schema, useSocket } from "@/api";
import { arrow, endingOf, type Shape, turnOf } from "@/chess";
import { useStored } from "@/ui";
import type { Study } from "./Study";

/** Stepping faster than this starts no search. */
const SETTLE_MS = 60;

export interface Engine {
  isOn: boolean;
  turn: (isOn: boolean) => void;
  /** Of the position on the board. */
  report: Schema<"SearchReport"> | undefined;
  /** White's, from 0 to 100. It stays while the next position is searched. */
  chance: number | undefined;
  shapes: Shape[];
}

export function useEngineSettings() {
  const [analyst, setAnalyst] = useStored("analyst", "engine");
  const [lines, setLines] = useStored("engine lines", 3);
  return { analyst, setAnalyst, lines, setLines };
}

/** Search whatever position the study shows. Each `name` remembers whether its engine is on. */
export function useEngine(study: Study, name = "engine", isOnAtFirst = true): Engine {
  const [isOn, turn] = useStored(`${name} on`, isOnAtFirst);
  const { analyst, lines } = useEngineSettings();
  const [latest, setLatest] = useState<Schema<"SearchReport">>();
  const { node } = study;
  const path = isOn ? addressOf("/api/analysis", { analyst, lines }) : null;
  const { send, open } = useSocket<Schema<"SearchReport">, unknown>(path, { onMessage: setLatest });

  useEffect(() => setLatest(undefined), [path]);
  useEffect(() => {
    const timer = setTimeout(() => send({ ...study.position(node), id: node.id }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [node, open]);

  const report = isOn && (latest?.id === node.id || (latest?.error && !open)) ? latest : undefined;
  const ending = endingOf(node.fen);
  const ended = ending === "checkmate" ? (turnOf(node.fen) === "white" ? 0 : 100) : 50;
  const best = report?.lines[0]?.moves[0];
  return {
    isOn,
    turn,
    report,
    chance: ending ? ended : isOn ? latest?.lines[0]?.chance : undefined,
    shapes: best ? [arrow(best, "paleBlue")] : [],
  };
}
