// What an address under /analyse opens: a stored game, a draft, a position, or else the draft that was last worked on.
import { api, type Schema } from "@/api";
import { playLine, START } from "@/chess";
import { emptyTree, newDraft, type Opened, openDraft, openGame, Saver, type TreeData, takeLeftover } from "@/study";
import type { Query } from "@/ui";

export interface Analysis extends Opened {
  /** A draft has none. */
  row?: Schema<"GameRow">;
}

const LAST_DRAFT = "kibitz.draft";
let release: (() => void) | undefined;

/** Make a draft this tab's own, unless another tab has it. */
export function claim(name: string): Promise<boolean> {
  const isOwn = release !== undefined && sessionStorage.getItem(LAST_DRAFT) === name;
  if (isOwn) return Promise.resolve(true);
  return new Promise((answer) => {
    void navigator.locks.request(`kibitz draft ${name}`, { ifAvailable: true }, (lock) => {
      answer(lock !== null);
      if (!lock) return;
      release?.();
      sessionStorage.setItem(LAST_DRAFT, name);
      return new Promise<void>((resolve) => {
        release = resolve;
      });
    });
  });
}

/** A draft that another tab is working on opens as a copy. */
async function fromDraft(name: string): Promise<Analysis> {
  const opened = await openDraft(name);
  const analysis = (await claim(name)) ? opened : newDraft(opened.study.data());
  analysis.study.goToPly(Infinity);
  return analysis;
}

async function fromPosition({ fen = "start", moves = "", chess960 }: Query): Promise<Analysis> {
  const isUsual = fen === "start" || fen === START;
  const tree = isUsual
    ? emptyTree(START, chess960 === "1")
    : (await api.post("/api/parse", { text: fen, chess960: chess960 === "1" })).tree;
  const ucis = moves.split(",").filter(Boolean);
  const line = playLine(tree.fen, ucis, tree.chess960);
  if (line.length < ucis.length) throw new Error(`the address has a move that is not legal: ${ucis[line.length]}`);
  tree.nodes.push(...line.map(({ uci }, parent) => ({ parent, uci, comments: [], starting: [], nags: [] })));
  const analysis = newDraft(tree);
  analysis.study.goToPly(Infinity);
  return analysis;
}

/** Version 0.1 kept its one analysis in the browser. */
async function moveOldAnalysis(): Promise<void> {
  type Old = Omit<TreeData, "nodes"> & { nodes: { parent: number; uci: string; comment: string; nags: number[] }[] };
  const old: Old | null = JSON.parse(localStorage.getItem("analysis") ?? "null");
  if (!old) return;
  const nodes = old.nodes.map(({ parent, uci, comment, nags }) => ({
    parent,
    uci,
    nags,
    comments: [comment],
    starting: [],
  }));
  const { pgn } = await api.post("/api/export", { ...old, nodes, played: null });
  await api.post("/api/drafts", { tree: (await api.post("/api/parse", { text: pgn })).tree });
  localStorage.removeItem("analysis");
}

/** A first move that was made just before the tab was reloaded or closed. */
async function rescuedDraft(): Promise<string | undefined> {
  const left = takeLeftover("");
  return left ? (await api.post("/api/drafts", { tree: left.tree })).name : undefined;
}

export async function openAnalysis(id: string | undefined, query: Query): Promise<Analysis> {
  if (id) return openGame(Number(id));
  await moveOldAnalysis();
  const rescued = await rescuedDraft();
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (rescued && arrival?.type === "reload") return fromDraft(rescued);
  if (query.fen || query.moves) return fromPosition(query);
  // Back may lead to a draft that has since been kept among the games.
  const kept = sessionStorage.getItem(`kibitz.kept.${query.draft}`);
  if (query.draft) return kept ? openGame(Number(kept)) : fromDraft(query.draft);
  await Saver.at("")?.flush();
  const names = (await api.get("/api/drafts")).map(({ name }) => name);
  const last = names.find((name) => name === sessionStorage.getItem(LAST_DRAFT)) ?? names[0];
  return last ? fromDraft(last) : fromPosition({});
}

/** Move a draft into the list of games, and give its id there. A stored game has its edits saved. */
export async function keep({ study, saver, row }: Analysis): Promise<number> {
  await saver.flush();
  if (row) return row.id;
  const { key, revision } = saver.place.peek();
  const { id } = await api.post("/api/drafts/keep", { tree: study.data(), name: key || null, revision });
  sessionStorage.setItem(`kibitz.kept.${key}`, String(id));
  return id;
}
