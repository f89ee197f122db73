// The Play page. The server keeps the game and its clocks; this shows them.
import { get, pause, post } from "./api.js";
import { arrow, Board } from "./board.js";
import { button, capital, dialog, h, put, shortcuts, toast } from "./dom.js";
import { termsForm } from "./terms.js";
import { showMoves, stepping, Tree } from "./tree.js";

const REPLY_DELAY = 350; // an answer at once is hard to follow

function clockText(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}${seconds < 10 ? `.${Math.floor((seconds % 1) * 10)}` : ""}`;
}

export async function play(place, given, signal) {
  let game, heard, tree, node;
  let requests = 0; // only the answer to the latest counts
  const board = new Board(signal, ({ uci }) => act("/move", { uci }));
  const [side, moves, status, actions] = [h(".side.card.stack"), h(".moves"), h("p", { role: "status" }), h(".stack")];
  const seats = Object.fromEntries(["white", "black"].map((colour) => [colour, h(`.seat.${colour}`, h("span"), h(".clock"))]));
  const steps = stepping(() => node, browse, { flip: () => (board.api.toggleOrientation(), arrange()) });
  const ownColour = () => (game.over ? undefined : game.terms.opponent ? game.terms.colour : game.turn);

  async function act(path, body, delay = 0) {
    const mine = ++requests;
    try {
      const [state] = await Promise.all([path ? post(`play${path}`, body) : get("play"), pause(delay)]);
      if (mine === requests && !signal.aborted) show(state);
    } catch (error) {
      if (path && path !== "/reply") act();
      throw error;
    }
  }

  async function browse(other) {
    node = other;
    showMoves(moves, tree, node, browse);
    const view = node.children.length ? await post("position", tree.path(node)) : game;
    if (node === other) board.show(view, view === game ? ownColour() : undefined);
  }

  function arrange() {
    const [near, far] = board.api.state.orientation === "white" ? [seats.white, seats.black] : [seats.black, seats.white];
    put(side, far, moves, steps.element, status, actions, near);
  }

  function tickClocks() {
    for (const [colour, seat] of Object.entries(seats)) {
      const isRunning = game.ticking && game.turn === colour;
      const left = Math.max(game.clocks[colour] - (isRunning ? (performance.now() - heard) / 1000 : 0), 0);
      const clock = put(seat.lastChild, clockText(left));
      Object.assign(clock, { hidden: game.clocks[colour] === null, className: `clock${isRunning ? " running" : ""}${left < 20 ? " low" : ""}` });
      if (isRunning && left === 0) {
        game.ticking = false;
        act();
      }
    }
  }

  function confirmResigning() {
    const box = dialog(h(".card.stack", h("h1", "Resign this game?"), h(".row.even", button("Play on", () => box.close()), button("Yes, resign", () => (box.close(), act("/resign"))))));
  }

  async function hint() {
    const { fen, uci } = await post("play/hint");
    if (fen === game.fen) board.arrows([arrow(uci, "green")]);
  }

  function showActions() {
    const again = button("New game", () => askTerms({}));
    if (game.over) return put(actions, h(".row.even", game.saved && h("a.button.primary", { href: `#/review?id=${game.saved}` }, "Review this game"), again));
    const drawing = game.claim ? "Claim draw" : game.offer ? "Accept draw" : "Offer draw";
    const help = [button("Take back", () => act("/takeback"), { disabled: !game.sans.length }), button("Hint", hint, { disabled: game.waiting })];
    put(actions, h(".row.even", help, button(drawing, () => act("/draw"), { "aria-pressed": String(drawing !== "Offer draw") })), h(".row.even", button("Resign", confirmResigning), again));
  }

  function show(state) {
    [game, heard] = [state, performance.now()];
    const nodes = game.sans.map((san, parent) => ({ parent, san, uci: game.path.moves[parent] }));
    tree = new Tree({ ...game.path, ply: game.ply, nodes: [{}, ...nodes] });
    if (!moves.isConnected) arrange();
    for (const colour in seats) put(seats[colour].firstChild, game.names[colour]);
    const turn = game.waiting ? `${game.names[game.turn]} is thinking…` : `${capital(game.turn)} to move`;
    put(status, game.over ? h("strong", `${game.over.reason}: ${game.over.result}`) : [turn, game.offer && `. ${capital(game.offer)} offers a draw`], h("br"), h("span.dim", game.opening ?? "\u00a0"));
    if (game.declined) toast("The draw is declined.");
    board.arrows([]);
    browse(tree.lineFrom(tree.root).at(-1));
    showActions();
    tickClocks();
    if (game.waiting) act("/reply", {}, game.ticking ? 0 : REPLY_DELAY);
    else if (game.over) board.api.cancelPremove();
    else board.api.playPremove();
  }

  function seat(state) {
    board.api.set({ orientation: state.terms.colour });
    board.api.cancelPremove();
    history.replaceState(null, "", "#/play");
    show(state);
  }

  async function askTerms(choices) {
    requests++;
    const start = async (terms) => seat(await post("play", terms));
    put(side, await termsForm(choices, start, game && (async () => seat(await get("play")))));
    board.show(await post("position", { fen: choices.fen ?? "start" }));
  }

  game = await get("play");
  if (signal.aborted) return;
  put(place, h(".arena", h(".centre.stack", board.element, h(".wide-only", board.keyboard)), side));
  const timer = setInterval(() => moves.isConnected && tickClocks(), 100);
  signal.addEventListener("abort", () => clearInterval(timer));
  shortcuts(signal, Object.fromEntries(Object.entries(steps.keys).map(([key, action]) => [key, () => moves.isConnected && action()])));
  if (!game || Object.keys(given).length) await askTerms(given);
  else seat(game);
}
