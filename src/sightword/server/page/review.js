// The view of one file: its progress, its grid and its downloads.

import { count, element, offerDownload, on, showError } from "./dom.js";
import { showJob, showNewRows } from "./grid.js";
import { Job } from "./job.js";
import { whyBlind } from "./settings.js";

let job = null;
let running = null;

export async function openReview(id) {
  const opened = await Job.open(id);
  if (location.hash !== `#file/${id}`) return;
  job = opened;
  element("job-name").textContent = `${job.name}, ${job.pairName}`;
  element("remarks").textContent = whyBlind(job.fields) || job.remarks.join(" ");
  element("review-view").hidden = false;
  if (element("key-form").hidden) element("job-name").focus();
  showJob(job, summarise);
  await resume();
}

export function closeReview() {
  pause();
  job = null;
}

export async function resume() {
  if (!job || running) return;
  const own = (running = new AbortController());
  showError(null);
  summarise();
  try {
    await job.translateRest(own.signal, () => {
      summarise();
      showNewRows();
    });
  } finally {
    if (running === own) pause();
  }
}

function pause() {
  running?.abort();
  running = null;
  summarise();
}

function summarise() {
  if (!job) return;
  const tally = (test) => job.rows.filter(test).length;
  const [done, doubtful, checked] = [tally((r) => r.result), tally((r) => r.needsReview), tally((r) => r.checked)];
  const isDone = done === job.size;
  const [translated, toReview, read] = [done, doubtful, checked].map((number) => number.toLocaleString("en"));
  const size = isDone ? count(job.size, "row") : `${translated} of ${count(job.size, "row")} translated`;
  const summary = `${size}, ${toReview} to review${checked ? `, ${read} checked` : ""}`;
  if (element("summary").textContent !== summary) element("summary").textContent = summary;
  Object.assign(element("progress"), { max: job.size, value: done, hidden: isDone });
  Object.assign(element("pause"), { hidden: isDone, textContent: running ? "Pause" : "Continue" });
  element("download").disabled = !isDone;
  element("memory").disabled = !checked;
}

async function download(make, name) {
  showError(null);
  offerDownload(await make, name);
}

on("pause", "click", () => (running ? pause() : resume()));
on("download", "click", () => download(job.translatedFile(), job.outputName));
on("memory", "click", () => download(job.memory(), job.outputName.replace(/(\.[^.]*)?$/, ".tmx")));
