// The filters and the list of documents, and which of them is open.

import { $, button, fill, h, score } from "./dom.js";
import { call } from "./server.js";
import { announce, state, step, watch } from "./state.js";
import { loadTypes } from "./types.js";
import { called, say } from "./words.js";

const PAGE = 100;
const TYPING_MS = 200;

const form = $("filters");
let most = PAGE;

export const filters = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));

/** With `keepOrder`, a correction does not move the rows under the reviewer's hand. */
export async function loadListing({ keepOrder = false } = {}) {
  const before = new Map(state.listing.documents.map((row, at) => [row.number, at]));
  state.listing = await call("GET", `documents?${filters()}&most=${most}`);
  const place = (row) => before.get(row.number) ?? before.size;
  if (keepOrder) state.listing.documents.sort((a, b) => place(a) - place(b));
  announce("listing");
}

/** Opens a document at its least certain event; with no number, closes it. */
export async function open(number) {
  const work = number ? await call("GET", `documents/${number}`) : null;
  // Another window may have defined a type or a role since this one loaded.
  if (work) await loadTypes();
  const type = form.elements.type.value;
  const rank = (event) => (type && event.type !== type ? 2 : 0) + (event.accepted ? 1.5 : event.confidence);
  const ranks = work?.events.map(rank) ?? [];
  const active = ranks.reduce((best, value, at) => (value < ranks[best] ? at : best), 0);
  Object.assign(state, { work, active, history: [] });
  history.replaceState(null, "", number ? `#${number}` : location.pathname);
  announce("work");
  announce("opened");
}

export const openFirst = () => open(state.listing.documents[0]?.number);

export async function move(by) {
  const rows = () => state.listing.documents;
  const at = rows().findIndex((row) => row.number === state.work?.number) + by;
  if (at === rows().length && at < state.listing.matching) await showMore();
  if (rows()[at]) await open(rows()[at].number);
}

/** After the open document is finished or removed: the next one that still needs review. */
export async function goOn() {
  const from = state.listing.documents.findIndex((row) => row.number === state.work.number);
  const passed = new Set(state.listing.documents.slice(0, from + 1).map((row) => row.number));
  await loadListing({ keepOrder: true });
  const left = state.listing.documents.filter((row) => !row.reviewed);
  await open((left.find((row) => !passed.has(row.number)) ?? left[0])?.number);
}

function showMore() {
  most += PAGE;
  return loadListing({ keepOrder: true });
}

const refilter = step(async () => {
  most = PAGE;
  await loadListing();
  const listed = state.listing.documents.some((row) => row.number === state.work?.number);
  if (!listed) await openFirst();
});

function row({ number, title, byline, types, confidence, reviewed }) {
  const chips = types.map(([name, count]) =>
    h("span.chip", {}, called(state.types.get(name) ?? { name }), count > 1 && h("b", {}, count)),
  );
  const mark = reviewed ? h("span.score.sure", {}, "✓") : confidence !== null && score(confidence);
  return h(
    "button.document",
    { onclick: step(() => open(number)), "aria-current": number === state.work?.number },
    h("span.title", {}, title),
    h("small", {}, byline.join(" · ")),
    h("span.chips", {}, chips.length ? chips : h("small", {}, say("noEvents")), mark),
  );
}

function draw() {
  const { documents, matching, total, reviewed } = state.listing;
  const more = matching > documents.length && button(".more", say("more"), step(showMore));
  fill($("documents"), documents.map(row), more);
  $("matching").textContent = say("matching", matching);
  $("tally").textContent = say("tally", reviewed, total);
  $("progress").value = reviewed / (total || 1);
  $("welcome").hidden = Boolean(state.work);
  $("welcome").firstChild.textContent = say(total && !matching ? "allDone" : "welcome");
}

function drawTypes() {
  const select = form.elements.type;
  const chosen = state.types.has(select.value) ? select.value : "";
  const options = [...state.types.values()].map((type) => new Option(called(type), type.name));
  fill(select, new Option(say("anyType"), ""), options);
  select.value = chosen;
}

let typing;
form.oninput = (event) => {
  clearTimeout(typing);
  typing = setTimeout(refilter, event.target.name === "company" ? TYPING_MS : 0);
};
form.onsubmit = (event) => {
  event.preventDefault();
  document.activeElement.blur();
};
// Letters would otherwise pick an option, where the reviewer means a command.
for (const select of form.querySelectorAll("select")) {
  select.onclick = () => (select.onchange = () => select.blur());
}
watch("listing", draw);
watch("types", drawTypes);
watch("opened", () => {
  draw();
  $("documents").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
});
