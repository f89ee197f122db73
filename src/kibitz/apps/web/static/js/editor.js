// Setting up a position. The server says whether it is legal, and drops castling rights that cannot hold.
import { load } from "./analyse.js";
import { post, query } from "./api.js";
import { ground } from "./board.js";
import { button, field, h, put, select, tick } from "./dom.js";

const ROLES = ["king", "queen", "rook", "bishop", "knight", "pawn"];
const RIGHTS = { K: "White O-O", Q: "White O-O-O", k: "Black O-O", q: "Black O-O-O" };

export function editor(place, { fen = "start" }, signal) {
  let tool = null; // a piece, "erase", or null to drag
  const { element, api } = ground(signal, { fen, autoCastle: false, highlight: { lastMove: false }, draggable: { deleteOnDropOff: true }, selectable: { enabled: false } });
  element.addEventListener("pointerdown", (event) => {
    api.state.dom.bounds.clear();
    const square = api.getKeyAtDomPos([event.clientX, event.clientY]);
    if (tool && square) api.setPieces(new Map([[square, tool === "erase" ? undefined : { ...tool }]]));
  });
  const choice = (label, name, chosen) => {
    const choose = (event) => {
      tool = chosen;
      api.set({ draggable: { enabled: !tool } });
      for (const other of palette.children) other.ariaPressed = other === event.currentTarget;
    };
    return button(label, choose, { "aria-label": name, title: name, "aria-pressed": String(chosen === null) });
  };
  const pieces = (color) => ROLES.map((role) => choice(h(`piece.${color}.${role}`), `${color} ${role}`, { color, role }));
  const palette = h(".palette.cg-wrap", choice("✥", "Move pieces", null), pieces("white"), choice("✕", "Erase", "erase"), pieces("black"));
  const [, side = "w", castling = "KQkq"] = fen.split(" ");
  const turn = select({}, [["w", "White"], ["b", "Black"]], side);
  const rights = h(".row", Object.entries(RIGHTS).map(([value, label]) => tick(label, { value, checked: castling.includes(value) })));
  const text = () => `${api.getFen()} ${turn.value} ${[...rights.querySelectorAll(":checked")].map((box) => box.value).join("") || "-"} - 0 1`;
  const play = async () => (location.hash = query("#/play", { fen: (await post("position", { fen: text() })).fen }));
  const panel = h(
    ".side.card.stack",
    h("h1", "Set up a position"),
    palette,
    field("To move", turn),
    rights,
    h(".row.even", button("Start", () => api.set({ fen: "start" })), button("Clear", () => api.set({ fen: "8/8/8/8/8/8/8/8" })), button("Flip", api.toggleOrientation)),
    h(".row.even", button("Analyse", () => load(text()), { class: "primary" }), button("Play from here", play)),
  );
  put(place, h(".arena", h(".centre", element), panel));
}
