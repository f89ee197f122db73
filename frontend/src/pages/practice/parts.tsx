import type { ComponentChildren } from "preact";
import type { Schema } from "@/api";
import { type Colour, moveNumber, plyOf } from "@/chess";
import { counted, SaidParts } from "@/ui";
import type { Preview, Saying } from "./preview";

interface Showing {
  onShow: (preview: Preview) => void;
}

/** A sentence whose moves can be clicked. */
export function Said({ saying: { fen, parts }, onShow }: Showing & { saying: Saying }) {
  return (
    <p>
      <SaidParts parts={parts} onShow={(line) => onShow({ fen, line, at: line.length })} />
    </p>
  );
}

export function Moves({ fen, line, at, onShow }: Showing & Preview) {
  const first = plyOf(fen);
  return (
    <p class="practice-line">
      {line.map((san, index) => (
        <button
          key={index}
          type="button"
          class="said-move"
          aria-pressed={index + 1 === at}
          onClick={() => onShow({ fen, line, at: index + 1 })}
        >
          {(index === 0 || (first + index) % 2 === 0) && <span class="dim">{moveNumber(first + index)} </span>}
          {san}
        </button>
      ))}
    </p>
  );
}

export function Question({ colour, title, children }: { colour: Colour; title: string; children: ComponentChildren }) {
  return (
    <div class="row nowrap loose">
      <span class={`practice-side ${colour}`} role="img" aria-label={`You have ${colour}`} />
      <div class="grow">
        <p class="dim small ellipsis">{title}</p>
        <h2 class="practice-question">{children}</h2>
      </div>
    </div>
  );
}

export function signed(number: number): string {
  return `${number < 0 ? "−" : "+"}${Math.abs(number)}`;
}

function fromNow(due: number): string {
  const minutes = Math.max(1, Math.round((due - Date.now() / 1000) / 60));
  if (minutes < 90) return counted(minutes, "minute");
  return minutes < 23 * 60 ? counted(Math.round(minutes / 60), "hour") : counted(Math.round(minutes / 1440), "day");
}

/** What an attempt did to the rating and the schedule. */
export function Outcome({ recorded: { rating, change, due } }: { recorded: Schema<"Recorded"> }) {
  return (
    <p class="dim small">
      {rating !== null && change !== null && (
        <>
          Your puzzle rating: <strong>{rating}</strong>{" "}
          <span class={change < 0 ? "bad" : "good"}>{signed(change)}</span>.{" "}
        </>
      )}
      {due !== null && `It comes back in ${fromNow(due)}.`}
    </p>
  );
}

const STATES = { new: "", due: "Due", known: "Practised" };

export function StateTag({ state }: { state: keyof typeof STATES }) {
  return state === "new" ? null : <span class={`tag ${state === "due" ? "warn" : "good"}`}>{STATES[state]}</span>;
}
