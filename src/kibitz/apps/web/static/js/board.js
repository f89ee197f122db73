// A board that offers the moves that the server has listed, by mouse, touch or keyboard.
import { Chessground } from "../vendor/chessground/chessground.min.js";
import { button, form, h, toast } from "./dom.js";

const PROMOTIONS = { q: "queen", n: "knight", r: "rook", b: "bishop" };

export const arrow = (uci, brush) => ({ orig: uci.slice(0, 2), dest: uci.slice(2, 4), brush });

export function ground(signal, settings) {
  const wrap = h("div");
  const element = h(".board", wrap);
  const api = Chessground(wrap, { animation: { duration: 160 }, ranksPosition: "left", ...settings });
  // Chessground keeps the board's place on the screen, which any change of layout may move.
  for (const type of ["mousedown", "touchstart"]) {
    element.addEventListener(type, () => api.state.dom.bounds.clear(), { capture: true, passive: true });
  }
  signal.addEventListener("abort", () => api.destroy());
  return { element, api };
}

export class Board {
  /** `onMove` is given one of the view's legal moves. */
  constructor(signal, onMove) {
    const movable = { free: false, events: { after: (from, to, { premove }) => this.dropped(from, to, premove) } };
    Object.assign(this, ground(signal, { movable, autoCastle: false }), { onMove });
    const input = h("input.grow", { name: "move", placeholder: "Type a move, such as Nf3", "aria-label": "Type a move", autocomplete: "off" });
    this.keyboard = form(".row.grow", ({ move }) => this.typed(move) && (input.value = ""), input);
  }

  /** `colour` is the side whose pieces may be picked up, if any. */
  show(view, colour) {
    Object.assign(this, { view, colour });
    this.chooser?.remove();
    const dests = new Map();
    for (const { uci, targets } of colour === view.turn ? view.legal : []) {
      dests.set(uci.slice(0, 2), [...(dests.get(uci.slice(0, 2)) ?? []), ...targets]);
    }
    const drawable = { shapes: this.api.state.drawable.shapes.filter(() => this.shown === view.fen) };
    this.api.set({ fen: view.fen, turnColor: view.turn, check: view.check, lastMove: view.last ?? undefined, movable: { color: colour, dests }, drawable });
    this.shown = view.fen;
  }

  arrows(shapes) {
    this.api.setAutoShapes(shapes);
  }

  dropped(from, to, isPremove) {
    const moves = this.view.legal.filter(({ uci, targets }) => uci.startsWith(from) && targets.includes(to));
    if (moves.length === 1 || isPremove) return this.onMove(moves.find(({ uci }) => uci[4] === "q") ?? moves[0]);
    const choices = Object.entries(PROMOTIONS).map(([letter, role]) =>
      button(h(`piece.${this.view.turn}.${role}`), () => this.onMove(moves.find(({ uci }) => uci[4] === letter)), { "aria-label": role }),
    );
    const cancel = () => this.show(this.view, this.colour);
    const onclick = (event) => (event.target.closest("button") ? this.chooser.remove() : cancel());
    this.chooser = h(".promotion.cg-wrap", { onclick, onkeydown: (event) => event.key === "Escape" && cancel() }, choices);
    this.element.append(this.chooser);
    choices[0].focus();
  }

  typed(text) {
    const bare = (move) => move.replace(/[\s+#=x!?-]/g, "").replace(/[0o]/g, "O");
    const legal = this.colour === this.view.turn ? this.view.legal : [];
    const exact = legal.filter(({ san, uci }) => bare(san) === bare(text) || uci === bare(text));
    const found = exact.length ? exact : legal.filter(({ san }) => bare(san).toLowerCase() === bare(text).toLowerCase());
    if (found.length === 1) this.onMove(found[0]);
    else toast(`“${text}” is not a move that you can play here.`);
    return found.length === 1;
  }
}
