// The open document's text: its highlights, the jump to evidence, and finding words in it.

import { $ } from "./dom.js";
import { locateMarks, occurrences } from "./offsets.js";
import { activeEvent, announce, state, step, watch } from "./state.js";
import { say } from "./words.js";

let shown = null;
let marks = [];
let matches = [];
let match = 0;

const spansOf = (event) => (event ? [event.trigger ?? [], event.arguments].flat() : []);
const inside = (mark, span) => span.start <= mark.start && mark.end <= span.end;

function draw() {
  const { work } = state;
  $("sheet").hidden = !work;
  if (!work) return;
  $("title").textContent = $("title").title = work.title;
  $("byline").textContent = work.byline.join(" · ");
  $("unread").hidden = !work.unread_pages;
  $("unread").textContent = say("unread", work.unread_pages);
  if (shown !== work.html) {
    // The only markup that the page takes: the service's, in which all text is escaped.
    $("text").innerHTML = shown = work.html;
    marks = locateMarks();
    if (document.activeElement !== $("find")) $("find").value = "";
    search();
  }
  const spans = spansOf(activeEvent());
  for (const mark of marks) {
    mark.node.classList.toggle("other", !spans.some((span) => inside(mark, span)));
    mark.node.classList.remove("evidence");
  }
}

/** Scrolls only if it must: text that moves at each key is hard to read. */
function bringIntoView(node, box = node.getBoundingClientRect()) {
  const pane = $("scroller").getBoundingClientRect();
  if (box.top < pane.top + 40 || box.bottom > pane.bottom - 40) {
    $("scroller").scrollTop += box.top - pane.top - pane.height / 3;
  }
  if (node.closest("td")) node.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function showEvidence(span) {
  for (const mark of marks) mark.node.classList.toggle("evidence", inside(mark, span));
  const first = marks.find((mark) => inside(mark, span));
  if (first) bringIntoView(first.node);
}

/** To the event's anchor: a holder's name may be pages away from the row that it belongs to. */
export function showActive() {
  const event = activeEvent();
  const anchor = event?.arguments.find(({ role }) => role === state.types.get(event.type).anchor);
  const span = anchor ?? spansOf(event)[0];
  const first = span && marks.find((mark) => inside(mark, span));
  if (first) bringIntoView(first.node);
}

/** A click on a highlight chooses its event; where events share it, each in turn. */
function chooseAt(node) {
  const mark = marks.find((one) => one.node === node);
  const owners = state.work.events.flatMap((event, at) =>
    mark && spansOf(event).some((span) => inside(mark, span)) ? [at] : [],
  );
  state.active = owners.find((at) => at > state.active) ?? owners[0] ?? state.active;
  announce("work");
}

function showMatch() {
  const range = matches[match]?.();
  $("matches").textContent = $("find").value && `${range ? match + 1 : 0} / ${matches.length}`;
  CSS.highlights?.set("match", range ? new Highlight(range) : new Highlight());
  if (range) bringIntoView(range.endContainer.parentNode, range.getBoundingClientRect());
}

function search() {
  [matches, match] = [occurrences($("find").value), 0];
  showMatch();
}

$("find").oninput = search;
$("find").onkeydown = (event) => {
  if (event.isComposing || !matches.length) return;
  const by = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
  if (by !== undefined) {
    match = (match + by) % matches.length;
    showMatch();
  } else if (event.key === "Enter") {
    const range = matches[match]();
    $("find").blur();
    getSelection().removeAllRanges();
    getSelection().addRange(range);
    announce("selected");
  } else return;
  event.preventDefault();
};

let clicked;
$("text").onclick = ({ target, detail }) => {
  // The first click of a double click is no wish to leave the event being corrected.
  clearTimeout(clicked);
  if (detail < 2 && target.nodeName === "MARK" && getSelection().isCollapsed) {
    clicked = setTimeout(step(() => getSelection().isCollapsed && chooseAt(target)), 250);
  }
};
watch("work", draw);
watch("opened", () => {
  $("scroller").scrollTop = 0;
  showActive();
});
