import { useEffect, useState } from "preact/hooks";
import { playSound } from "@/board";
import { type Colour, turnOf } from "@/chess";
import { capitalised, classes } from "@/ui";
import type { Game } from "./useLiveGame";

const TICK_MS = 100;
const LOW_SECONDS = 20;
const VALUES: Record<string, number> = { p: 1, n: 3, b: 3, r: 5, q: 9 };

function clockText(seconds: number): string {
  const whole = Math.floor(seconds);
  const tenths = seconds < 10 ? `.${Math.floor((seconds % 1) * 10)}` : "";
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}${tenths}`;
}

/** In pawns. */
function materialLead(fen: string, colour: Colour): number {
  let white = 0;
  for (const letter of fen.split(" ")[0] ?? "") {
    white += (VALUES[letter.toLowerCase()] ?? 0) * (letter === letter.toLowerCase() ? -1 : 1);
  }
  return colour === "white" ? white : -white;
}

interface ClockProps {
  colour: Colour;
  seconds: number;
  /** When it showed `seconds`, if it has been running since. */
  since?: number;
  warns: boolean;
}

function Clock({ colour, seconds, since, warns }: ClockProps) {
  const [, setTicks] = useState(0);
  const isRunning = since !== undefined;
  const left = Math.max(seconds - (isRunning ? (performance.now() - since) / 1000 : 0), 0);
  const isLow = left < LOW_SECONDS;
  useEffect(() => {
    if (!isRunning) return;
    const timer = setInterval(() => setTicks((count) => count + 1), TICK_MS);
    return () => clearInterval(timer);
  }, [isRunning]);
  useEffect(() => {
    if (isLow && isRunning && warns) playSound("low");
  }, [isLow]);
  return (
    <span
      role="timer"
      aria-label={`${capitalised(colour)}'s clock`}
      class={classes("clock", isRunning && "running", isLow && "low")}
    >
      {clockText(left)}
    </span>
  );
}

interface Props {
  game: Game;
  colour: Colour;
  /** The position on the board, which may be an earlier one. */
  fen: string;
  /** When the game's clocks were read. Without it they stand still. */
  heard?: number;
}

export function Seat({ game, colour, fen, heard }: Props) {
  const { name, rating, seconds } = game[colour];
  const lead = materialLead(fen, colour);
  const since = game.ticking && turnOf(game.fen) === colour ? heard : undefined;
  const warns = game.terms.opponent === null || colour === game.user;
  return (
    <div class={`seat ${colour}`}>
      <strong class="ellipsis">{name}</strong>
      {rating && !name.endsWith(rating) && <span class="dim">{rating}</span>}
      {lead > 0 && (
        <span class="tag" title="Ahead in material, in pawns">
          +{lead}
        </span>
      )}
      {seconds !== null && <Clock colour={colour} seconds={seconds} since={since} warns={warns} />}
    </div>
  );
}
