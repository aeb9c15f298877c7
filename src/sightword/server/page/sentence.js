// One sentence, without its picture and with it.

import { post, send } from "./api.js";
import { choiceCard, distinct, marked, verdict } from "./choices.js";
import { element, fromTemplate, items, on, showError } from "./dom.js";
import { isPicture, reduced } from "./pictures.js";
import { chosenSettings, whyBlind } from "./settings.js";

const EXAMPLES = ["bat-baseball.png", "bat-animal.png"];

let picture = null;
let pending = null;

function clear() {
  pending?.abort();
  showError(null);
  element("results").replaceChildren();
  element("choices").replaceChildren();
  element("submit").textContent = "Translate";
}

export async function translate() {
  clear();
  if (!element("text").value.trim() || element("sentence-view").hidden) return;
  const fields = { q: element("text").value, ...chosenSettings() };
  const { signal } = (pending = new AbortController());
  const ask = async (...uploads) => (await post("translate", fields, uploads, signal)).json();
  element("submit").textContent = "Translating…";
  const [plain, pictured] = await Promise.allSettled([
    ask(),
    picture && !whyBlind(fields) ? reduced(picture).then((image) => ask(["image", image])) : null,
  ]);
  if (signal.aborted) return;
  element("submit").textContent = "Translate";
  showError(plain.reason ?? pictured.reason);
  show(plain.value, pictured.value, fields.target);
}

function show(plain, pictured, language) {
  const cards = [];
  if (pictured) cards.push(resultCard("With the picture", pictured, language, verdict(plain, pictured)));
  if (plain) cards.push(resultCard(picture ? "Without the picture" : "Translation", plain, language, ""));
  element("results").replaceChildren(...cards);
  element("choices").replaceChildren(...distinct(pictured?.choices ?? []).map(choiceCard));
  cards[0]?.scrollIntoView({ block: "nearest" });
}

function resultCard(heading, { translatedText, choices = [], review }, language, note) {
  const card = fromTemplate("result");
  const [shown, copy] = [card.querySelector(".translation"), card.querySelector("button")];
  const pieces = marked(translatedText, choices);
  card.querySelector("h2").textContent = heading;
  shown.lang = language;
  shown.append(...pieces);
  card.querySelector(".note").textContent = note + (pieces.length > 1 ? " Its choice is highlighted." : "");
  card.querySelector("ul").append(...items(review));
  on(copy, "click", async () => {
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    if (navigator.clipboard) await navigator.clipboard.writeText(translatedText);
    else getSelection().selectAllChildren(shown);
    copy.textContent = navigator.clipboard ? "Copied" : "Selected: now copy it";
  });
  return card;
}

export function setPicture(file) {
  picture = file;
  URL.revokeObjectURL(element("preview").src);
  if (file) element("preview").src = URL.createObjectURL(file);
  element("preview").hidden = element("remove").hidden = !file;
  element("prompt").hidden = Boolean(file);
  element("picture").value = "";
  return translate();
}

// Office programs copy a picture of the text along with it, so pasted text never displaces a chosen picture.
function paste(event) {
  const file = [...event.clipboardData.files].find(isPicture);
  if (!file || element("sentence-view").hidden || event.target === element("key")) return;
  const text = event.clipboardData.getData("text/plain");
  event.preventDefault();
  if (!text.trim() || text.trim().endsWith(file.name)) return setPicture(file);
  const field = element("text");
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  return setPicture(picture ?? file);
}

on("sentence-form", "submit", translate);
on("pair", "change", translate);
on("formality", "change", translate);
on("text", "input", clear);
on("text", "keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  element("sentence-form").requestSubmit();
});
on("picture", "change", ({ target }) => target.files.length && setPicture(target.files[0]));
on("remove", "click", () => {
  element("picture").focus();
  return setPicture(null);
});
on("example", "click", async () => {
  const response = await send(`page/${EXAMPLES[0]}`);
  EXAMPLES.reverse();
  element("text").value = "This is a bat.";
  element("example").textContent = "Try the other bat";
  await setPicture(await response.blob());
});
on(document, "paste", paste);
