import { ChevronDown, ChevronUp, SlidersHorizontal } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, type Schema, useLoad } from "@/api";
import { endingOf, moveNumber, playLine, scoreText } from "@/chess";
import { Button, Checkbox, capitalised, classes, counted, Dialog, Field, Notice, Select, useShortcuts } from "@/ui";
import type { Study } from "./Study";
import { type Engine, useEngineSettings } from "./useEngine";

const HOLD_MS = 800;
const SHORT_LINE = 8;
const COUNTS = [1, 2, 3, 4, 5].map((count) => [count, String(count)] as const);
const compact = new Intl.NumberFormat("en", { notation: "compact" });

function Settings({ onClose }: { onClose: () => void }) {
  const { analyst, setAnalyst, lines, setLines } = useEngineSettings();
  const { data = [] } = useLoad(() => api.get("/api/analysts"));
  return (
    <Dialog title="Engine" onClose={onClose}>
      <Field label="Analyst">
        <Select value={analyst} options={data.map(({ key, name }) => [key, name])} onChange={setAnalyst} />
      </Field>
      <Field label="Lines" hint="With fewer lines, the engine looks deeper.">
        <Select value={lines} options={COUNTS} onChange={setLines} />
      </Field>
    </Dialog>
  );
}

function Line({ study, line }: { study: Study; line: Schema<"EngineLine"> }) {
  const [isWhole, setWhole] = useState(false);
  const { fen, ply } = study.node;
  const moves = playLine(fen, isWhole ? line.moves : line.moves.slice(0, SHORT_LINE), study.chess960);
  return (
    <li class={classes("engine-line", isWhole && "whole")}>
      <strong class={line.chance < 50 ? "for-black" : "for-white"}>{scoreText(line)}</strong>
      <div>
        <div class="engine-moves">
          {moves.map(({ san }, index) => (
            <button
              key={index}
              type="button"
              tabIndex={index && !isWhole ? -1 : 0}
              onClick={({ detail }) => detail < 2 && study.play(...line.moves.slice(0, index + 1))}
            >
              {(index === 0 || (ply + index) % 2 === 0) && <span class="dim">{moveNumber(ply + index)} </span>}
              {san}
            </button>
          ))}
        </div>
        {line.visits !== null && (
          <small class="dim">
            {counted(line.visits, "visit")} · prior {(100 * (line.prior ?? 0)).toFixed(1)}% · value{" "}
            {line.value?.toFixed(2)}
          </small>
        )}
      </div>
      <Button
        kind="quiet"
        size="small"
        icon={isWhole ? ChevronUp : ChevronDown}
        label={isWhole ? "Shorten the line" : "Show the whole line"}
        onClick={() => setWhole(!isWhole)}
      />
    </li>
  );
}

/** The engine's score and lines. A click on any move of a line plays the line up to it. */
export function EngineLines({ study, engine }: { study: Study; engine: Engine }) {
  const { lines: count } = useEngineSettings();
  const [isSetting, setSetting] = useState(false);
  const { report } = engine;
  const best = report?.lines[0];
  useShortcuts({
    l: () => engine.turn(!engine.isOn),
    " ": best?.moves[0] ? () => study.play(best.moves[0] ?? "") : undefined,
  });

  // The lines stand still while the pointer moves over them or is pressed, so a click lands on what was aimed at.
  const [isHeld, setHeld] = useState(false);
  const timer = useRef<number | undefined>(undefined);
  const shown = useRef(report);
  if (!isHeld || shown.current?.id !== study.node.id) shown.current = report;
  function hold(event: PointerEvent) {
    setHeld(true);
    clearTimeout(timer.current);
    if (!event.buttons) timer.current = setTimeout(() => setHeld(false), HOLD_MS);
  }
  useEffect(() => () => clearTimeout(timer.current), []);

  function status() {
    const ending = endingOf(study.node.fen);
    if (ending) return capitalised(ending);
    if (!engine.isOn) return "Off";
    if (!best || !report) return report?.error ? "" : "Thinking…";
    return `Depth ${best.depth} · ${compact.format(report.nodes)} nodes${report.done ? "" : "…"}`;
  }

  return (
    <div class="engine">
      <div class="row nowrap">
        <Checkbox
          toggle
          label={<span class="visually-hidden">Engine</span>}
          checked={engine.isOn}
          onChange={engine.turn}
        />
        <strong class={best ? "engine-score" : "engine-name"}>{best ? scoreText(best) : "Engine"}</strong>
        <small class="dim grow ellipsis">{status()}</small>
        <Button
          kind="quiet"
          size="small"
          icon={SlidersHorizontal}
          label="Engine settings"
          onClick={() => setSetting(true)}
        />
      </div>
      {report?.error && <Notice tone="bad">{capitalised(report.error)}</Notice>}
      {engine.isOn && !report?.error && (
        <ol
          class="engine-lines"
          aria-label="Engine lines"
          style={{ "--lines": count }}
          onPointerMove={hold}
          onPointerDown={hold}
          onPointerUp={hold}
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setHeld(false)}
          onPointerCancel={() => setHeld(false)}
        >
          {shown.current?.lines.map((line, index) => (
            <Line key={index} study={study} line={line} />
          ))}
        </ol>
      )}
      {isSetting && <Settings onClose={() => setSetting(false)} />}
    </div>
  );
}
