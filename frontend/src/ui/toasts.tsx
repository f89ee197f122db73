import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { capitalised } from "./text";

const shown = signal<{ text: string; tone: "plain" | "bad" } | null>(null);
let timer: number | undefined;

export function toast(text: string, tone: "plain" | "bad" = "plain"): void {
  shown.value = { text: capitalised(text), tone };
  clearTimeout(timer);
  timer = setTimeout(
    () => {
      shown.value = null;
    },
    3000 + 50 * text.length,
  );
}

/** Run `action`, and tell the user if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(error instanceof Error ? error.message : String(error), "bad");
    if (error instanceof TypeError) console.error(error);
  }
}

/** A runner that takes one action at a time and reports its failure, and whether one is under way. */
export function useAction(): [(action: () => unknown) => Promise<void>, boolean] {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  async function run(action: () => unknown) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    await attempt(action);
    running.current = false;
    setBusy(false);
  }
  return [run, busy];
}

export function Toast() {
  const box = useRef<HTMLDivElement>(null);
  const message = shown.value;
  // A popover, shown anew, lies over any open dialog.
  useLayoutEffect(() => {
    box.current?.togglePopover(false);
    box.current?.togglePopover(message !== null);
  }, [message]);
  return (
    <div ref={box} popover="manual" class={`toast ${message?.tone ?? ""}`} role="alert">
      {message?.text}
    </div>
  );
}
