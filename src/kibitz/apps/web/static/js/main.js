// Shows the page that the address names.
import { analyse } from "./analyse.js";
import { get, pause, Refusal } from "./api.js";
import { h, put, remember, remembered, toast } from "./dom.js";
import { drills } from "./drills.js";
import { editor } from "./editor.js";
import { games } from "./games.js";
import { play } from "./play.js";
import { report } from "./report.js";
import { review } from "./review.js";

const PAGES = { play, analyse, editor, games, review, report, drills };
const SECTIONS = { editor: "analyse", review: "games" };
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const [name, parameters] = location.hash.slice(2).split("?");
  const page = Object.hasOwn(PAGES, name) ? name : "play";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${SECTIONS[page] ?? page}` ? "page" : null;
  }
  const place = h("div");
  put(document.querySelector("main"), place);
  await PAGES[page](place, Object.fromEntries(new URLSearchParams(parameters)), leaving.signal);
}

async function showWarming() {
  const banner = document.getElementById("warming");
  for (let status; (status = (await get("status")).warming); await pause(500)) {
    put(banner, status).hidden = status === "Starting";
  }
  banner.hidden = true;
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
}

setTheme(remembered("theme", matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
document.getElementById("theme").onclick = () => {
  setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  remember("theme", document.documentElement.dataset.theme);
};
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});
addEventListener("hashchange", show);
show();
showWarming();
