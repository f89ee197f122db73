import { ShieldAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { arrow, circle, playSans, positionOf } from "@/chess";
import { Explanation } from "@/pages/review/Explanation";
import type { Study } from "@/study";
import { Button, Card, Checkbox, capitalised, Notice, SaidParts, Spinner, useShortcuts } from "@/ui";
import type { Explained } from "./useExplanation";

const SETTLE_MS = 150;

/** What the side that has just moved threatens, while the user asks for it. */
export function useThreat(study: Study) {
  const [isOn, turn] = useState(false);
  const node = study.aside?.anchor ?? study.node;
  const load = useLoad(() => (isOn ? api.post("/api/threat", study.position(node)) : null), [node, isOn], SETTLE_MS);
  const reason = isOn && !load.loading ? load.data?.reason : undefined;
  useShortcuts({ x: () => turn(!isOn) });

  function shapes() {
    if (!reason || study.aside) return [];
    const [, move] = playSans(node.fen, reason.line.slice(0, 2), study.chess960);
    // The reason's own drawing may be of a position further down its line.
    if (reason.shown !== 1) return move ? [arrow(move.uci, "red")] : [];
    const arrows = reason.arrows.map(({ start, end, colour }) => arrow(start + end, colour));
    return [...arrows, ...reason.squares.map((square) => circle(square, "yellow"))];
  }

  return { isOn, turn, node, load, reason, shapes: shapes() };
}

type Threat = ReturnType<typeof useThreat>;

function ThreatWords({ study, threat: { node, load, reason } }: { study: Study; threat: Threat }) {
  if (load.error) return <Notice tone="bad">{capitalised(load.error.message)}</Notice>;
  if (load.loading) return <Spinner>Looking for a threat…</Spinner>;
  if (!reason) {
    const isCheck = positionOf(node.fen).isCheck();
    return (
      <Notice>{isCheck ? "The king is in check." : "Nothing is threatened that would win material or mate."}</Notice>
    );
  }
  const whole = (line: string[]) => (line.every((san, at) => san === reason.line[at]) ? reason.line : line);
  return (
    <Notice tone="warn">
      <SaidParts parts={reason.parts} onShow={(line) => study.showLine(node, whole(line), line.length)} />
    </Notice>
  );
}

interface Props {
  study: Study;
  isOn: boolean;
  onTurn: (isOn: boolean) => void;
  explanation: Explained;
  threat: Threat;
}

export function CoachCard({ study, isOn, onTurn, explanation, threat }: Props) {
  const { move, isThinking, error, preview, onPreview } = explanation;
  const keep = study.aside && (
    <Button size="small" title="Add this line to the variations" onClick={() => study.keepAside()}>
      Keep
    </Button>
  );
  return (
    <Card class="analyse-coach">
      <div class="row between">
        <Checkbox toggle label="Explain moves" checked={isOn} onChange={onTurn} />
        <Button size="small" icon={ShieldAlert} pressed={threat.isOn} onClick={() => threat.turn(!threat.isOn)} repeat>
          Show threat
        </Button>
      </div>
      {threat.isOn && <ThreatWords study={study} threat={threat} />}
      {isOn && (
        <div class="analyse-words" aria-live="polite">
          {move && <Explanation move={move} preview={preview} onPreview={onPreview} lineActions={keep} />}
          {isThinking && <Spinner>Looking at the move…</Spinner>}
          {error && <Notice tone="bad">{capitalised(error.message)}</Notice>}
          {!move && !isThinking && !error && (
            <p class="dim">Try any move, and the coach says what it does or what is wrong with it.</p>
          )}
        </div>
      )}
    </Card>
  );
}
