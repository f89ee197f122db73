// The Games page: the library, and importing into it.
import { follow, get, post, query, request } from "./api.js";
import { button, counted, dialog, form, h, put, select } from "./dom.js";

export async function games(place) {
  let offset = 0;
  const [list, progress, exporter] = [h(".card.stack"), h(".stack", { role: "status" }), h("a.button", "Export")];
  const search = h("input.grow", { type: "search", placeholder: "Search by player, opening, event or date", "aria-label": "Search", oninput: () => show(0) });

  function confirmDeleting(game) {
    const remove = async () => {
      box.close();
      await request("DELETE", `games/${game.id}`);
      await show(offset);
    };
    const text = `${game.white} – ${game.black} will go, with its review and drills.`;
    const box = dialog(h(".card.stack", h("h1", "Delete this game?"), h("p", text), h(".row.even", button("Keep it", () => box.close()), button("Yes, delete", remove))));
  }

  function row(game) {
    const player = (side) => [game[side], game[`${side}_rating`] && h("small.dim", ` ${game[`${side}_rating`]}`)];
    const accuracy = [game.white_accuracy, game.black_accuracy].map((value) => (value === null ? "–" : Math.round(value))).join(" / ");
    return h(
      "tr",
      h("td.tight.dim.wide-only", game.moment.slice(0, 10)),
      h("td", h("a", { href: `#/review?id=${game.id}` }, player("white"), " – ", player("black"))),
      h("td.tight", game.result.replaceAll("1/2", "½")),
      h("td.wide-only", game.opening),
      h("td.tight", game.reviewed ? accuracy : h("a", { href: `#/review?id=${game.id}` }, "Review")),
      h("td.tight", button("✕", () => confirmDeleting(game), { class: "plain", "aria-label": "Delete", title: "Delete" })),
    );
  }

  async function show(from) {
    const words = search.value;
    const found = await get("games", { search: words, offset: (offset = from) });
    if (words !== search.value) return;
    exporter.href = query("/api/games.pgn", { search: words });
    if (!found.total) return put(list, h("p.dim", words ? "No game matches." : "There are no games yet. Play one, or import yours above."));
    const head = h("tr", h("th.wide-only", "Date"), h("th", "Players"), h("th", "Result"), h("th.wide-only", "Opening"), h("th", "Accuracy"), h("th"));
    const pages = [button("Newer", () => show(offset - found.page), { disabled: !offset }), button("Older", () => show(offset + found.page), { disabled: offset + found.page >= found.total })];
    put(list, h("table", h("thead", head), h("tbody", found.games.map(row))), h(".row", h("span.dim.grow", counted(found.total, "game")), found.total > found.page && pages));
  }

  async function take(job) {
    try {
      const { result, warnings } = await follow(job, progress, "Importing");
      put(progress, h("p.good", `Added ${counted(result.added, "game")}; ${result.known} were there already.`), warnings.map((text) => h("p.mistake", text)));
    } finally {
      await show(0);
    }
  }

  async function upload(files) {
    for (const file of files) await take(await request("POST", query("import", { name: file.name }), file));
    picker.value = "";
  }

  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => upload([...picker.files]) });
  const contact = h("input.grow", { name: "contact", type: "email", hidden: true, placeholder: "Your email, which Chess.com asks for", "aria-label": "Your email" });
  const site = select({ name: "site", "aria-label": "Site", onchange: () => (contact.hidden = site.value === "lichess") }, [["lichess", "Lichess"], ["chess.com", "Chess.com"]]);
  const user = h("input.grow", { name: "user", required: true, placeholder: "User name", "aria-label": "User name" });
  const importer = form(".row", async (account) => take(await post("fetch", account)), button("Import PGN files", () => picker.click(), { class: "primary" }), h("span.dim", "or from"), site, user, contact, h("button", "Fetch"));
  const dropping = { ondragover: (event) => event.preventDefault(), ondrop: (event) => (event.preventDefault(), upload([...event.dataTransfer.files])) };
  put(place, h(".page.stack", dropping, h(".card.stack", importer, picker, progress), h(".row", search, exporter), list));
  await show(0);
}
