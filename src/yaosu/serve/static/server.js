// Calls to the service.

import { ask, h } from "./dom.js";
import { say } from "./words.js";

let asking = null;

function askForToken() {
  const input = h("input", { type: "password", required: true, pattern: " *[!-~]+ *" });
  const build = () => [input, h("button.primary", {}, say("save"))];
  const keep = () => (sessionStorage.token = input.value.trim());
  // Calls that are refused together share one question.
  return (asking ??= ask(say("token"), build, keep).finally(() => (asking = null)));
}

async function send(method, path, body) {
  const json = body !== undefined && !(body instanceof FormData);
  const headers = json ? { "Content-Type": "application/json" } : {};
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
  const request = { method, headers, body: json ? JSON.stringify(body) : body };
  const response = await fetch(`review/${path}`, request).catch(() => {
    throw new Error(say("offline"));
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken())) return send(method, path, body);
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const call = async (method, path, body) => (await send(method, path, body)).json();

/** Fetched and then saved, because a plain link could not send the token. */
export async function download(path, name) {
  const href = URL.createObjectURL(await (await send("GET", path)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
