// The Report page.
import { follow, get, post } from "./api.js";
import { bars } from "./charts.js";
import { button, capital, counted, figure, h, put, toast } from "./dom.js";
import { playerPicker } from "./whose.js";

const KINDS = { "worse than peers": "worse", "better than peers": "better", "as expected": "usual", "too few to tell": "unsure" };

const section = (title, legend, rows) => rows.length > 0 && h(".card.stack", h("h2", title), bars(rows), h("small.dim", legend));

function groups(title, found) {
  const rows = found.map(({ name, games, moves, mistakes, expected, verdict }) => ({
    label: capital(name),
    note: `${mistakes} in ${counted(moves, "move")} of ${counted(games, "game")}; ${expected} expected: ${verdict}`,
    value: mistakes / moves,
    mark: expected / moves,
    kind: KINDS[verdict],
  }));
  return section(title, "Bars are mistakes a move. The marks are what players of this rating make in the same positions.", rows);
}

function motifs(found) {
  const rows = found.map(({ name, mistakes, points, avoided }) => ({
    label: capital(name),
    note: `${points.toFixed(1)} points in ${counted(mistakes, "mistake")}; peers avoid ${Math.round(100 * avoided)}%`,
    value: points,
    kind: "usual",
  }));
  return section("By motif", "A point is a whole game's worth of win chance.", rows);
}

export async function report(place, _, signal) {
  const [body, progress] = [h(".stack"), h(".stack", { role: "status" })];
  const picker = await playerPicker(place, show);
  if (!picker) return;

  async function reviewMore() {
    try {
      await follow(await post("report/review", { name: picker.value }), progress, "Reviewing");
    } finally {
      await show();
    }
  }

  async function playProfile() {
    const { result } = await follow(await post("profiles", { name: picker.value }), progress, "Learning this player's habits");
    toast(result.gain ? `The profile matches ${(100 * result.gain).toFixed(1)} points more of the latest games' moves.` : "These games show no clear habits yet, so the profile plays much like its rating.");
    if (signal.aborted) return;
    await post("play", { opponent: result.opponent, colour: "random", name: picker.value });
    location.hash = "#/play";
  }

  async function show() {
    const found = await get("report", { name: picker.value });
    Object.assign(more, { disabled: !found.unreviewed, textContent: found.unreviewed ? `Review ${Math.min(found.unreviewed, 20)} more` : "All reviewed" });
    if (!found.games) return put(body, h(".card", h("p.dim", "None of these games is reviewed yet. A review takes a few seconds a game.")));
    const { mistakes, expected, points, verdict } = found.overall;
    const figures = [figure(found.games, "games reviewed"), figure(`${Math.round(found.accuracy)}%`, "accuracy"), figure(mistakes, "mistakes and blunders"), figure(Math.round(expected), `expected: ${verdict}`), figure(points.toFixed(1), "points lost")];
    put(body, h(".card.figures", figures), h(".columns", motifs(found.motifs), groups("By opening", found.openings), groups("By phase", found.phases), groups("By time left", found.clocks)));
  }

  const more = button("Review", reviewMore, { class: "primary" });
  put(place, h(".page.stack", h(".row", h("h1.grow", "Where\u00a0points\u00a0go"), picker, more, button("Play against this player", playProfile)), progress, body));
  await show();
}
