// Saying which words were chosen, and by what.

import { fromTemplate, node } from "./dom.js";

const quoted = (choices) => [...new Set(choices.map(({ word }) => `“${word}”`))].join(" and ");

export function causeOf({ chosen, changed, cause }) {
  if (!chosen) return "Nothing showed a sense, so the model's own word stands.";
  if (changed) return "The picture changed it: the text alone suggests another sense.";
  return `Decided by the ${cause}.`;
}

// A noun that is repeated, with the same outcome, counts once.
export function distinct(choices) {
  const keyed = choices.map((choice) => [`${choice.word.toLowerCase()}\n${choice.chosen}`, choice]);
  return [...new Map(keyed).values()];
}

export function verdict(plain, pictured) {
  const chosen = pictured.choices.filter((choice) => choice.chosen);
  const changed = chosen.filter((choice) => choice.changed);
  const shown = chosen.filter((choice) => choice.cause === "picture");
  if (changed.length) return `The picture changed ${quoted(changed)}.`;
  if (shown.length) return `The picture agrees with the text on ${quoted(shown)}.`;
  if (!pictured.usedImage) return "The picture was not consulted: it could not have changed a word here.";
  if (chosen.length) return `The picture did not decide ${quoted(chosen)}.`;
  return pictured.translatedText === plain?.translatedText
    ? "The picture changed nothing."
    : "The picture changed the wording.";
}

// The text in pieces, with each word that the picture chose marked together with its ending.
export function marked(text, choices) {
  const words = choices
    .filter((choice) => choice.chosen && choice.cause === "picture")
    .map((choice) => choice.chosen.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (!words.length) return [text];
  const pieces = text.split(new RegExp(`(?<!\\p{L})((?:${words.join("|")})\\p{L}{0,3})(?!\\p{L})`, "iu"));
  return pieces.map((piece, index) => (index % 2 ? node("mark", {}, piece) : piece));
}

export function choiceCard(choice) {
  const card = fromTemplate("choice");
  card.querySelector("h2").textContent = `“${choice.word}”${choice.chosen ? ` → ${choice.chosen}` : ""}`;
  card.querySelector(".note").textContent = causeOf(choice);
  card.querySelector("table").hidden = !choice.candidates.length;
  for (const { translation, sense, score } of choice.candidates) {
    const bar = node("span", { className: "bar" });
    bar.style.width = `${Math.max(1, 70 * score)}%`;
    const cells = [[translation], [sense], [score.toFixed(2), bar]].map((content) => node("td", {}, ...content));
    card.querySelector("tbody").append(node("tr", {}, ...cells));
  }
  return card;
}
