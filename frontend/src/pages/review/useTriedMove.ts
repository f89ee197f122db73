import { useLayoutEffect, useState } from "preact/hooks";
import { type Explained, useExplanation } from "@/pages/analyse/useExplanation";
import type { Study } from "@/study";

/** What the coach says of a move in one of the user's variations. Undefined while the game itself is shown. */
export function useTriedMove(study: Study, isInVariation: boolean): Explained | undefined {
  // A line of the explanation may begin at a position of the game.
  const [isInLine, setInLine] = useState(false);
  const explained = useExplanation(study, isInVariation || isInLine);
  useLayoutEffect(() => setInLine(!!explained.preview), [!!explained.preview]);
  return isInVariation || explained.preview ? explained : undefined;
}
