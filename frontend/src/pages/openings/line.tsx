// The moves on an opening page's board. They live in the address, so that any position can be linked to.
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Board, BoardLayout, MoveInput, Stepper } from "@/board";
import {
  type Colour,
  isLegalFen,
  moveNumber,
  otherColour,
  type Played,
  playLine,
  plyOf,
  type Shape,
  START,
} from "@/chess";
import { useQuery } from "@/ui";

export interface Line {
  start: string;
  fen: string;
  played: Played[];
  /** The moves that were stepped back over. */
  ahead: Played[];
  /** As routes take a position. */
  position: { fen: string; moves: string[] };
  /** Changes whenever the position does. */
  key: string;
  play(uci: string): void;
  goTo(ply: number): void;
  /** Take back the last move for good. */
  cut(): void;
}

export function useLine(): Line {
  const [query, setQuery] = useQuery();
  const start = query.fen && isLegalFen(query.fen) ? query.fen : START;
  const played = useMemo(() => playLine(start, query.moves?.split(",") ?? []), [start, query.moves]);
  const longest = useRef({ start, played });
  const { current } = longest;
  if (current.start !== start || played.some((move, ply) => move.uci !== current.played[ply]?.uci)) {
    longest.current = { start, played };
  }
  const moves = played.map((move) => move.uci);
  const show = (ucis: string[]) => setQuery({ moves: ucis.join(",") }, { replace: true });
  return {
    start,
    fen: played.at(-1)?.fen ?? start,
    played,
    ahead: longest.current.played.slice(played.length),
    position: { fen: start, moves },
    key: `${start} ${moves}`,
    play: (uci) => show([...moves, uci]),
    goTo: (ply) => show(longest.current.played.slice(0, ply).map((move) => move.uci)),
    cut() {
      longest.current = { start, played: played.slice(0, -1) };
      show(moves.slice(0, -1));
    },
  };
}

/** The line so far, each move a way back to its position. */
export function Crumbs({ line }: { line: Line }) {
  const first = plyOf(line.start);
  if (!line.played.length && !line.ahead.length) return null;
  return (
    <p class="openings-crumbs">
      {[...line.played, ...line.ahead].map((move, index) => (
        <button
          key={index}
          type="button"
          class={index >= line.played.length ? "dim" : undefined}
          aria-current={index === line.played.length - 1}
          onClick={() => line.goTo(index + 1)}
        >
          {(index === 0 || (first + index) % 2 === 0) && `${moveNumber(first + index)} `}
          {move.san}
        </button>
      ))}
    </p>
  );
}

interface Props {
  title: string;
  colour: Colour;
  line: Line;
  shapes?: Shape[];
  extra?: ComponentChildren;
  under?: ComponentChildren;
  children: ComponentChildren;
}

export function LineLayout({ title, colour, line, shapes, extra, under, children }: Props) {
  const [isFlipped, setFlipped] = useState(false);
  const ply = line.played.length;
  const onMove = (move: Played) => line.play(move.uci);
  const board = (
    <Board
      fen={line.fen}
      orientation={isFlipped ? otherColour(colour) : colour}
      lastMove={line.played.at(-1)?.uci}
      movable="both"
      onMove={onMove}
      shapes={shapes}
    />
  );
  const steps = (
    <div class="openings-steps">
      <MoveInput fen={line.fen} onMove={onMove} />
      <Stepper
        onFlip={() => setFlipped(!isFlipped)}
        onFirst={ply ? () => line.goTo(0) : undefined}
        onBack={ply ? () => line.goTo(ply - 1) : undefined}
        onForward={line.ahead.length ? () => line.goTo(ply + 1) : undefined}
        onLast={line.ahead.length ? () => line.goTo(ply + line.ahead.length) : undefined}
      />
    </div>
  );
  return (
    <BoardLayout title={title} board={board} below={steps} extra={extra} under={under}>
      {children}
    </BoardLayout>
  );
}
