// Choosing whose games a page is about.
import { get } from "./api.js";
import { counted, h, put, remember, remembered, select } from "./dom.js";

/** A list of the library's players, or null, with a word in `place`, if there is none. */
export async function playerPicker(place, onChange) {
  const players = await get("players");
  if (!players.length) {
    put(place, h(".page.card", h("p", "This page needs some games. ", h("a", { href: "#/games" }, "Import yours"), " or ", h("a", { href: "#/play" }, "play one"), ".")));
    return null;
  }
  const onchange = (event) => {
    remember("player", event.target.value);
    onChange();
  };
  return select({ "aria-label": "Player", onchange }, players.map(({ name, games }) => [name, `${name} (${counted(games, "game")})`]), remembered("player"));
}
