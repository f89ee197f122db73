// The engine's lines and the evaluation bar, kept up to date over a WebSocket.
import { get, query } from "./api.js";
import { arrow } from "./board.js";
import { button, counted, h, put, remember, remembered, select, tick, toast } from "./dom.js";

export function scoreText({ cp, mate }) {
  if (mate !== null) return mate ? `#${mate}` : "";
  return `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(1)}`;
}

/** What a tree search knows of a line's first move. The value is the mover's, from -1 to 1. */
function treeText({ visits, prior, value }) {
  if (visits === null) return null;
  return h("small.dim", `${counted(visits, "visit")} · prior ${(100 * prior).toFixed(1)}% · value ${value.toFixed(2)}`);
}

export class Engine {
  /** `onArrows` is told what to draw, and `play` of a line that is clicked. */
  constructor(signal, onArrows, play) {
    Object.assign(this, { onArrows, play, isOn: remembered("engine", true) });
    [this.level, this.score, this.depth, this.lines] = [h("div"), h("span.score.grow"), h("small.dim"), h(".lines")];
    this.gauge = h(".gauge", this.level);
    const toggle = tick("On", { checked: this.isOn, onchange: (event) => this.turn(event.target.checked) });
    this.analyst = select({ "aria-label": "Analyst", onchange: () => this.reconnect() }, [["engine", "Engine"]]);
    get("analysts").then((all) => put(this.analyst, all.map(({ key, name }) => h("option", { value: key }, name))));
    this.element = h("div", h(".row", this.score, this.analyst, toggle), this.depth, this.lines);
    signal.addEventListener("abort", () => this.turn(false, false));
  }

  turn(isOn, isWish = true) {
    this.isOn = isOn;
    if (isWish) remember("engine", isOn);
    if (!isOn) this.socket?.close();
    if (!isOn) this.socket = null;
    if (isWish) this.search(this.path, this.view);
  }

  reconnect() {
    this.turn(false, false);
    this.turn(true);
  }

  setLevel(chance) {
    this.level.style.height = `${chance}%`;
  }

  search(path, view) {
    Object.assign(this, { path, view });
    for (const part of [this.score, this.lines]) put(part);
    put(this.depth, view.legal.length ? this.isOn && "thinking…" : view.ending);
    if (!view.legal.length) this.setLevel(view.check ? 100 * (view.turn === "black") : 50);
    this.onArrows([]);
    if (!this.isOn) return;
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(path));
    else if (this.socket?.readyState !== WebSocket.CONNECTING) this.connect();
  }

  connect() {
    const socket = (this.socket = new WebSocket(`ws://${location.host}/api/${query("analysis", { analyst: this.analyst.value })}`));
    socket.onopen = () => socket.send(JSON.stringify(this.path));
    socket.onmessage = ({ data }) => socket === this.socket && this.heard(JSON.parse(data));
  }

  heard({ error, fen, lines, nodes, done }) {
    if (error) return toast(error);
    if (fen !== this.view.fen || !lines.length || !this.isOn) return;
    put(this.score, scoreText(lines[0]));
    put(this.depth, `depth ${lines[0].depth} · ${nodes < 1e6 ? nodes.toLocaleString() : `${(nodes / 1e6).toFixed(1)}M`} nodes${done ? "" : "…"}`);
    const move = (line) => this.view.legal.find(({ uci }) => uci === line.uci);
    put(this.lines, lines.map((line) => button([h("strong", scoreText(line)), line.san, treeText(line)], () => this.play(move(line)), { class: "plain" })));
    this.setLevel(lines[0].chance);
    this.onArrows([arrow(lines[0].uci, "paleBlue")]);
  }
}
