// Everything shown is set as text nodes, so neither a user's text nor a translation can become markup.

export const element = (id) => document.getElementById(id);

export const fromTemplate = (id) => element(id).content.firstElementChild.cloneNode(true);

export function node(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const items = (texts) => texts.map((text) => node("li", {}, text));

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function showError(error) {
  if (error?.name !== "AbortError") element("error").textContent = error?.message ?? "";
}

export function on(target, type, handler) {
  (typeof target === "string" ? element(target) : target).addEventListener(type, async (event) => {
    if (type === "submit") event.preventDefault();
    try {
      await handler(event);
    } catch (error) {
      showError(error);
    }
  });
}

export function offerDownload(blob, name) {
  const href = URL.createObjectURL(blob);
  node("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
