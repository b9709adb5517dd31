// Corrections. Each is saved at once, and the page shows only what the service has kept.

import { notify } from "./dom.js";
import { goOn, loadListing, open } from "./queue.js";
import { call } from "./server.js";
import { activeEvent, announce, state, step } from "./state.js";
import { showActive, showEvidence } from "./text.js";
import { chooseType } from "./types.js";
import { say } from "./words.js";

const STATUSES = ["done", "planned", "cancelled"];

async function put({ events, reviewed, active }) {
  const { number, revision } = state.work;
  try {
    state.work = await call("PUT", `documents/${number}`, { revision, reviewed, events });
  } catch (error) {
    if (error.status !== 409) throw error;
    await open(number);
    throw new Error(say("conflict"));
  }
  state.active = Math.max(0, Math.min(active, events.length - 1));
  announce("work");
}

async function save(events, { reviewed = false, active = state.active } = {}) {
  const before = { events: state.work.events, reviewed: state.work.reviewed, active: state.active };
  await put({ events, reviewed, active });
  state.history.push(before);
  announce("work");
  if (before.reviewed) notify(say("reopened"));
  if (!reviewed) await loadListing({ keepOrder: true });
}

const changed = (change) =>
  state.work.events.map((event, at) => (at === state.active ? { ...event, ...change } : event));

/** A step that works on the chosen event, and does nothing if there is none. */
const onEvent = (action) => step((...given) => activeEvent() && action(activeEvent(), ...given));
const onWork = (action) => step((...given) => state.work && action(state.work, ...given));

export const choose = onWork((work, at, evidence) => {
  state.active = at;
  announce("work");
  if (evidence) showEvidence(evidence);
  else showActive();
});

export const turn = onEvent((_, by) => {
  const count = state.work.events.length;
  state.active = (state.active + by + count) % count;
  announce("work");
  showActive();
});

export const accept = onEvent(async (event) => {
  const events = changed({ accepted: !event.accepted });
  const waiting = events.flatMap((one, at) => (one.accepted ? [] : [at]));
  const next = waiting.find((at) => at >= state.active) ?? waiting[0];
  await save(events, { active: next });
  showActive();
});

export const discard = onEvent(async (event) => {
  await save(state.work.events.filter((one) => one !== event));
  showActive();
});

export const nextStatus = onEvent(({ status }) =>
  save(changed({ status: STATUSES[(STATUSES.indexOf(status) + 1) % STATUSES.length] })),
);

/** A null role is the trigger. With `also`, the role keeps the fillers that it has. */
export const setRole = onEvent((event, role, span, also) => {
  if (role === null) return save(changed({ trigger: span }));
  const others = event.arguments.filter((one) => also || one.role !== role);
  return save(changed({ arguments: [...others, { role, ...span }] }));
});

export const clearRole = onEvent((event, { role, start, end }) => {
  const differs = (one) => one.role !== role || one.start !== start || one.end !== end;
  return save(changed({ arguments: event.arguments.filter(differs) }));
});

/** Selected text becomes the new event's trigger, or the count that anchors it. */
export const addEvent = onWork(async (work, span) => {
  const type = await chooseType();
  if (!type) return;
  const event = {
    type: type.name,
    trigger: type.family === "sentence" ? span : null,
    arguments: span && type.anchor ? [{ role: type.anchor, ...span }] : [],
  };
  await save([...work.events, event], { active: work.events.length });
});

export const undo = onWork(async () => {
  if (!state.history.length) return;
  await put(state.history.at(-1));
  state.history.pop();
  announce("work");
  await loadListing({ keepOrder: true });
});

export const finish = onWork(async ({ events, reviewed }) => {
  const lacking = events.findIndex((event) => event.lacks);
  if (reviewed) await save(events);
  else if (lacking >= 0) {
    choose(lacking);
    notify(say(`lacks_${events[lacking].lacks}`));
  } else {
    await save(events, { reviewed: true });
    await goOn();
  }
});

export const removeDocument = onWork(async ({ number, title }) => {
  if (!confirm(say("removeSure", title))) return;
  await call("DELETE", `documents/${number}`);
  await goOn();
});
