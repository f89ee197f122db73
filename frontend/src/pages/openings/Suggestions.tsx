import { Check, Lightbulb, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { type Colour, endingOf } from "@/chess";
import { Button, Card, Loaded, percent, Spinner } from "@/ui";
import type { Line } from "./line";

const SETTLE_MS = 500;
const FAMILIAR = 0.3;

interface Props {
  colour: Colour;
  line: Line;
  rating?: number;
  /** The repertoire's moves here, in UCI, which one that is taken sets aside. Without any, they are shown unasked. */
  prepared: string[];
  onChange: () => void;
}

export function Suggestions({ colour, line, rating, prepared, onChange }: Props) {
  const isNeeded = !prepared.length;
  const [isAsked, setAsked] = useState(false);
  const isShown = (isNeeded || isAsked) && !endingOf(line.fen);
  const load = useLoad(
    () => (isShown ? api.post("/api/repertoire/{colour}/suggestions", line.position, { colour, rating }) : []),
    [isShown, rating],
    isAsked ? 0 : SETTLE_MS,
  );

  async function take(uci: string) {
    const position = { ...line.position, moves: [...line.position.moves, uci] };
    await api.post("/api/repertoire/{colour}/choose", position, { colour });
    line.play(uci);
    onChange();
  }

  if (!isShown) {
    return isNeeded ? null : (
      <Button icon={Lightbulb} onClick={() => setAsked(true)}>
        Suggest moves
      </Button>
    );
  }
  return (
    <Card title="Suggestions" flush>
      {load.loading ? (
        <div class="openings-inset">
          <Spinner>Weighing the moves against people’s replies…</Spinner>
        </div>
      ) : (
        <Loaded load={load}>
          {(moves) => (
            <ul class="openings-list">
              {moves.map(({ san, uci, expected, score, known, trap }) => (
                <li key={uci} class="openings-suggestion">
                  <button type="button" class="openings-move" onClick={() => line.play(uci)}>
                    {san}
                  </button>
                  <div>
                    Expect <strong>{percent(expected)}</strong> <small class="dim">engine {score}</small>
                    {known >= FAMILIAR && (
                      <small class="good">You already answer {percent(known)} of the replies.</small>
                    )}
                    {trap && (
                      <small class="warn">
                        A trap: {percent(trap.share)} answer {trap.reply}?, and lose to {trap.punishment}.
                      </small>
                    )}
                  </div>
                  {String(prepared) === uci ? (
                    <span class="tag good">Your move</span>
                  ) : prepared.length ? (
                    <Button size="small" icon={Check} label={`Switch to ${san}`} onClick={() => take(uci)}>
                      Switch
                    </Button>
                  ) : (
                    <Button size="small" icon={Plus} label={`Add ${san}`} onClick={() => take(uci)}>
                      Add
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      )}
    </Card>
  );
}
