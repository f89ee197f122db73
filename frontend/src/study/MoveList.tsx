import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { moveNumber, resultText } from "@/chess";
import { classes } from "@/ui";
import { glyphOf } from "./glyphs";
import { wordsIn } from "./notes";
import type { Study } from "./Study";
import { lineFrom, type TreeNode } from "./tree";

/** What a page adds to a move, such as a review's verdict. The user's own glyph comes before it. */
export interface Mark {
  sign?: string;
  /** A class that colours the move: "blunder", "great". */
  tone?: string;
  /** Small, at the right of a move of the main line. */
  note?: string;
}

type Marker = (node: TreeNode) => Mark | undefined;

function Move({ node, numbered, mark }: { node: TreeNode; numbered?: boolean; mark?: Mark }) {
  const glyphs = node.nags.filter(Boolean).map(glyphOf);
  const verdict = glyphs.find(({ tone }) => tone);
  const remarks = glyphs.filter((glyph) => glyph !== verdict);
  return (
    <button type="button" class={classes("move", verdict?.tone ?? mark?.tone)} data-node={node.id} tabIndex={-1}>
      <span>
        {numbered && <span class="move-number">{moveNumber(node.ply - 1)} </span>}
        {node.san}
        {verdict?.sign ?? mark?.sign}
        {remarks.map(({ nag, sign, name }) => (
          <span key={nag} title={name}>
            {` ${sign}`}
          </span>
        ))}
      </span>
      {mark?.note && <small>{mark.note}</small>}
    </button>
  );
}

function comment(texts: readonly string[]): ComponentChildren {
  const words = wordsIn(texts);
  return words && <span class="move-comment">{words} </span>;
}

function alternatives(node: TreeNode): readonly TreeNode[] {
  return node.parent?.children[0] === node ? node.parent.children.slice(1) : [];
}

/** Plain functions rather than components: the nodes change in place, which a component's props would not show. */
function variation(first: TreeNode): ComponentChildren {
  let isBroken = true;
  const moves = lineFrom(first).map((node) => {
    const [before, after, others] = [comment(node.starting), comment(node.comments), alternatives(node)];
    const numbered = isBroken || !!before || node.ply % 2 === 1;
    isBroken = !!after || others.length > 0;
    return [before, <Move key={node.id} node={node} numbered={numbered} />, after, others.map(variation)];
  });
  return (
    <div key={first.id} class="variation">
      {moves}
    </div>
  );
}

function table(root: TreeNode, marker?: Marker): ComponentChildren[] {
  const cells: ComponentChildren[] = [];
  let isRowOpen = false;
  function interrupt(...parts: ComponentChildren[]) {
    if (!parts.some(Boolean)) return;
    cells.push(<div class="move-aside">{parts}</div>);
    isRowOpen = false;
  }
  interrupt(comment(root.comments));
  for (const node of lineFrom(root).slice(1)) {
    const isWhite = node.ply % 2 === 1;
    interrupt(comment(node.starting));
    if (!isRowOpen) cells.push(<span class="move-row">{Math.ceil(node.ply / 2)}</span>);
    if (!isRowOpen && !isWhite) cells.push(<span class="move-gap">…</span>);
    cells.push(<Move node={node} mark={marker?.(node)} />);
    isRowOpen = isWhite;
    interrupt(comment(node.comments), ...alternatives(node).map(variation));
  }
  return cells;
}

/** `marker` is asked about each move of the main line; keep it the same function for as long as its answers hold. */
export function MoveList({ study, marker }: { study: Study; marker?: Marker }) {
  const box = useRef<HTMLElement>(null);
  const current = study.aside?.anchor ?? study.node;
  // A step only moves the highlight, so that it stays quick in a tree of thousands of moves.
  const cells = useMemo(() => table(study.root, marker), [study, study.edits.value, marker]);

  useLayoutEffect(() => {
    const list = box.current;
    const move = list?.querySelector<HTMLElement>(`[data-node="${current.id}"]`);
    move?.setAttribute("aria-current", "true");
    const top = move ? move.offsetTop : 0;
    if (list && (top < list.scrollTop + 24 || top > list.scrollTop + list.clientHeight - 56)) {
      list.scrollTop = top - list.clientHeight / 2 + 14;
    }
    return () => move?.removeAttribute("aria-current");
  }, [current, cells]);

  function click({ target }: MouseEvent) {
    const id = Number((target as Element).closest<HTMLElement>("[data-node]")?.dataset.node);
    const waiting = [study.root];
    for (const node of waiting) {
      if (node.id === id) return study.go(node);
      waiting.push(...node.children);
    }
  }

  const result = study.isAsPlayed && study.tags.Result !== "*" && study.tags.Result;
  return (
    // biome-ignore lint/a11y: the arrow keys step through the moves, and a list that scrolls must take the focus
    <section ref={box} class="move-list" aria-label="Moves" tabIndex={0} onClick={click}>
      {cells.length ? cells : <p class="move-none">Make a move on the board to begin.</p>}
      {result && <p class="move-result">{resultText(result)}</p>}
    </section>
  );
}
