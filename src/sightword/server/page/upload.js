// Choosing a file with its pictures, and the list of those chosen before.

import { count, element, node, on, showError } from "./dom.js";
import { createJob, removeJob, savedJobs } from "./job.js";
import { isPicture } from "./pictures.js";
import { chosenPairName, chosenSettings, hasKnownSuffix } from "./settings.js";

let documents = [];
const pictures = new Map();

// `found` are {path, file}. Pictures add up, and a new file takes the place of the last.
export function addFiles(found) {
  showError(null);
  for (const each of found.filter(({ file }) => isPicture(file))) pictures.set(each.path, each);
  const others = found.filter(({ file }) => !isPicture(file));
  const known = others.filter(({ path }) => hasKnownSuffix(path));
  if (others.length) documents = known.length ? known : others;
  showChosen();
}

function showChosen() {
  const names = documents.map(({ path }) => path.replace(/^\//, ""));
  const choice = node("select", { id: "document", ariaLabel: "File to translate" }, ...names.map((n) => new Option(n)));
  const file = names.length > 1 ? choice : (names[0] ?? "No file");
  element("chosen").replaceChildren(file, ` with ${count(pictures.size, "picture")}`);
}

async function start() {
  showError(null);
  if (!documents.length) throw new Error("Choose a file to translate.");
  const { file } = documents[element("document")?.selectedIndex ?? 0];
  const fields = {
    ...chosenSettings(),
    text_column: element("text-columns").value.split("\n").filter((name) => name.trim()),
    image_column: element("image-column").value,
    encoding: element("encoding").value.trim(),
  };
  const button = Object.assign(element("start"), { disabled: true, textContent: "Reading the file…" });
  const report = (done, total) => (button.textContent = `Reading picture ${done + 1} of ${total}…`);
  try {
    location.hash = `#file/${await createJob(file, [...pictures.values()], fields, chosenPairName(), report)}`;
  } catch (error) {
    if (/column|encoding/.test(error.message)) element("file-options").open = true;
    throw error;
  } finally {
    Object.assign(button, { disabled: false, textContent: "Translate the file" });
  }
}

export async function listJobs() {
  const jobs = await savedJobs();
  element("saved").hidden = !jobs.length;
  element("jobs").replaceChildren(...jobs.map(jobItem));
}

function jobItem({ id, name, pairName, size, created }) {
  const remove = node("button", { className: "small", ariaLabel: `Remove ${name}` }, "Remove");
  on(remove, "click", async () => {
    if (!confirm(`Remove ${name}, with its translations and your corrections, from this browser?`)) return;
    await removeJob(id);
    await listJobs();
    element("files").focus();
  });
  const details = `${pairName}, ${count(size, "row")}, ${new Date(created).toLocaleString()}`;
  const note = node("span", { className: "note wide" }, details);
  return node("li", { className: "line" }, node("a", { href: `#file/${id}` }, name), note, remove);
}

on("files", "change", ({ target }) => {
  addFiles([...target.files].map((file) => ({ path: file.name, file })));
  target.value = "";
});
on("file-form", "submit", start);
on("file-form", "reset", () => {
  documents = [];
  pictures.clear();
  showChosen();
});
showChosen();
