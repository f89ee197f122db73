import { useState } from "preact/hooks";
import type { Study, TreeNode } from "@/study";
import type { Preview } from "./preview";

interface Shown {
  preview: Preview;
  /** Plies played once the explained move is made. */
  ply: number;
  /** The line is left as soon as the study goes anywhere else. */
  node: TreeNode;
}

/** Which move of the game is being explained, and the line of its explanation that is on the board, if any. */
export function useShownLine(study: Study) {
  const [kept, keep] = useState<Shown>();
  const shown = kept?.node === study.node ? kept : undefined;
  const { mainLine } = study;
  /** It is -1 in a variation. */
  const ply = shown?.ply ?? mainLine.indexOf(study.node);

  function goToPly(ply: number) {
    keep(undefined);
    study.goToPly(ply);
  }

  function showLine(preview?: Preview) {
    const before = mainLine[ply - 1];
    goToPly(ply);
    if (!preview || !before) return;
    if (preview.at > 0) study.showLine(before, preview.line, preview.at);
    else study.go(before);
    keep({ preview, ply, node: study.node });
  }

  return { ply, preview: shown?.preview, goToPly, showLine };
}

export type ShownLine = ReturnType<typeof useShownLine>;
