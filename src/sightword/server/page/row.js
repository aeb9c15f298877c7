// One row of the grid: its picture, source, translation, doubts and senses.

import { causeOf, distinct } from "./choices.js";
import { fromTemplate, items, node, on, showError } from "./dom.js";

const TAGS_DIFFER = "Your tags differ from the source's.";

const tagsOf = (text) => (text.match(/<[^\s<>]*/g) ?? []).sort().join();

export function rowItem(job, row, pictureAddress, onChange) {
  const item = fromTemplate("row");
  const [image, field, tick] = ["img", "textarea", "input"].map((tag) => item.querySelector(tag));
  const choices = distinct(row.result.choices).filter(({ candidates }) => candidates.length > 1);
  const groups = choices.map((choice) => senseGroup(row, choice, pick));

  function show() {
    if (field.value !== row.translation) field.value = row.translation;
    tick.checked = row.checked;
    item.className = row.needsReview ? "doubtful" : row.checked ? "checked" : "";
    const hasBrokenTags = row.html && row.correction?.typed && tagsOf(row.translation) !== tagsOf(row.text);
    item.querySelector("ul").replaceChildren(...items(hasBrokenTags ? [...row.review, TAGS_DIFFER] : row.review));
    for (const group of groups) group.show();
  }

  async function correct(change) {
    const saved = job.correct(row, change);
    show();
    onChange();
    await saved;
  }

  async function pick(word, term) {
    if (field.readOnly || (row.correction?.typed && !confirm("Replace what you typed with a new translation?"))) return;
    showError(null);
    field.readOnly = item.ariaBusy = true;
    try {
      await job.pickSense(row, word, term);
    } finally {
      field.readOnly = item.ariaBusy = false;
      show();
      onChange();
    }
  }

  if (pictureAddress) Object.assign(image, { src: pictureAddress, hidden: false });
  Object.assign(item.querySelector(".source p"), { textContent: row.text, lang: job.fields.source });
  item.querySelector(".source .note").textContent = row.place;
  Object.assign(field, { lang: job.fields.target, ariaLabel: `Translation of ${row.place}` });
  field.rows = Math.min(8, Math.ceil(row.translation.length / 50) || 1);
  item.querySelector(".senses").append(...groups.map((group) => group.element));
  on(field, "input", () => correct({ translation: field.value, typed: true, checked: true }));
  on(tick, "change", () => correct({ checked: tick.checked }));
  show();
  return item;
}

function senseGroup(row, choice, pick) {
  const note = node("span", { className: "note" });
  const buttons = choice.candidates.map(({ term, sense }) => {
    const button = node("button", { className: "small", title: sense }, term);
    on(button, "click", () => pick(choice.word, term));
    return button;
  });

  function show() {
    const senses = new Map(Object.entries(row.correction?.senses ?? {}));
    const picked = senses.get(choice.word.toLowerCase());
    for (const button of buttons) button.ariaPressed = button.textContent === (picked ?? choice.chosen);
    note.textContent = picked ? "Picked by you." : causeOf(choice);
  }

  const properties = { role: "group", ariaLabel: `Senses of ${choice.word}` };
  return { show, element: node("div", properties, `${choice.word}:`, ...buttons, note) };
}
