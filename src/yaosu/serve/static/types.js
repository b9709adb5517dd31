// Choosing an event type, and defining one.

import { ask, button, fill, h } from "./dom.js";
import { call } from "./server.js";
import { announce, state } from "./state.js";
import { called, say } from "./words.js";

const KINDS = ["name", "date", "money", "shares", "price", "ratio", "count", "flag", "text"];

const blank = (name) => ({ name, family: "sentence", roles: [], blank: true });

export async function loadTypes() {
  state.types = new Map((await call("GET", "types")).map((type) => [type.name, type]));
  announce("types");
}

/** A searchable list of types. Resolves to one of them, or to a blank for a new one. */
function pick(title, types) {
  const search = h("input", { type: "search", placeholder: say("searchTypes") });
  const list = h("div.types");
  const words = () => search.value.trim();
  const found = () =>
    types
      .filter(({ name, label }) => `${name} ${label}`.toLowerCase().includes(words().toLowerCase()))
      .sort((a, b) => (b.name === words()) - (a.name === words()) || b.own - a.own);
  const build = (finish) => {
    const entry = (type) => [h("b", {}, called(type)), h("small", {}, type.roles.map(called).join(" · "))];
    search.oninput = () => fill(list, found().map((type) => button("", entry(type), () => finish(type))));
    search.oninput();
    return [search, list, button(".new", `+ ${say("newType")}`, () => finish(blank(words())))];
  };
  return ask(title, build, () => found()[0] ?? blank(words()));
}

function options(name, values, word, value) {
  const choices = values.map((one) => new Option(say(word(one)), one, false, one === value));
  return h("select", { name }, choices);
}

async function edit(type) {
  const name = h("input", { name: "type", value: type.name, required: true, maxLength: 30 });
  name.readOnly = !type.blank;
  const family = options("family", ["sentence", "one"], (one) => one, type.family);
  const rows = h("div.role-rows");
  const addRow = (role = { name: "", kind: "name" }) => {
    const input = h("input", { name: "role", value: role.name, placeholder: say("roleName"), maxLength: 30 });
    rows.append(input, options("kind", KINDS, (kind) => `kind_${kind}`, role.kind));
    return input;
  };
  type.roles.forEach((role) => addRow(role));
  do addRow();
  while (rows.children.length < 6);
  rows.firstChild.required = true;

  let method = "PUT";
  const remove = ({ target }) => {
    method = "DELETE";
    target.form.requestSubmit();
    method = "PUT";
  };
  const build = () => [
    h("label", {}, say("typeName"), name),
    h("label", {}, say("family"), family),
    h("div", {}, say("roles"), rows),
    h(
      "div.actions",
      {},
      button("", `+ ${say("addRole")}`, () => addRow().focus()),
      h("span.gap"),
      !type.blank && button(".delete", say("delete"), remove),
      h("button.primary", {}, say("save")),
    ),
  ];
  const submit = async () => {
    const roles = [...rows.querySelectorAll("input")]
      .map((input) => ({ name: input.value.trim(), kind: input.nextSibling.value }))
      .filter((role) => role.name);
    const definition = { name: name.value.trim(), family: family.value, roles };
    if (method === "PUT") await call("PUT", "types", definition);
    else await call("DELETE", `types?${new URLSearchParams({ name: type.name })}`);
    await loadTypes();
    return state.types.get(definition.name);
  };
  return ask(type.blank ? say("newType") : type.name, build, submit);
}

export async function chooseType() {
  const type = await pick(say("addEvent"), [...state.types.values()]);
  return type?.blank ? edit(type) : type;
}

export async function manageTypes() {
  const own = [...state.types.values()].filter((type) => type.own);
  const type = own.length ? await pick(say("types"), own) : blank("");
  if (type && (await edit(type))) announce("work");
}
