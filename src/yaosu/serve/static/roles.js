// The menu that opens under selected text, and gives that text a role.

import { addEvent, setRole } from "./correct.js";
import { $, button, fill, h } from "./dom.js";
import { spanOf } from "./offsets.js";
import { activeEvent, state, watch } from "./state.js";
import { called, say } from "./words.js";

const menu = $("roles");
const MARGIN = 8;

function selected() {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  const span = range && !range.collapsed && state.work ? spanOf(range) : null;
  return span && { span, box: range.getBoundingClientRect() };
}

export function dismiss() {
  menu.hidden = true;
  getSelection().removeAllRanges();
}

export function newEvent() {
  addEvent(selected()?.span ?? null);
  dismiss();
}

function draw() {
  const chosen = selected();
  menu.hidden = !chosen;
  if (!chosen) return;
  const item = (role, label, key) => {
    const onclick = ({ shiftKey }) => (setRole(role, chosen.span, shiftKey), dismiss());
    return button("", label, onclick, { role: "menuitem", ...(key <= 9 && { "data-key": key }) });
  };
  const type = state.types.get(activeEvent()?.type);
  fill(
    menu,
    type && h("b", {}, called(type)),
    type?.family === "sentence" && item(null, h("span.ys-trigger", {}, say("trigger")), 0),
    type?.roles.map((role, at) => item(role.name, h(`span.${role.colour}`, {}, called(role)), at + 1)),
    button(".new", say("newEvent"), newEvent, { role: "menuitem", "data-key": "E" }),
    type && h("small", {}, say("alsoHint")),
  );
  const { left, top, bottom } = chosen.box;
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fits = bottom + height + 2 * MARGIN < innerHeight;
  menu.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  menu.style.top = `${Math.max(MARGIN, fits ? bottom + MARGIN : top - height - MARGIN)}px`;
}

/** Whether the menu took this key. Digits go by `code`, since Shift makes ! of 1. */
export function menuKey({ key, code, shiftKey }) {
  if (menu.hidden) return false;
  const items = [...menu.querySelectorAll("button")];
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  const at = items.indexOf(document.activeElement);
  if (digit) items.find((item) => item.dataset.key === digit)?.onclick({ shiftKey });
  else if (key === "ArrowDown") items[(at + 1) % items.length].focus();
  else if (key === "ArrowUp") items.at(Math.max(at, 0) - 1).focus();
  else if (key === "Enter" && at >= 0) items[at].onclick({ shiftKey });
  else return false;
  return true;
}

// A press on a button would otherwise end the selection before the click could use it.
menu.onmousedown = $("add-event").onmousedown = (event) => event.preventDefault();
// The browser settles the selection only after the mouse is up.
document.addEventListener("mouseup", ({ target }) => menu.contains(target) || setTimeout(draw));
document.addEventListener("keyup", ({ key }) => key === "Shift" && menu.hidden && draw());
$("scroller").addEventListener("scroll", () => menu.hidden || draw());
watch("selected", draw);
watch("work", () => menu.hidden || draw());
