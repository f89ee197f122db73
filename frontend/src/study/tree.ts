// A game with its variations and notes. It knows nothing of pages, so it also runs in the tests.
import type { Schema } from "@/api";
import { type Played, play, plyOf, START } from "@/chess";

export type TreeData = Schema<"Tree">;

/** A move and the position after it. The root has no move. Its arrays are replaced, never changed in place. */
export interface TreeNode extends Played {
  readonly id: number;
  readonly parent: TreeNode | null;
  /** Plies since the start of the game, going by the move number. */
  readonly ply: number;
  /** The first continues the line; the others are its alternatives. */
  children: readonly TreeNode[];
  comments: readonly string[];
  starting: readonly string[];
  nags: readonly number[];
}

let nodesMade = 1;

/** A node that its parent does not list yet. */
export function makeNode(parent: TreeNode | null, move: Played): TreeNode {
  const ply = parent ? parent.ply + 1 : plyOf(move.fen);
  return { ...move, id: nodesMade++, parent, ply, children: [], comments: [], starting: [], nags: [] };
}

export function emptyTree(fen = START, chess960 = false): TreeData {
  const root = { parent: 0, uci: "", comments: [], starting: [], nags: [] };
  return { fen, chess960, tags: {}, nodes: [root], played: null };
}

export function rootOf({ fen, chess960, nodes }: TreeData): TreeNode {
  const root = makeNode(null, { uci: "", san: "", fen });
  root.comments = nodes[0]?.comments ?? [];
  const made = [root];
  for (const { parent: index, uci, comments, starting, nags } of nodes.slice(1)) {
    const parent = made[index];
    const move = parent && play(parent.fen, uci, chess960);
    if (!move) throw new Error(`${uci} is not a legal move in this game`);
    const node = { ...makeNode(parent, move), comments, starting, nags };
    parent.children = [...parent.children, node];
    made.push(node);
  }
  return root;
}

export function flatten(root: TreeNode): TreeData["nodes"] {
  const queue: [TreeNode, number][] = [[root, 0]];
  for (const [index, [node]] of queue.entries()) for (const child of node.children) queue.push([child, index]);
  return queue.map(([{ uci, comments, starting, nags }, parent]) => ({
    parent,
    uci,
    comments: [...comments],
    starting: [...starting],
    nags: [...nags],
  }));
}

/** `first`, and the moves that continue it. */
export function lineFrom(first: TreeNode): TreeNode[] {
  const line = [];
  for (let node: TreeNode | undefined = first; node; node = node.children[0]) line.push(node);
  return line;
}

/** The moves that lead to `last`, without the root. */
export function pathTo(last: TreeNode): TreeNode[] {
  const path = [];
  for (let node = last; node.parent; node = node.parent) path.push(node);
  return path.reverse();
}

/** Whether `node` begins an alternative to its parent's line. */
export function branches(node: TreeNode): boolean {
  return node.parent !== null && node.parent.children[0] !== node;
}

export function isMainLine(node: TreeNode): boolean {
  return !pathTo(node).some(branches);
}
