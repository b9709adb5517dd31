// Elements, notices and dialogs. A string given to `h` is always text, never markup.

import { say } from "./words.js";

const NOTICE_MS = 6000;
export const DOUBTFUL = 0.7;
const UNSURE = 0.9;

export const $ = (id) => document.getElementById(id);

/** h("button.quiet", { onclick }, "Undo"). Children that are false, null or "" are left out. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  for (const child of children.flat()) if (child || child === 0) node.append(child);
  return node;
}

export const fill = (node, ...children) => node.replaceChildren(...h("div", {}, ...children).childNodes);

export const button = (selector, label, onclick, more = {}) =>
  h(`button${selector}`, { type: "button", onclick, ...more }, label);

export function score(confidence) {
  const level = confidence < DOUBTFUL ? "low" : confidence < UNSURE ? "middle" : "high";
  return h(`span.score.${level}`, { title: say("confidence") }, confidence.toFixed(2));
}

/** An error stays until it is closed: it may be the only word of a file that was not read. */
export function notify(message, { error = false } = {}) {
  const close = button(".quiet", "×", () => notice.remove(), { title: say("close") });
  const notice = h(error ? "p.error" : "p", {}, h("span", {}, message), close);
  $("notices").append(notice);
  if (!error) setTimeout(() => notice.remove(), NOTICE_MS);
}

/**
 * Opens a form. `build(finish)` gives its contents, and `submit()` its answer, or throws to keep
 * the form open. Resolves to the answer, or to undefined if the form is dismissed.
 */
export function ask(title, build, submit) {
  return new Promise((resolve) => {
    const finish = (answer) => {
      dialog.close();
      dialog.remove();
      resolve(answer);
    };
    const fault = h("p.fault");
    const onsubmit = async (event) => {
      event.preventDefault();
      try {
        finish(await submit());
      } catch (error) {
        fault.textContent = error.message;
      }
    };
    const close = button(".quiet.close", "×", () => finish(), { title: say("close") });
    const form = h("form", { onsubmit }, h("h2", {}, title), build(finish), fault, close);
    const dialog = h("dialog", { onclose: () => finish() }, form);
    document.body.append(dialog);
    dialog.showModal();
    dialog.querySelector("input, textarea")?.focus();
  });
}
