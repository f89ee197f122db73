import { useLayoutEffect, useRef } from "preact/hooks";
import type { Colour } from "@/chess";
import { Piece } from "./Piece";

const ROLES = [
  ["q", "queen"],
  ["n", "knight"],
  ["r", "rook"],
  ["b", "bishop"],
] as const;

/** `onChoose` is given the piece's letter, or nothing if the user thinks again. */
export function Promotion({ colour, onChoose }: { colour: Colour; onChoose: (letter?: string) => void }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.querySelector("button")?.focus({ preventScroll: true }), []);
  return (
    <div
      ref={box}
      class="promotion"
      role="dialog"
      aria-label="Promote to"
      onPointerDown={(event) => event.target === box.current && onChoose()}
      onKeyDown={(event) => event.key === "Escape" && onChoose()}
    >
      {ROLES.map(([letter, role]) => (
        <button key={letter} type="button" aria-label={role} onClick={() => onChoose(letter)}>
          <Piece colour={colour} role={role} />
        </button>
      ))}
    </div>
  );
}
