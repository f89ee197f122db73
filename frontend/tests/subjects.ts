// The parts of the pages that python-chess can check, as functions from JSON to JSON.
import { arrow, type Brush, circle, endingOf, legalMoves, NULL_MOVE, play, playText } from "@/chess";
import { Study } from "@/study/Study";
import type { TreeData, TreeNode } from "@/study/tree";

interface Position {
  fen: string;
  chess960: boolean;
}

export function rules({ fen, chess960 }: Position) {
  const moves = legalMoves(fen, chess960);
  return {
    moves,
    replayed: moves.map(({ uci }) => play(fen, uci, chess960) ?? null),
    passed: play(fen, NULL_MOVE, chess960) ?? null,
    ending: endingOf(fen) ?? null,
  };
}

export function typed({ fen, chess960, text }: Position & { text: string }) {
  return playText(fen, text, chess960)?.uci ?? null;
}

interface Edit {
  /** At each move, which of the children to take. */
  path: number[];
  kind: keyof typeof EDITS;
  moves: string[];
  text: string;
  nag: number;
  shapes: [squares: string, brush: Brush][];
}

const EDITS = {
  play: (study: Study, { moves }: { moves: string[] }) => study.play(...moves),
  comment: (study: Study, { text }: { text: string }) => study.setComment(text),
  start: (study: Study, { text }: { text: string }) => study.setComment(text, "starting"),
  glyph: (study: Study, { nag }: { nag: number }) => study.toggleGlyph(nag),
  draw: (study: Study, { shapes }: { shapes: [string, Brush][] }) =>
    study.setShapes(shapes.map(([squares, brush]) => (squares.length === 2 ? circle : arrow)(squares, brush))),
  promote: (study: Study) => study.promote(),
  main: (study: Study) => study.makeMainLine(),
  delete: (study: Study) => study.delete(),
  undo: (study: Study) => study.undo(),
  redo: (study: Study) => study.redo(),
};

export function edited({ tree, locked, edits }: { tree: TreeData; locked: boolean; edits: Edit[] }) {
  const study = new Study(tree, locked);
  for (const edit of edits) {
    study.go(edit.path.reduce((node, index) => node.children[index] as TreeNode, study.root));
    EDITS[edit.kind](study, edit);
  }
  return study.data();
}
