// What the server offers, and what the user has chosen of it.

import { askForKey, get } from "./api.js";
import { element, on } from "./dom.js";

let blindPairs = [];
let suffixes = [];

export const hasKnownSuffix = (name) => suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));

export function chosenSettings() {
  const [source, target] = element("pair").value.split(" ");
  if (!target) throw new Error("The server's languages have not arrived. Reload the page.");
  return { source, target, formality: element("formality").value };
}

export const chosenPairName = () => element("pair").selectedOptions[0].text;

export function whyBlind({ source, target }) {
  const isBlind = blindPairs.some((pair) => pair.source === source && pair.target === target);
  return isBlind ? "For these languages this server does not use pictures. It translates the text alone." : "";
}

function showBlindness() {
  element("blind").textContent = whyBlind(chosenSettings());
}

export async function loadSettings() {
  const [languages, settings] = await Promise.all([get("languages"), get("frontend/settings")]);
  const names = Object.fromEntries(languages.map(({ code, name }) => [code, name]));
  for (const { code, targets } of languages) {
    for (const target of targets) {
      element("pair").add(new Option(`${names[code]} → ${names[target]}`, `${code} ${target}`));
    }
  }
  blindPairs = settings.textOnlyPairs;
  suffixes = settings.supportedFilesFormat;
  showBlindness();
  element("suffixes").textContent = `Shopify and WooCommerce exports, and ${suffixes.join(" ")}`;
  if (settings.keyRequired && !element("key").value) askForKey();
}

on("pair", "change", showBlindness);
