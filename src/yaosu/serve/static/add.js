// Getting documents in: chosen, dropped or pasted.

import { $, ask, h, notify } from "./dom.js";
import { loadListing, open } from "./queue.js";
import { call } from "./server.js";
import { state, step } from "./state.js";
import { say } from "./words.js";

const REFRESH_MS = 2000;
const FAILURES_SHOWN = 20;

const waiting = [];
const refresh = step(() => loadListing());

const report = step(async (name, { added, known, failures }, show) => {
  const faults = failures.map(({ source, id, error }) => `${source ?? id}: ${error}`);
  if (faults.length > FAILURES_SHOWN) faults.splice(FAILURES_SHOWN, Infinity, `… ${failures.length}`);
  if (faults.length) notify(faults.join("\n"), { error: true });
  if (known.length && !added.length) notify(say("known", name));
  await loadListing();
  const first = added[0] ?? known[0];
  if (first && (show || !state.work)) await open(first);
});

/** One file a request, so that each has its own size limit and its own outcome. */
async function addFiles(files) {
  const busy = waiting.length > 0;
  for (const file of files) waiting.push(file);
  if (busy) return;
  const timer = setInterval(refresh, REFRESH_MS);
  const before = state.work;
  for (; waiting.length; waiting.shift()) {
    const [file] = waiting;
    $("reading").textContent = say("reading", file.name, waiting.length);
    const form = new FormData();
    form.append("file", file);
    await call("POST", "documents", form).then(
      // A reviewer who has gone on working meanwhile is not pulled away.
      (outcome) => void report(file.name, outcome, state.work === before && files[0] === file),
      (error) => notify(`${file.name}: ${error.message}`, { error: true }),
    );
  }
  clearInterval(timer);
  $("reading").textContent = "";
}

export function pasteText(value = "") {
  const area = h("textarea", { value, required: true, placeholder: say("pasteHint"), lang: "zh" });
  area.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) area.form.requestSubmit();
  };
  const build = () => [area, h("button.primary", { "data-key": "Ctrl ↵" }, say("extract"))];
  ask(say("pasteText"), build, async () => {
    // An id made from the text, so that pasting it again finds the first copy.
    const digest = [...area.value].reduce((sum, char) => (sum * 31 + char.codePointAt(0)) >>> 0, 7);
    const id = `text-${digest.toString(36)}`;
    report(id, await call("POST", "documents", { id, text: area.value }), true);
  });
}

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
  const reader = entry.createReader();
  const files = [];
  // A folder gives its entries a hundred at a time.
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const child of some) if (!/^(\.|~\$)/.test(child.name)) files.push(await filesIn(child));
  }
  return files.flat();
}

const holdsFiles = (event) => event.dataTransfer.types.includes("Files");

$("choose").onclick = () => $("files").click();
$("paste").onclick = () => pasteText();
$("files").onchange = ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
};
document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  $("drop").hidden = false;
});
$("drop").ondragleave = () => ($("drop").hidden = true);
document.addEventListener("drop", async (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  $("drop").hidden = true;
  const found = [...event.dataTransfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  await Promise.all(found).then(
    (files) => addFiles(files.flat()),
    (error) => notify(error.message, { error: true }),
  );
});
document.addEventListener("paste", ({ target, clipboardData }) => {
  if (target.closest?.("input, textarea") || document.querySelector("dialog")) return;
  const text = clipboardData.getData("text");
  // Later, or the browser would paste into the new box a second time.
  if (text.trim()) setTimeout(() => pasteText(text));
  else addFiles([...clipboardData.files]);
});
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
