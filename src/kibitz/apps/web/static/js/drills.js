// The Drills page.
import { get, post, query } from "./api.js";
import { arrow, Board } from "./board.js";
import { button, capital, figure, h, put } from "./dom.js";
import { playerPicker } from "./whose.js";

export async function drills(place, _, signal) {
  let drill;
  const picker = await playerPicker(place, next);
  if (!picker) return;
  const board = new Board(signal, ({ uci }) => answer(uci));
  const [task, counts, exporter] = [h(".stack", { "aria-live": "polite" }), h(".figures"), h("a.button", "Export these drills")];

  async function answer(uci) {
    put(task, h("p.dim", "Checking…"));
    board.api.stop();
    const result = await post(`drills/${drill.id}`, { uci });
    board.show(result.view);
    board.arrows(result.solved ? [] : [arrow(result.best, "green")]);
    const onward = button("Next", next, { class: "primary" });
    put(
      task,
      result.solved ? h("h1.good", "Right") : h("h1.blunder", uci ? "Not good enough" : "The solution"),
      result.reason ? h("p", result.reason) : null,
      h("p", result.solution),
      h("p.dim", `It comes back on ${new Date(result.due).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}.`),
      h(".row.even", onward, h("a.button", { href: `#/review?id=${drill.game}` }, "See the game")),
    );
    onward.focus();
  }

  async function next() {
    const found = await get("drills", { name: picker.value });
    const { due, solved, attempts, total } = found.counts;
    drill = found.drill;
    exporter.href = query("/api/drills.pgn", { name: picker.value });
    exporter.hidden = !total;
    put(counts, figure(due, "due"), figure(found.counts.new, "new"), figure(`${solved}/${attempts}`, "solved"));
    board.show(drill ?? (await post("position")), drill?.turn);
    board.arrows(drill ? [arrow(drill.played.uci, "paleRed")] : []);
    if (!drill) return put(task, h("h1", total ? "All done for now" : "No drills yet"), h("p", "Mistakes become drills once their games are reviewed: ", h("a", { href: "#/report" }, "review more"), "."));
    board.api.set({ orientation: drill.turn });
    put(task, h("h1", `${capital(drill.turn)} to move`), h("p", `Find a better move than ${drill.played.san}.`), h("p.dim", drill.players), button("Show the solution", () => answer(null)));
  }

  put(place, h(".arena", h(".centre.stack", board.element, h(".wide-only", board.keyboard)), h(".side.card", task), h(".extra.card.stack", picker, counts, exporter)));
  await next();
}
