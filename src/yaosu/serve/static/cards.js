// The open document's events, beside its text.

import { accept, choose, clearRole, discard, nextStatus } from "./correct.js";
import { $, DOUBTFUL, button, fill, h, score } from "./dom.js";
import { state, watch } from "./state.js";
import { called, say } from "./words.js";

function card(event, at) {
  const type = state.types.get(event.type);
  const active = at === state.active;
  const handle = (action) => (click) => {
    click.stopPropagation();
    action();
  };
  const jump = (span) => handle(() => choose(at, span));
  const here = (action, span) => handle(() => (choose(at, span), action(span)));

  function line(argument) {
    const role = type.roles.find(({ name }) => name === argument.role);
    const plain = argument.value === null || (role.kind === "date" && !argument.qualifier);
    const differs = !plain && argument.shown.replaceAll(" ", "") !== argument.written;
    const notes = [differs && argument.written, argument.page > 1 && say("page", argument.page)];
    return [
      h("dt", { title: role.name }, h(`span.${role.colour}`, {}, called(role))),
      h(
        "dd",
        { "data-role": role.name },
        button(argument.value === null ? ".value.unsettled" : ".value", argument.shown, jump(argument)),
        active && h("small", {}, notes.filter(Boolean).join(" · ")),
        !event.accepted && argument.confidence < DOUBTFUL && score(argument.confidence),
        button(".quiet.clear", "×", here(clearRole, argument), { title: say("clear") }),
      ),
    ];
  }

  const unfilled = type.roles.filter(({ name }) => !event.arguments.some(({ role }) => role === name));
  const footer = [
    event.lacks && h("p.fault", {}, say(`lacks_${event.lacks}`)),
    unfilled.length > 0 && h("p.unfilled", {}, say("unfilled"), unfilled.map(called).join(" · ")),
    h(
      "div.actions",
      {},
      button(".accept", say(event.accepted ? "accepted" : "accept"), here(accept), {
        "data-key": "A",
        "aria-pressed": event.accepted,
      }),
      button(".delete", say("delete"), here(discard), { "data-key": "X" }),
    ),
  ];
  return h(
    "section.event",
    { onclick: () => active || choose(at), "aria-current": active, "data-type": type.name },
    h(
      "div.heading",
      {},
      h("b", { title: type.name }, called(type)),
      event.trigger && button(".value.ys-trigger", event.trigger.text, jump(event.trigger)),
      button(`.ys-status.ys-${event.status}`, say(event.status), here(nextStatus), { title: say("status") }),
      event.accepted ? h("span.score.sure", { title: say("accepted") }, "✓") : score(event.confidence),
    ),
    h("dl", {}, event.arguments.flatMap(line)),
    active && footer,
  );
}

watch("work", () => {
  const { work } = state;
  $("panel").hidden = !work;
  if (!work) return;
  $("event-count").textContent = say("eventCount", work.events.length);
  $("undo").disabled = !state.history.length;
  $("finish").textContent = say(work.reviewed ? "reopen" : "finish");
  $("finish").classList.toggle("primary", !work.reviewed);
  fill($("events"), work.events.map(card));
  $("events").children[state.active]?.scrollIntoView({ block: "nearest" });
});
