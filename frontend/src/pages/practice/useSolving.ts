import { useRef, useState } from "preact/hooks";
import { api, type Schema } from "@/api";
import { type Played, play } from "@/chess";
import type { Saying } from "./preview";

const REPLY_DELAY = 350;

/** So that the solver's move is seen before the reply, however quick the server is. */
export async function unhurried<T>(reply: Promise<T>): Promise<T> {
  const [value] = await Promise.all([reply, new Promise((resolve) => setTimeout(resolve, REPLY_DELAY))]);
  return value;
}

/** One request at a time, whether it comes from the board, the keyboard or a button. */
export function useOneAtATime(): [(action: () => Promise<unknown>) => Promise<void>, boolean] {
  const running = useRef(false);
  const [isBusy, setBusy] = useState(false);
  async function run(action: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await action();
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return [run, isBusy];
}

interface Progress {
  played: Played[];
  /** The solver's move while it is being checked. */
  pending?: Played;
  why?: Saying;
  /** Those for the present move, of which `hinted` have been shown. */
  hints: Schema<"SolvingHint">[];
  hinted: number;
  mostHinted: number;
  hasErred: boolean;
  recorded?: Schema<"Recorded">;
  solution?: Schema<"Solution">;
  gaveUp?: boolean;
}

export function useSolving(task: Schema<"Task">, onWrong: (why: Saying) => void) {
  const [state, setState] = useState<Progress>({ played: [], hints: [], hinted: 0, mostHinted: 0, hasErred: false });
  const [run, isBusy] = useOneAtATime();
  const change = (changes: Partial<Progress>) => setState((now) => ({ ...now, ...changes }));
  const soFar = { attempts: task.attempts, played: state.played.map(({ uci }) => uci), hints: state.mostHinted };
  const card = { card: task.card };

  async function judge(move: Played) {
    change({ pending: move, why: undefined });
    try {
      const answer = await unhurried(api.post("/api/practice/cards/{card}/answer", { ...soFar, move: move.uci }, card));
      change({ recorded: answer.recorded ?? state.recorded, solution: answer.solution ?? undefined });
      if (answer.why) {
        change({ why: answer.why, hasErred: true });
        return onWrong(answer.why);
      }
      const reply = answer.reply && play(move.fen, answer.reply, task.chess960);
      change({ played: [...state.played, move, ...(reply ? [reply] : [])], hints: [], hinted: 0 });
    } finally {
      change({ pending: undefined });
    }
  }

  async function hint() {
    const hints = state.hints.length ? state.hints : await api.post("/api/practice/cards/{card}/hints", soFar, card);
    const hinted = Math.min(state.hinted + 1, hints.length);
    change({ hints, hinted, mostHinted: Math.max(hinted, state.mostHinted), why: undefined });
  }

  async function giveUp() {
    const { recorded, solution } = await api.post("/api/practice/cards/{card}/solution", soFar, card);
    change({ recorded: recorded ?? state.recorded, solution: solution ?? undefined, gaveUp: true, why: undefined });
    return solution;
  }

  return {
    ...state,
    isBusy,
    move: (move: Played) => run(() => judge(move)),
    hint: () => run(hint),
    giveUp: (then: (solution: Schema<"Solution"> | null) => void) => run(async () => then(await giveUp())),
  };
}
