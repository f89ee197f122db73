// The Review page.
import { follow, get, post } from "./api.js";
import { arrow } from "./board.js";
import { gameChart } from "./charts.js";
import { button, capital, h, put, remembered } from "./dom.js";
import { scoreText } from "./engine.js";
import { Study } from "./study.js";
import { glyph, numbered, Tree } from "./tree.js";

const PLURALS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };

function summary(review, tags) {
  const side = (colour) => {
    const count = (kind) => review.moves.filter((move) => move.colour === colour && move.judgement === kind).length;
    const accuracy = review.accuracy[colour];
    return h(
      "div",
      h("p", tags[capital(colour)]),
      h("strong", accuracy === null ? "–" : `${Math.round(accuracy)}%`),
      Object.entries(PLURALS).map(([kind, plural]) => h(`p.${count(kind) ? kind : "dim"}`, `${count(kind)} ${count(kind) === 1 ? kind : plural}`)),
    );
  };
  return h(".figures", side("white"), side("black"));
}

export async function review(place, { id }, signal) {
  const address = `games/${Number(id)}`;
  let game = await get(address);
  const tree = new Tree(game.tree);
  const line = tree.lineFrom(tree.root);
  const [overview, chart, advice] = [h(".stack"), h("div"), h(".advice.stack", { "aria-live": "polite" })];

  async function showLine(node, sans) {
    const added = [];
    for (const san of sans) {
      const { legal } = await post("position", tree.path(node));
      added.push((node = tree.add(node, legal.find((move) => move.san === san))));
    }
    await study.go(added[0]);
  }

  function onStep(node) {
    if (!game.review) return [];
    const played = line.indexOf(node);
    const move = game.review.moves[played - 1];
    put(chart, gameChart(game.review.moves, played, (index) => study.go(line[index])));
    if (move) study.engine.setLevel(move.chance);
    if (!move?.judgement) {
      const text = move && `${numbered(node)} ${node.san} ${move.uci === move.best_uci ? "is the engine's choice." : `is fine; the engine prefers ${move.best}.`}`;
      put(advice, h("p.dim", text ?? `Step through the game${game.review.key_moments.length ? ", or pick a key moment" : ""}.`));
      return [];
    }
    const verdict = h(`strong.${move.judgement}`, `${numbered(node)} ${node.san}${glyph(node)} ${capital(move.judgement)}${move.motif ? `: ${move.motif}` : ""}. `);
    const lines = [button(`Show ${move.best}`, () => showLine(node.parent, move.best_line)), move.refutation.length > 0 && button("Show the refutation", () => showLine(node, move.refutation))];
    put(advice, h("p", verdict, game.advice[played - 1]), h(".row.even", lines));
    return [arrow(move.best_uci, "green")];
  }

  const study = new Study(place, tree, signal, h(".card.stack", overview, chart, advice), onStep);
  if ([remembered("player"), remembered("terms", {}).name || "You"].includes(game.tree.tags.Black)) study.flip();
  await study.go(tree.root);
  if (!game.review) {
    await follow(await post(`${address}/review`), overview, "Reviewing");
    game = await get(address);
  }
  if (signal.aborted) return;
  game.review.moves.forEach((move, index) => Object.assign(line[index + 1], { judgement: move.judgement, score: scoreText(move) }));
  const moments = game.review.key_moments.map((index) => line[index + 1]);
  const chips = moments.map((node) => button(numbered(node) + node.san + glyph(node), () => study.go(node), { class: `moment ${node.judgement}` }));
  put(overview, summary(game.review, game.tree.tags), h(".row", chips, h("a.button", { href: `/api/${address}/annotated.pgn` }, "Annotated PGN")));
  await study.go(study.node);
}
