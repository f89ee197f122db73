// Opening a stored game or a draft, so that it saves itself.
import { api, type Schema } from "@/api";
import { addressOf } from "@/ui";
import { placeOf } from "./address";
import { type Place, Saver } from "./Saver";
import { Study } from "./Study";
import type { TreeData } from "./tree";

export interface Opened {
  study: Study;
  saver: Saver;
}

export interface OpenedGame extends Opened {
  row: Schema<"GameRow">;
}

function open(stored: TreeData, read: Place, locked: boolean, send: ConstructorParameters<typeof Saver>[2]): Opened {
  const { tree, place, isUnsaved } = Saver.recover(stored, read);
  const study = new Study(tree, locked);
  const saver = new Saver(study, place, send);
  if (isUnsaved) study.edits.value++;
  return { study, saver };
}

/** From the user's side, if they played in it. */
export async function openGame(number: number): Promise<OpenedGame> {
  const key = `game ${number}`;
  const saver = Saver.at(key);
  const { row, tree } = await api.get("/api/games/{number}/tree", { number });
  if (saver) return { row, saver, study: saver.study };
  const opened = open(tree, { key, revision: row.revision }, row.kind === "game", async (tree, { revision }) => ({
    key,
    ...(await api.put("/api/games/{number}/tree", { tree, revision }, { number })),
  }));
  opened.study.orientation.value = row.colour ?? "white";
  return { row, ...opened };
}

/** A draft's key is its name, and is empty until the first edit is saved. */
async function sendDraft(tree: TreeData, { key, revision }: Place): Promise<Place> {
  const saved = await api.post("/api/drafts", { tree, name: key || null, revision });
  return { key: saved.name, revision: saved.revision };
}

export function newDraft(tree: TreeData): Opened {
  const study = new Study(tree);
  return { study, saver: new Saver(study, { key: "", revision: 0 }, sendDraft) };
}

export async function openDraft(name: string): Promise<Opened> {
  const saver = Saver.at(name);
  if (saver) return { saver, study: saver.study };
  const { tree, revision } = await api.get("/api/drafts/{name}", { name });
  return open(tree, { key: name, revision }, false, sendDraft);
}

/** Save a study as a new draft, and give the address at which Analyse shows it as it stands. */
export async function draftAddress(study: Study): Promise<string> {
  const { name } = await api.post("/api/drafts", { tree: study.data() });
  return addressOf("/analyse", { draft: name, ...placeOf(study), side: study.orientation.value });
}
