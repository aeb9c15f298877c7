// Which view is shown, and where dropped files go.

import { element, on, showError } from "./dom.js";
import { droppedFiles, isPicture } from "./pictures.js";
import { closeReview, openReview, resume } from "./review.js";
import { setPicture, translate } from "./sentence.js";
import { loadSettings } from "./settings.js";
import { addFiles, listJobs } from "./upload.js";

async function route() {
  const [view, id] = location.hash.split("/");
  const isFile = view === "#file";
  closeReview();
  element("sentence-view").hidden = isFile;
  element("file-view").hidden = !isFile || Boolean(id);
  element("review-view").hidden = true;
  element("settings").hidden = isFile && Boolean(id);
  for (const link of document.querySelectorAll("header a")) link.ariaCurrent = (link.hash === "#file") === isFile;
  if (isFile) await (id ? openReview(id) : listJobs());
}

async function drop(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  const found = await droppedFiles(event.dataTransfer);
  if (!element("sentence-view").hidden && found.length === 1 && isPicture(found[0].file)) {
    return setPicture(found[0].file);
  }
  location.hash = "#file";
  addFiles(found);
}

on(window, "hashchange", () => {
  showError(null);
  return route();
});
on("key-form", "submit", () => {
  element("key-form").hidden = true;
  return Promise.all([translate(), resume()]);
});
on(document, "drop", drop);
on(document, "dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
for (const type of ["dragover", "dragleave", "drop"]) {
  on(document, type, () => document.body.classList.toggle("dragging", type === "dragover"));
}
loadSettings().catch(showError).then(route).catch(showError);
