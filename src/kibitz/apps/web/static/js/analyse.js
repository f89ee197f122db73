// The Analyse page. Its tree is kept in the browser from visit to visit.
import { post, query } from "./api.js";
import { button, form, h, remember, remembered } from "./dom.js";
import { Study } from "./study.js";
import { Tree } from "./tree.js";

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

function save(text) {
  const address = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  h("a", { href: address, download: "analysis.pgn" }).click();
  URL.revokeObjectURL(address);
}

/** Open a FEN or some PGN on this page. */
export async function load(text) {
  remember("analysis", await post("parse", { text }));
  if (location.hash === "#/analyse") dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = "#/analyse";
}

export async function analyse(place, _, signal) {
  const tree = new Tree(remembered("analysis") ?? (await post("parse", { text: START })));
  const fen = h("input", { readonly: true, "aria-label": "FEN", onfocus: () => fen.select() });
  const pgn = async () => (await post("export", tree.flat())).pgn;
  const open = (page) => () => (location.hash = query(`#/${page}`, { fen: fen.value, ...(tree.start.chess960 && { chess960: 1 }) }));
  const tools = form(
    ".card.stack",
    ({ text }) => load(text),
    h("h2", "Position"),
    fen,
    h("textarea", { name: "text", rows: 3, required: true, placeholder: "Paste a FEN or PGN", "aria-label": "FEN or PGN" }),
    h(".row.even", h("button.primary", "Load"), button("Set up", open("editor")), button("Reset", () => load(START))),
    h(
      ".row.even",
      button("Play on", open("play")),
      button("Review", async () => (location.hash = query("#/review", await post("games", { pgn: await pgn() })))),
      button("Export", async () => save(await pgn())),
    ),
  );
  const study = new Study(place, tree, signal, tools, (_, view) => {
    fen.value = view.fen;
    remember("analysis", tree.flat());
  });
  await study.go(tree.lineFrom(tree.root).at(-1));
}
