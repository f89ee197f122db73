// A move's address: `ply` moves of the main line and then, in a variation, the moves in `line`.
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Query, setQuery, useQuery } from "@/ui";
import type { Study } from "./Study";
import { branches, pathTo } from "./tree";

/** Browsers refuse a page that changes its address many times a second. */
const PACE_MS = 350;

export function placeOf(study: Study): { ply: string; line: string } {
  const path = pathTo(study.aside?.anchor ?? study.node);
  const fork = path.findIndex(branches);
  const ply = fork < 0 ? path.length : fork;
  return { ply: String(ply), line: String(path.slice(ply).map(({ uci }) => uci)) };
}

export function goToPlace(study: Study, { ply, line }: Query): void {
  study.goToPly(Number(ply) || 0);
  for (const [index, uci] of (line?.split(",") ?? []).entries()) {
    const next = study.node.children.slice(index ? 0 : 1).find((child) => child.uci === uci);
    if (!next) break;
    study.go(next);
  }
}

/** Keep the move and the board's side in the address, and follow the address when Back or a link changes it. */
export function useStudyAddress(study: Study): void {
  const [{ ply, line, side }] = useQuery();
  const written = useRef({ study: null as Study | null, place: "", at: 0 });
  const usualSide = useRef(study.orientation.peek());

  useLayoutEffect(() => {
    if (written.current.study === study && written.current.place === String([ply, line, side])) return;
    if (written.current.study !== study) usualSide.current = study.orientation.peek();
    written.current.study = study;
    if (ply !== undefined) goToPlace(study, { ply, line });
    if (side === "white" || side === "black") study.orientation.value = side;
  }, [study, ply, line, side]);

  const place = placeOf(study);
  const orientation = study.orientation.value;
  useLayoutEffect(() => {
    function write() {
      const shown = study.orientation.peek();
      const now = { ...placeOf(study), side: side || shown !== usualSide.current ? shown : "" };
      written.current = { study, place: String([now.ply, now.line, now.side]), at: Date.now() };
      setQuery(now, { replace: true });
    }
    const wait = written.current.at + PACE_MS - Date.now();
    if (wait <= 0) return write();
    const address = location.href;
    const timer = setTimeout(() => location.href === address && write(), wait);
    return () => clearTimeout(timer);
  }, [study, place.ply, place.line, orientation, ply, line]);
}
