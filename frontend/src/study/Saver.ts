// Saves a study as it is edited: one request at a time, and again when a lost server is back.
import { signal } from "@preact/signals";
import { ApiError, reconnections } from "@/api";
import type { Study } from "./Study";
import type { TreeData } from "./tree";

const SETTLE_MS = 250;

/** Where a tree is kept, and the revision that it was read at. */
export interface Place {
  key: string;
  revision: number;
}

/** Edits that had not reached the server when their tab was closed or reloaded. */
interface Leftover {
  tree: TreeData;
  revision: number;
  wasSending: boolean;
}

export function takeLeftover(key: string): Leftover | null {
  const text = localStorage.getItem(`kibitz.unsaved.${key}`);
  localStorage.removeItem(`kibitz.unsaved.${key}`);
  return JSON.parse(text ?? "null");
}

/** Those that have edits to send. They carry on after their page is left. */
const busy = new Set<Saver>();

export class Saver {
  readonly state = signal<"saved" | "saving" | ApiError>("saved");
  readonly place;
  private savedEdits = 0;
  private sending: Promise<void> | undefined;
  private timer: number | undefined;

  constructor(
    readonly study: Study,
    place: Place,
    private readonly send: (tree: TreeData, place: Place) => Promise<Place>,
  ) {
    this.place = signal(place);
    study.edits.subscribe((edits) => {
      if (edits === this.savedEdits) return;
      busy.add(this);
      if (this.state.peek() === "saved") this.state.value = "saving";
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush().catch(() => {}), SETTLE_MS);
    });
  }

  /** The saver that is still at work on `key`, whose study is newer than the server's. */
  static at(key: string): Saver | undefined {
    return [...busy].find((each) => each.place.peek().key === key);
  }

  /** What to open in place of the server's `tree`, and whether that has yet to be saved. */
  static recover(tree: TreeData, place: Place): { tree: TreeData; place: Place; isUnsaved: boolean } {
    const left = takeLeftover(place.key);
    if (!left) return { tree, place, isUnsaved: false };
    const hasArrived = left.wasSending && place.revision === left.revision + 1;
    return { tree: left.tree, place: hasArrived ? place : { ...place, revision: left.revision }, isUnsaved: true };
  }

  /** Resolves once every edit so far is stored. */
  flush(): Promise<void> {
    this.sending ??= this.sendAll().finally(() => {
      this.sending = undefined;
    });
    return this.sending;
  }

  /** Give up the edits that could not be saved. */
  abandon(): void {
    clearTimeout(this.timer);
    busy.delete(this);
  }

  leave(): void {
    const { key, revision } = this.place.peek();
    const left: Leftover = { tree: this.study.data(), revision, wasSending: this.sending !== undefined };
    localStorage.setItem(`kibitz.unsaved.${key}`, JSON.stringify(left));
  }

  private async sendAll(): Promise<void> {
    try {
      while (this.savedEdits !== this.study.edits.peek()) {
        const edits = this.study.edits.peek();
        this.place.value = await this.send(this.study.data(), this.place.peek());
        this.savedEdits = edits;
      }
    } catch (error) {
      this.state.value = error instanceof ApiError ? error : new ApiError(String(error), 500);
      throw error;
    }
    this.state.value = "saved";
    busy.delete(this);
  }
}

reconnections.subscribe(() => {
  for (const saver of busy) saver.flush().catch(() => {});
});
addEventListener("pagehide", () => {
  for (const saver of busy) saver.leave();
});
