// What the report's cards share.
import type { ComponentChildren } from "preact";
import { Link } from "wouter-preact";
import type { Schema } from "@/api";
import { Diagram } from "@/board";
import { arrow } from "@/chess";
import { addressOf, percent, useQuery } from "@/ui";

export type Report = Schema<"Report">;
export type By = "all" | "theme" | "phase" | "opening" | "clock" | "pace" | "slipped" | "saved";

/** A count, which leads to its positions under the same filters. */
export function SpotsLink({ by, name, children }: { by: By; name?: string; children: ComponentChildren }) {
  return <Link href={useSpotsAddress(by, name)}>{children}</Link>;
}

export function useSpotsAddress(by: By, name?: string): string {
  const [query] = useQuery();
  return addressOf("/report/positions", { ...query, by, name, page: undefined });
}

/** The same positions, as exercises. */
export function useDrillAddress(by: By, name?: string): string {
  const [query] = useQuery();
  return addressOf("/report/practise", { ...query, by, name, page: undefined });
}

export function dateText(date: string): string {
  const [year, month, day] = date.split("-").map(Number);
  if (!year || !month) return date;
  const parts = { year: "numeric", month: "short", day: day ? "numeric" : undefined } as const;
  return new Date(year, month - 1, day ?? 1).toLocaleDateString("en-GB", parts);
}

function reviewAddress({ game, ply, colour }: Schema<"Spot">): string {
  return addressOf(`/review/${game}`, { ply, side: colour });
}

/** The position before a move, with the move in red and a better one in green. It leads to the review. */
export function SpotDiagram({ spot }: { spot: Schema<"Spot"> }) {
  const shapes = [
    arrow(spot.uci, spot.judgement ? "red" : "blue"),
    ...(spot.better_uci ? [arrow(spot.better_uci)] : []),
  ];
  return (
    <Link href={reviewAddress(spot)} class="spot-diagram" aria-label={`See ${spot.label} against ${spot.opponent}`}>
      <Diagram fen={spot.fen} orientation={spot.colour === "black" ? "black" : "white"} shapes={shapes} />
    </Link>
  );
}

export function SpotWords({ spot }: { spot: Schema<"Spot"> }) {
  return (
    <div class="stack tight small">
      <p>
        <Link href={reviewAddress(spot)}>
          <strong>{spot.label}</strong>
        </Link>{" "}
        <span class="dim">
          against {spot.opponent}
          {spot.date && `, ${dateText(spot.date)}`}
        </span>
      </p>
      {spot.text && <p>{spot.text}</p>}
    </div>
  );
}

/** A share of the largest in its list, with an optional mark to compare it with. */
export function Bar({ value, mark, tone = "" }: { value: number; mark?: number; tone?: string }) {
  return (
    <div class={`report-bar ${tone}`} aria-hidden="true">
      <div style={{ width: `${100 * value}%` }} />
      {mark !== undefined && <i style={{ left: `${100 * mark}%` }} />}
    </div>
  );
}

export function scoreShare({ games, wins, draws }: Schema<"Score">): number {
  return games ? (wins + draws / 2) / games : 0;
}

export function ResultBar({ score }: { score: Schema<"Score"> }) {
  const { wins, draws, losses } = score;
  const label = `${wins} won, ${draws} drawn, ${losses} lost: ${percent(scoreShare(score))}`;
  return (
    <div class="report-results" role="img" aria-label={label} title={label}>
      {Object.entries({ wins, draws, losses }).map(
        ([name, count]) =>
          count > 0 && (
            <span key={name} class={name} style={{ flexGrow: count }}>
              {count}
            </span>
          ),
      )}
    </div>
  );
}
