// What the page shows, and the one queue through which it changes.

import { notify } from "./dom.js";

export const state = {
  types: new Map(),
  listing: { documents: [], matching: 0, total: 0, reviewed: 0 },
  work: null, // the open document, as the service last gave it
  active: 0, // the place of its chosen event
  history: [], // its earlier versions, for undo
};

export const activeEvent = () => state.work?.events[state.active];

const changes = new EventTarget();
export const announce = (topic) => changes.dispatchEvent(new Event(topic));
export const watch = (topic, draw) => changes.addEventListener(topic, draw);

let last = Promise.resolve();

/** Keys come faster than saves, so each step waits for the one before and sees its outcome. */
export const step =
  (action) =>
  (...given) =>
    (last = last
      .then(() => action(...given))
      .catch((error) => notify(error.message, { error: true })));
