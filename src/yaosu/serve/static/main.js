// Buttons and keys tied to their commands, and the page's start.

import "./add.js";
import "./cards.js";
import * as correct from "./correct.js";
import { $, ask, h, notify } from "./dom.js";
import { filters, loadListing, move, open, openFirst } from "./queue.js";
import { dismiss, menuKey, newEvent } from "./roles.js";
import { download } from "./server.js";
import { state, step } from "./state.js";
import { loadTypes, manageTypes } from "./types.js";
import { say, translatePage } from "./words.js";

const KEYS = {
  j: () => correct.turn(1),
  k: () => correct.turn(-1),
  n: step(() => move(1)),
  p: step(() => move(-1)),
  a: correct.accept,
  x: correct.discard,
  delete: correct.discard,
  s: correct.nextStatus,
  e: newEvent,
  u: correct.undo,
  d: correct.finish,
  t: step(manageTypes),
  f: () => ($("find").focus(), $("find").select()),
  "/": () => $("filters").elements.company.focus(),
  "?": showKeys,
};

const HELP = [
  ["J K", "keyEvents"],
  ["N P", "keyDocuments"],
  ["A", "accept"],
  ["X", "delete"],
  ["S", "status"],
  ["E", "addEvent"],
  ["F", "keyFind"],
  ["0–9", "keyRoles"],
  ["U", "undo"],
  ["D", "finish"],
  ["T", "types"],
  ["/", "company"],
];

function showKeys() {
  const keys = (names) => names.split(" ").map((name) => h("kbd", {}, name));
  const rows = HELP.flatMap(([names, what]) => [h("dt", {}, keys(names)), h("dd", {}, say(what))]);
  ask(say("keys"), () => h("dl", {}, rows));
}

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
  if (key === "escape") return document.activeElement.blur(), dismiss();
  if (event.target.matches("input:not([type=radio]), select") || event.altKey) return;
  const command = event.ctrlKey || event.metaKey ? key === "z" && correct.undo : KEYS[key];
  if (!command && (event.ctrlKey || event.metaKey || !menuKey(event))) return;
  event.preventDefault();
  // A key that is held down may move on, but never accept or delete a run of events unseen.
  if (command && (!event.repeat || "jknp".includes(key))) command();
});

$("undo").onclick = correct.undo;
$("add-event").onclick = newEvent;
$("finish").onclick = correct.finish;
$("remove").onclick = correct.removeDocument;
$("define").onclick = KEYS.t;
$("help").onclick = showKeys;
$("export-table").onclick = step(() => {
  // The list opens on what is still to review, but a table without the finished work is no use.
  const chosen = filters();
  chosen.delete("state");
  return download(`events.xlsx?${chosen}`, "events.xlsx");
});
$("export-labels").onclick = step(() =>
  state.listing.reviewed ? download("labels.jsonl", "labels.jsonl") : notify(say("noneReviewed")),
);

translatePage();
step(async () => {
  await loadTypes();
  await loadListing();
  const number = Number(location.hash.slice(1));
  await (number ? open(number).catch(openFirst) : openFirst());
})();
