import { useRef, useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { NULL_MOVE, type Shape } from "@/chess";
import { type Preview, previewedBoard, shapesAfter } from "@/pages/review/preview";
import type { Move } from "@/pages/review/qualities";
import type { Study, TreeNode } from "@/study";

/** Stepping faster than this asks nothing. */
const SETTLE_MS = 300;

export interface Explained {
  /** Missing while the coach thinks, and where there is no move to explain. */
  move?: Move;
  isThinking: boolean;
  error?: Error;
  /** For `Explanation`: the line of it that is on the board. */
  preview?: Preview;
  onPreview: (preview?: Preview) => void;
  shapes: Shape[];
}

/** What the coach says of the study's present move. It stays while one of its lines is played through. */
export function useExplanation(study: Study, isOn: boolean): Explained {
  const known = useRef(new WeakMap<TreeNode, Move>()).current;
  const [shown, setShown] = useState<{ of: TreeNode; line: string[]; nodes: TreeNode[] }>();
  const at = shown ? shown.nodes.indexOf(study.node) : -1;
  const isPreviewing = shown && at >= 0 && (at === 0 || !!study.aside);
  const node = isPreviewing ? shown.of : (study.aside?.anchor ?? study.node);
  const isWanted = isOn && node.parent !== null && node.uci !== NULL_MOVE;

  const { error } = useLoad(
    async () => isWanted && !known.has(node) && known.set(node, await api.post("/api/explain", study.position(node))),
    [node, isWanted],
    SETTLE_MS,
  );

  function onPreview(preview?: Preview) {
    study.go(node);
    if (!preview || !node.parent) return setShown(undefined);
    study.showLine(node.parent, preview.line, Math.max(preview.at, 1));
    setShown({ of: node, line: preview.line, nodes: [node.parent, ...(study.aside?.nodes ?? [])] });
    if (preview.at === 0) study.go(node.parent);
  }

  if (shown && !isPreviewing) setShown(undefined);
  const move = isWanted ? known.get(node) : undefined;
  const preview = isPreviewing ? { line: shown.line, at } : undefined;
  const shapes =
    move && (preview ? previewedBoard(move, preview, study.chess960).shapes : study.aside ? [] : shapesAfter(move));
  return { move, isThinking: isWanted && !move && !error, error, preview, onPreview, shapes: shapes ?? [] };
}
