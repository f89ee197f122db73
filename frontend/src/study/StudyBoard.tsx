import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Board, MoveInput, Stepper } from "@/board";
import { moveNumber, type Shape } from "@/chess";
import { Button, useShortcuts } from "@/ui";
import { shapesIn } from "./notes";
import type { Study } from "./Study";
import { lineFrom, pathTo } from "./tree";

/** Moves and drawings on this board go into the study. */
export function StudyBoard({ study, shapes }: { study: Study; shapes?: Shape[] }) {
  const { node } = study;
  return (
    <Board
      fen={node.fen}
      chess960={study.chess960}
      orientation={study.orientation.value}
      lastMove={node.uci}
      movable="both"
      onMove={({ uci }) => study.play(uci)}
      shapes={shapes}
      drawn={shapesIn(node.comments)}
      onDraw={(drawn) => study.setShapes(drawn)}
    />
  );
}

export function StudyInput({ study }: { study: Study }) {
  return <MoveInput fen={study.node.fen} chess960={study.chess960} nullMoves onMove={({ uci }) => study.play(uci)} />;
}

/** Up and down go through the alternatives to the present move, and Escape leaves a variation or a shown line. */
export function StudyStepper({ study, children }: { study: Study; children?: ComponentChildren }) {
  const { node, aside } = study;
  const [next, back] = [node.children[0], aside?.nodes[0] === node ? aside.anchor : node.parent];
  // Several keys may come before the next drawing, so each step starts from where the study is by then.
  const forward = () => study.go(study.node.children[0] ?? study.node);
  const backward = () =>
    study.go(study.aside?.nodes[0] === study.node ? study.aside.anchor : (study.node.parent ?? study.root));

  function sideways(step: number) {
    const siblings = study.node.parent?.children ?? [];
    const index = siblings.indexOf(study.node);
    if (index >= 0) study.go(siblings.at((index + step) % siblings.length) ?? study.node);
  }

  function leave() {
    const target = aside?.anchor ?? study.branch?.parent?.children[0];
    if (target) study.go(target);
  }

  const hasSiblings = (node.parent?.children.length ?? 0) > 1;
  useShortcuts({
    ArrowDown: hasSiblings ? () => sideways(1) : undefined,
    ArrowUp: hasSiblings ? () => sideways(-1) : undefined,
    Escape: leave,
  });
  return (
    <Stepper
      onFirst={back ? () => study.go(study.root) : undefined}
      onBack={back ? backward : undefined}
      onForward={next && forward}
      onLast={next && (() => study.go(lineFrom(study.node).at(-1) ?? next))}
      onFlip={() => study.flip()}
    >
      {children}
    </Stepper>
  );
}

/** The line that `study.showLine` has put on the board, if any. */
export function AsideBar({ study }: { study: Study }) {
  const { aside, node: current } = study;
  if (!aside) return null;
  const played = pathTo(current);
  return (
    <div class="aside-bar">
      <div class="grow">
        {aside.nodes.map((node, index) => (
          <button
            key={node.id}
            type="button"
            class={played.includes(node) ? "move" : "move dim"}
            aria-current={node === current || undefined}
            onClick={() => study.go(node)}
          >
            {(index === 0 || node.ply % 2 === 1) && `${moveNumber(node.ply - 1)} `}
            {node.san}
          </button>
        ))}
      </div>
      <Button size="small" title="Add this line to the game's variations" onClick={() => study.keepAside()}>
        Keep
      </Button>
      <Button kind="quiet" size="small" icon={X} label="Leave the line" onClick={() => study.go(aside.anchor)} />
    </div>
  );
}
