// A game to step through, with the engine and the human model beside it: what Analyse and Review share.
import { post } from "./api.js";
import { Board } from "./board.js";
import { peopleChart } from "./charts.js";
import { button, h, put, shortcuts } from "./dom.js";
import { Engine } from "./engine.js";
import { showMoves, stepping } from "./tree.js";

export class Study {
  /** `onStep` is told of each node that is shown, and may return arrows for it. */
  constructor(place, tree, signal, extras, onStep) {
    Object.assign(this, { tree, signal, onStep, node: tree.root, arrows: [] });
    const play = (move) => this.go(tree.add(this.node, move));
    this.board = new Board(signal, play);
    this.engine = new Engine(signal, (arrows) => this.board.arrows([...arrows, ...this.arrows]), play);
    [this.moves, this.opening, this.people] = [h(".moves"), h("p.dim"), h("div")];
    const steps = stepping(() => this.node, (node) => this.go(node), { flip: () => this.flip() });
    const edit = (change, next) => () => {
      if (!this.node.parent) return;
      change.call(tree, this.node);
      this.go(next());
    };
    const edits = [button("Make main line", edit(tree.promote, () => this.node)), button("Delete from here", edit(tree.remove, () => this.node.parent))];
    shortcuts(signal, steps.keys);
    put(
      place,
      h(
        ".arena.three",
        h(".centre.stack", h(".with-gauge", this.engine.gauge, this.board.element), h(".wide-only", this.board.keyboard)),
        h(".side.card.stack", this.engine.element, this.moves, this.opening, steps.element, h(".row.even", edits)),
        h(".extra.stack", extras, h(".card.stack", h("h2", "What people play here, by rating"), this.people)),
      ),
    );
  }

  flip() {
    this.board.api.toggleOrientation();
    this.engine.gauge.classList.toggle("flipped");
  }

  async go(node) {
    this.node = node;
    showMoves(this.moves, this.tree, node, (other) => this.go(other));
    const [path, isStale] = [this.tree.path(node), () => this.node !== node || this.signal.aborted];
    const view = await post("position", path);
    if (isStale()) return;
    this.board.show(view, view.turn);
    put(this.opening, view.opening ?? "\u00a0");
    this.arrows = this.onStep(node, view) ?? [];
    this.engine.search(path, view);
    const people = await post("people", path);
    if (!isStale()) put(this.people, people.moves.length ? peopleChart(people, this.board.onMove) : h("p.dim", view.ending));
  }
}
