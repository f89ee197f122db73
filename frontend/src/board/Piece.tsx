import type { Role } from "chessops/types";
import { h } from "preact";
import type { Colour } from "@/chess";

/** A piece that fills its parent. Chessground's styles draw one only inside a .cg-wrap. */
export function Piece({ colour, role }: { colour: Colour; role: Role }) {
  return <span class="cg-wrap lone-piece">{h("piece", { class: `${colour} ${role}` })}</span>;
}
