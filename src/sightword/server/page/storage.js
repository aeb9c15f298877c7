// The browser's own database. Keys are lists, such as [job, "result", 12].

const VERSION = 1;
const STORE = "entries";

let opened = null;

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(failure(request.error));
  });

const failure = (error) => new Error(`This browser cannot store your work: ${error?.message || error?.name}`);

// In a key, a list sorts after every number and string.
const range = (prefix) => IDBKeyRange.bound(prefix, [...prefix, []]);

async function store(mode) {
  opened ??= outcome(
    Object.assign(indexedDB.open("sightword", VERSION), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore(STORE),
    }),
  );
  return (await opened).transaction(STORE, mode).objectStore(STORE);
}

async function change(work) {
  const entries = await store("readwrite");
  work(entries);
  entries.transaction.commit();
  await new Promise((resolve, reject) => {
    entries.transaction.oncomplete = resolve;
    entries.transaction.onabort = () => reject(failure(entries.transaction.error));
  });
}

export const read = async (key) => outcome((await store("readonly")).get(key));

// A map from the last part of each key that begins with `prefix`.
export async function readUnder(prefix) {
  const entries = await store("readonly");
  const requests = [entries.getAllKeys(range(prefix)), entries.getAll(range(prefix))];
  const [keys, values] = await Promise.all(requests.map(outcome));
  return new Map(keys.map((key, index) => [key.at(-1), values[index]]));
}

export const write = (pairs) => change((entries) => pairs.forEach(([key, value]) => entries.put(value, key)));

export const removeUnder = (...prefixes) =>
  change((entries) => prefixes.forEach((prefix) => entries.delete(range(prefix))));
