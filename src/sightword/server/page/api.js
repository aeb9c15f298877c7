// Calls to the server, and the key that they carry.

import { element, on } from "./dom.js";

const UNREACHABLE = "The server does not answer. Check that “sightword serve” is running, then try again.";

export async function send(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  if (response.status === 429) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return send(path, options);
  }
  const { error = `${UNREACHABLE} (Status ${response.status}.)` } = await response.json().catch(() => ({}));
  if (response.status !== 403 || !/api.key/i.test(error)) throw new Error(error);
  askForKey();
  throw new Error(element("key").value ? "That API key is wrong." : "Enter this server's API key first.");
}

export const get = async (path) => (await send(path)).json();

// `uploads` are [field, blob, file name]. The fields go as JSON, because a form turns each line break into two characters.
export function post(path, fields, uploads = [], signal = null) {
  const body = new FormData();
  body.append("fields", JSON.stringify({ ...fields, api_key: element("key").value }));
  for (const upload of uploads) body.append(...upload);
  return send(path, { method: "POST", body, signal });
}

export function askForKey() {
  element("key-form").hidden = false;
  element("key").focus();
}

// The key lasts as long as the tab, so that a reload can go on with a file.
element("key").value = sessionStorage.getItem("key") ?? "";
on("key", "input", () => sessionStorage.setItem("key", element("key").value));
