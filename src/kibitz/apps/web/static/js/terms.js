// The form that starts a game.
import { get } from "./api.js";
import { button, field, form, h, put, remember, remembered, select, tick } from "./dom.js";

const CLOCKS = ["1+0", "3+0", "3+2", "5+0", "5+3", "10+0", "10+5", "15+10", "30+0", "90+30"];
const TWO_PEOPLE = { key: "", name: "Two people", summary: "at one board" };

/** `given` overrides what was chosen last time. `cancel` is offered if there is one. */
export async function termsForm(given, start, cancel) {
  const opponents = [...(await get("play/opponents")), TWO_PEOPLE];
  const last = { opponent: "human", rating: 1500, colour: "white", clock: "", human_time: "on", ...remembered("terms"), fen: "", chess960: "", ...given };
  const opponent = select({ name: "opponent", onchange: update }, opponents.map(({ key, name }) => [key, name]), last.opponent);
  const slider = h("input", { type: "range", name: "rating", min: 600, max: 2600, step: 50, value: last.rating, oninput: update });
  const clock = select({ name: "clock", onchange: update }, [["", "No clock"], ...CLOCKS.map((each) => [each, each])], last.clock);
  const [summary, rating] = [h("p.dim"), field("", slider)];
  const other = field("The other player", h("input", { name: "other_name", value: last.other_name, maxlength: 60 }));
  const pace = tick("Thinks as long as a person would", { name: "human_time", checked: Boolean(last.human_time) });

  function update() {
    put(summary, opponents.find(({ key }) => key === opponent.value).summary);
    put(rating.firstChild, `Rating ${slider.value} on Lichess`);
    rating.hidden = opponent.value !== "human";
    other.hidden = opponent.value !== "";
    pace.hidden = !clock.value || !/^(human|profile)/.test(opponent.value);
  }

  function submit(chosen) {
    remember("terms", { human_time: "", ...chosen });
    const [minutes, increment] = (chosen.clock || "0+0").split("+").map(Number);
    start({ ...chosen, opponent: chosen.opponent || null, base: 60 * minutes, increment, human_time: Boolean(chosen.human_time) });
  }

  update();
  return form(
    ".stack",
    submit,
    h("h1", "New game"),
    field("Opponent", opponent),
    summary,
    rating,
    h(".row", field("Your side", select({ name: "colour" }, [["white", "White"], ["black", "Black"], ["random", "Either"]], last.colour)), field("Clock", clock)),
    pace,
    h(".row", field("Your name", h("input", { name: "name", value: last.name, maxlength: 60, placeholder: "You" })), other),
    field("Start from a FEN", h("input", { name: "fen", value: last.fen, placeholder: "The usual start" })),
    tick("Chess960", { name: "chess960", checked: Boolean(last.chess960) }),
    h(".row.even", h("button.primary", "Start"), cancel && button("Back to the game", cancel)),
  );
}
