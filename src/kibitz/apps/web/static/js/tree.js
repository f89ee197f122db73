// A game's moves with their variations, and the list that shows them.
import { button, h, put } from "./dom.js";

const GLYPHS = [, "!", "?", "!!", "??", "!?", "?!"];

export class Tree {
  /** From the server's flat form, in which the first node is the root. */
  constructor({ nodes, ...start }) {
    this.start = start;
    const made = [];
    for (const node of nodes) made.push(made.length ? this.add(made[node.parent], node, true) : { ...node, parent: null, ply: start.ply, children: [] });
    this.root = made[0];
  }

  add(parent, { uci, san, comment = "", nags = [] }, evenIfKnown = false) {
    const known = !evenIfKnown && parent.children.find((child) => child.uci === uci);
    if (known) return known;
    parent.children.push({ parent, uci, san, comment, nags, ply: parent.ply + 1, children: [] });
    return parent.children.at(-1);
  }

  lineFrom(node) {
    const line = [];
    for (; node; node = node.children[0]) line.push(node);
    return line;
  }

  /** The start and the moves that lead to `node`. */
  path(node) {
    const moves = [];
    for (; node.parent; node = node.parent) moves.push(node.uci);
    return { fen: this.start.fen, chess960: this.start.chess960, moves: moves.reverse() };
  }

  promote(node) {
    for (; node.parent; node = node.parent) node.parent.children = [node, ...node.parent.children.filter((other) => other !== node)];
  }

  remove(node) {
    node.parent.children = node.parent.children.filter((other) => other !== node);
  }

  flat() {
    const queue = [[this.root, 0]];
    for (const [index, [node]] of queue.entries()) queue.push(...node.children.map((child) => [child, index]));
    return { ...this.start, nodes: queue.map(([{ uci, san, comment, nags }, parent]) => ({ parent, uci, san, comment, nags })) };
  }
}

const isWhite = (node) => node.ply % 2 === 1;
const words = (node) => (node.comment ?? "").replace(/\[%[^\]]*\]/g, "").trim();
export const numbered = (node) => `${Math.ceil(node.ply / 2)}${isWhite(node) ? "." : "…"}`;
export const glyph = (node) => ({ inaccuracy: "?!", mistake: "?", blunder: "??" })[node.judgement] ?? GLYPHS[node.nags[0]] ?? "";

export function showMoves(place, tree, current, go) {
  const move = (node, prefix = "") =>
    button([prefix + node.san + glyph(node), node.score && h("small", node.score)], () => go(node), {
      class: `move ${node.judgement ?? ""}`,
      "aria-current": node === current && "true",
      tabindex: -1,
    });
  const variation = (first) =>
    tree.lineFrom(first).map((node) => [
      move(node, isWhite(node) || node === first ? numbered(node) : ""),
      words(node) && h("span.dim", ` ${words(node)} `),
      node !== first && node.parent.children.slice(1).map((other) => ["(", variation(other), ")"]),
    ]);
  const cells = [words(tree.root) ? h(".aside.dim", words(tree.root)) : null];
  let isRowOpen = false;
  for (const node of tree.lineFrom(tree.root).slice(1)) {
    if (!isRowOpen) cells.push(h(".number", String(Math.ceil(node.ply / 2))), !isWhite(node) && h(".move.dim", "…"));
    const asides = [words(node) ? h(".aside.dim", words(node)) : [], node.parent.children.slice(1).map((other) => h(".aside", variation(other)))].flat();
    cells.push(move(node), asides);
    isRowOpen = isWhite(node) && !asides.length;
  }
  const shown = put(place, cells).querySelector("[aria-current]");
  place.scrollTop = shown ? shown.offsetTop - place.clientHeight / 2 : 0;
}

/** Buttons and keys to step through a tree. `here` gives the current node. */
export function stepping(here, go, board) {
  const last = (node) => (node.children[0] ? last(node.children[0]) : node);
  const first = (node) => (node.parent ? first(node.parent) : node);
  const keys = {
    ArrowUp: () => go(first(here())),
    ArrowLeft: () => go(here().parent ?? here()),
    ArrowRight: () => go(here().children[0] ?? here()),
    ArrowDown: () => go(last(here())),
    f: board.flip,
  };
  const labels = [["«", "To the start"], ["‹", "Back"], ["›", "Forward"], ["»", "To the end"], ["⇅", "Flip the board"]];
  const buttons = Object.values(keys).map((action, index) => button(labels[index][0], action, { "aria-label": labels[index][1], title: labels[index][1] }));
  return { keys, element: h(".row.even", buttons) };
}
