// A file under review. It lives in this browser, and the server keeps nothing of it between calls.
// A person's corrections are stored apart from the model's results, so that no result can overwrite one.

import { post } from "./api.js";
import { reduced } from "./pictures.js";
import { read, readUnder, removeUnder, write } from "./storage.js";

const ROWS_AT_ONCE = 32;
const CHARACTERS_AT_ONCE = 4000;
const PICTURE_BYTES_AT_ONCE = 10_000_000;

export const savedJobs = async () => [...(await readUnder(["jobs"])).values()].sort((a, b) => b.created - a.created);

export const removeJob = (id) => removeUnder(["jobs", id], [id]);

export async function createJob(chosen, pictures, fields, pairName, report) {
  const [name, file] = [chosen.name, new Blob([await chosen.arrayBuffer()])];
  const names = pictures.map(({ path }) => path);
  const opened = await (await post("review/open", { ...fields, pictures: names }, [["file", file, name]])).json();
  const { segments, outputName, remarks } = opened;
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const used = [...new Set(segments.map(({ upload }) => upload))].filter((upload) => upload !== null);
  const about = { id, name, outputName, remarks, fields, pairName, size: segments.length, created: Date.now() };
  try {
    for (const [done, upload] of used.entries()) {
      report(done, used.length);
      await write([[[id, "picture", upload], await reduced(pictures[upload].file)]]);
    }
    await write([[[id, "content"], { file, segments }], [["jobs", id], about]]);
  } catch (error) {
    await removeJob(id);
    throw error;
  }
  return id;
}

class Row {
  constructor(segment, index, result) {
    Object.assign(this, segment, { index, result, correction: undefined });
  }

  get translation() {
    return this.correction?.translation ?? this.result.translation;
  }

  get review() {
    return this.correction?.review ?? this.result?.review ?? [];
  }

  get checked() {
    return Boolean(this.correction?.checked);
  }

  get needsReview() {
    return this.review.length > 0 && !this.checked;
  }
}

export class Job {
  static async open(id) {
    const [about, content, results, pictures] = await Promise.all([
      read(["jobs", id]),
      read([id, "content"]),
      readUnder([id, "result"]),
      readUnder([id, "picture"]),
    ]);
    if (!about) throw new Error("This browser does not have that file. Choose it again.");
    const rows = content.segments.map((segment, index) => new Row(segment, index, results.get(index)));
    const job = Object.assign(new Job(), about, { file: content.file, pictures, rows });
    await job.readCorrections();
    return job;
  }

  // Another tab may have made some.
  async readCorrections() {
    const corrections = await readUnder([this.id, "correction"]);
    for (const [index, correction] of corrections) this.rows[index].correction = correction;
  }

  correct(row, change) {
    row.correction = { translation: row.translation, ...row.correction, ...change };
    return write([[[this.id, "correction", row.index], row.correction]]);
  }

  async translateRest(signal, advance) {
    for (const rows of this.#batches()) {
      const results = await this.#translate(rows, {}, signal);
      await write(rows.map((row, at) => [[this.id, "result", row.index], results[at]]));
      rows.forEach((row, at) => (row.result = results[at]));
      signal.throwIfAborted();
      advance();
    }
  }

  async pickSense(row, word, term) {
    const senses = { ...row.correction?.senses, [word.toLowerCase()]: term };
    const [{ translation, review }] = await this.#translate([row], senses);
    await this.correct(row, { translation, review, senses, typed: false, checked: !review.length });
  }

  async translatedFile() {
    await this.readCorrections();
    const translations = this.rows.map((row) => ({
      text: row.translation,
      review: row.checked ? [] : row.review,
      by_person: row.checked,
    }));
    return (await post("review/file", { ...this.fields, translations }, [["file", this.file, this.name]])).blob();
  }

  async memory() {
    await this.readCorrections();
    const pairs = this.rows.filter((row) => row.checked).map((row) => [row.text, row.translation]);
    return (await post("review/memory", { ...this.fields, pairs })).blob();
  }

  *#batches() {
    let [batch, load] = [[], 0];
    for (const row of this.rows.filter((each) => !each.result)) {
      const bytes = this.pictures.get(row.upload)?.size ?? row.picture?.length ?? 0;
      const share = Math.max(1 / ROWS_AT_ONCE, row.text.length / CHARACTERS_AT_ONCE, bytes / PICTURE_BYTES_AT_ONCE);
      if (batch.length && load + share > 1) {
        yield batch;
        [batch, load] = [[], 0];
      }
      batch.push(row);
      load += share;
    }
    if (batch.length) yield batch;
  }

  async #translate(rows, glossary, signal) {
    const nameOf = (upload) => `upload-${upload}`;
    const segments = rows.map(({ text, html, picture, upload }) => ({
      text,
      html,
      picture: upload === null ? picture : nameOf(upload),
    }));
    const uploads = [...new Set(rows.map(({ upload }) => upload))]
      .filter((upload) => upload !== null)
      .map((upload) => ["image", this.pictures.get(upload), nameOf(upload)]);
    return (await post("review/translate", { ...this.fields, glossary, segments }, uploads, signal)).json();
  }
}
