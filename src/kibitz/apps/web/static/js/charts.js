// Charts, as SVG and as bars.
import { h, svg } from "./dom.js";

const points = (pairs) => pairs.map((pair) => pair.map((value) => value.toFixed(1)).join(",")).join(" ");

/** Each move's share by rating. */
export function peopleChart({ ratings, moves }, play) {
  const top = Math.min(1, Math.ceil(Math.max(...moves.flatMap((move) => move.shares)) * 5) / 5);
  const x = (index) => 34 + (250 * index) / (ratings.length - 1);
  const y = (share) => 150 - (140 * share) / top;
  const grid = [0, top / 2, top].map((share) => [
    svg("line", { class: "grid", x1: x(0), x2: x(ratings.length - 1), y1: y(share), y2: y(share) }),
    svg("text", { x: 29, y: y(share) + 4, "text-anchor": "end" }, `${Math.round(100 * share)}%`),
  ]);
  const axis = ratings.map((rating, index) => index % 2 === 0 && svg("text", { x: x(index), y: 167, "text-anchor": "middle" }, String(rating)));
  let floor = 168; // labels are stacked upwards, so that none covers another
  const series = moves.toSorted((one, other) => one.shares.at(-1) - other.shares.at(-1)).map((move) => {
    floor = Math.min(y(move.shares.at(-1)) + 4, floor - 14);
    const title = svg("title", {}, `${move.san}: ${ratings.map((rating, index) => `${rating} ${Math.round(100 * move.shares[index])}%`).join(", ")}`);
    const line = svg("polyline", { class: "series", points: points(move.shares.map((share, index) => [x(index), y(share)])) });
    return svg("g", { class: `series-${moves.indexOf(move)}` }, title, line, svg("text", { class: "label", x: 290, y: floor, onclick: () => play(move) }, move.san));
  });
  return svg("svg", { class: "chart", viewBox: "0 0 340 172", role: "img", "aria-label": "Moves by rating" }, grid, axis, series);
}

/** White's win chance through a game. `at` is the number of moves played, or -1. */
export function gameChart(moves, at, go) {
  const x = (played) => (340 * played) / Math.max(moves.length, 1);
  const curve = [[0, 50], ...moves.map((move, index) => [x(index + 1), 100 - move.chance])];
  const onclick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    go(Math.round(((event.clientX - box.left) / box.width) * moves.length));
  };
  return svg(
    "svg",
    { class: "chart game", viewBox: "0 0 340 100", role: "img", "aria-label": "White's win chance", onclick },
    svg("polygon", { class: "white", points: points([...curve, [340, 100], [0, 100]]) }),
    svg("line", { class: "level", x1: 0, x2: 340, y1: 50, y2: 50 }),
    at >= 0 && svg("line", { class: "cursor", x1: x(at), x2: x(at), y1: 0, y2: 100 }),
    moves.map((move, index) => move.judgement && svg("circle", { class: move.judgement, cx: x(index + 1), cy: 100 - move.chance, r: 3.2 })),
  );
}

/** Each row has a label, a note, a value, a kind, and perhaps a mark to compare it with. */
export function bars(rows) {
  const top = Math.max(...rows.flatMap((row) => [row.value, row.mark ?? 0]), 1e-9) * 1.05;
  const share = (value) => `${(100 * value) / top}%`;
  const bar = ({ label, note, value, kind, mark }) =>
    h(
      "div",
      h(".bar-label", h("span", label), h("small", note)),
      h(".track", h(`.fill.${kind}`, { style: { width: share(value) } }), mark != null && h(".mark", { style: { left: share(mark) } })),
    );
  return h(".bars", rows.map(bar));
}
