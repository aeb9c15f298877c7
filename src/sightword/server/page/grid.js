// The rows of a file, the most doubtful first, a page at a time.

import { element, on } from "./dom.js";
import { rowItem } from "./row.js";

const ROWS_ON_A_PAGE = 50;

let job = null;
let onChange = null;
let listed = [];
let drawn = [];
let first = 0;
const addresses = new Map();

export function showJob(shown, changed) {
  [job, onChange] = [shown, changed];
  addresses.forEach((address) => URL.revokeObjectURL(address));
  addresses.clear();
  element("search").value = "";
  element("only-doubtful").checked = false;
  list(0);
}

// Rows must not move under someone who is working on them.
export function showNewRows() {
  const inUse = first > 0 || element("rows").matches(":focus-within") || element("rows").querySelector("li:hover");
  if (inUse) element("catch-up").hidden = false;
  else list(0);
}

// The order is settled here, so that checking a row does not shift the pages.
function list(start) {
  const sought = element("search").value.trim().toLowerCase();
  const matches = (row) => !sought || `${row.text}\n${row.translation}\n${row.place}`.toLowerCase().includes(sought);
  const onlyDoubtful = element("only-doubtful").checked;
  const rank = (row) => (row.needsReview ? 1 + row.result.doubt : 0);
  listed = job.rows.filter((row) => row.result && (row.needsReview || !onlyDoubtful) && matches(row));
  listed.sort((a, b) => rank(b) - rank(a));
  element("catch-up").hidden = true;
  draw(start);
}

function draw(start) {
  first = start;
  const rows = listed.slice(first, first + ROWS_ON_A_PAGE);
  if (!rows.length || rows.length !== drawn.length || rows.some((row, at) => row !== drawn[at])) {
    element("rows").replaceChildren(...rows.map((row) => rowItem(job, row, pictureAddress(row), onChange)));
  }
  drawn = rows;
  const [from, to, total] = [first + 1, first + rows.length, listed.length].map((n) => n.toLocaleString("en"));
  element("range").textContent = rows.length ? `${from} to ${to} of ${total}` : "No rows to show";
  element("previous").disabled = first === 0;
  element("next").disabled = first + rows.length >= listed.length;
}

// Never the file's own address, which the browser would fetch.
function pictureAddress({ upload, picture }) {
  if (upload === null) return picture?.startsWith("data:image/") ? picture : null;
  if (!addresses.has(upload)) addresses.set(upload, URL.createObjectURL(job.pictures.get(upload)));
  return addresses.get(upload);
}

function turn(change) {
  change();
  element("rows").focus({ preventScroll: true });
  element("filters").scrollIntoView();
}

on("search", "input", () => list(0));
on("only-doubtful", "change", () => list(0));
on("catch-up", "click", () => turn(() => list(0)));
on("previous", "click", () => turn(() => draw(first - ROWS_ON_A_PAGE)));
on("next", "click", () => turn(() => draw(first + ROWS_ON_A_PAGE)));
