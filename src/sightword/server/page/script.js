// Everything shown is set as text nodes, so neither a user's sentence nor a translation can become markup.

const element = (id) => document.getElementById(id);
let picture = null;
let pending = null;

async function call(path, options) {
  const response = await fetch(path, options);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

function requestTranslation(image, signal) {
  const [source, target] = element("pair").value.split(" ");
  const fields = { q: element("text").value, source, target, api_key: element("key").value, image };
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  return call("translate", { method: "POST", body, signal });
}

async function translate() {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  setBusy(true);
  element("error").textContent = "";
  const [plain, pictured] = await Promise.allSettled([
    requestTranslation(null, signal),
    picture && requestTranslation(picture, signal),
  ]);
  if (signal.aborted) return;
  element("error").textContent = (plain.reason ?? pictured.reason)?.message ?? "";
  show(plain.value, pictured.value);
  setBusy(false);
}

function setBusy(busy) {
  element("answer").ariaBusy = busy;
  element("submit").textContent = busy ? "Translating…" : "Translate";
}

function show(plain, pictured) {
  const choices = pictured?.choices ?? [];
  element("results").hidden = !plain;
  element("without").lang = element("with").lang = element("pair").value.split(" ")[1];
  element("without").textContent = plain?.translatedText ?? "";
  element("with-card").hidden = !pictured;
  element("choices").replaceChildren(...choices.map(choiceCard));
  if (!pictured) return;
  element("with").replaceChildren(...marked(pictured.translatedText, choices));
  element("note").textContent = verdict(plain, pictured);
}

function verdict(plain, pictured) {
  const changed = pictured.choices.filter((choice) => choice.changed).map((choice) => `“${choice.word}”`);
  if (changed.length) return `The picture decided ${changed.join(" and ")}.`;
  if (!pictured.usedImage) return "No word here has senses that Sightword can tell apart by a picture.";
  return pictured.translatedText === plain?.translatedText
    ? "The picture changed nothing."
    : "The picture changed the wording.";
}

// The text in pieces, with each chosen word marked together with its ending.
function marked(text, choices) {
  const words = choices
    .filter((choice) => choice.chosen)
    .map((choice) => choice.chosen.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (!words.length) return [text];
  const pieces = text.split(new RegExp(`(?<!\\p{L})((?:${words.join("|")})\\p{L}{0,3})(?!\\p{L})`, "iu"));
  return pieces.map((piece, index) => (index % 2 ? node("mark", piece) : piece));
}

function choiceCard({ word, chosen, candidates }) {
  const card = element("choice").content.cloneNode(true);
  card.querySelector("h2").textContent = `Candidates for “${word}”`;
  const winner = candidates.findIndex(({ translation }) => translation === chosen);
  for (const [index, { translation, sense, score }] of candidates.entries()) {
    const bar = node("span");
    bar.className = "bar";
    bar.style.width = `${Math.max(1, 70 * score)}%`;
    const name = index === winner ? node("mark", translation) : translation;
    card
      .querySelector("tbody")
      .append(node("tr", node("td", name), node("td", sense), node("td", score.toFixed(2), bar)));
  }
  return card;
}

function node(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function setPicture(file) {
  picture = file;
  URL.revokeObjectURL(element("preview").src);
  if (file) element("preview").src = URL.createObjectURL(file);
  element("preview").hidden = element("remove").hidden = !file;
  element("prompt").hidden = Boolean(file);
  element("file").value = "";
  refresh();
}

function refresh() {
  if (element("text").value.trim()) translate();
}

function takePicture(event, transfer) {
  if (!transfer.files.length) return;
  event.preventDefault();
  setPicture(transfer.files[0]);
}

async function loadSettings() {
  const [languages, settings] = await Promise.all([call("languages"), call("frontend/settings")]);
  const names = Object.fromEntries(languages.map(({ code, name }) => [code, name]));
  for (const { code, targets } of languages) {
    for (const target of targets)
      element("pair").add(new Option(`${names[code]} → ${names[target]}`, `${code} ${target}`));
  }
  element("key-field").hidden = !settings.keyRequired;
}

element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  translate();
});
element("text").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  element("form").requestSubmit();
});
element("pair").addEventListener("change", refresh);
element("file").addEventListener(
  "change",
  (event) => event.target.files.length && setPicture(event.target.files[0]),
);
element("remove").addEventListener("click", () => {
  setPicture(null);
  element("file").focus();
});
document.addEventListener("paste", (event) => takePicture(event, event.clipboardData));
document.addEventListener("drop", (event) => takePicture(event, event.dataTransfer));
document.addEventListener(
  "dragover",
  (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
);
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, () => document.body.classList.toggle("dragging", type === "dragover"));
}
loadSettings().catch((error) => (element("error").textContent = error.message));
