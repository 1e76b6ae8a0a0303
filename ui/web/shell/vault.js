// The visitor's uploads, kept in their own browser so that a reload or a restarted server loses none.

const MOST_FILES = 4;
const MOST_MILLISECONDS = 24 * 3600 * 1000;

/** @typedef {{id: string, name: string, size: number}} Upload `id` is the server's digest of the content */

/** @type {File | undefined} the file last chosen or dropped, which need not be fetched back from the server */
let chosen;
/** @type {Set<string>} */
const seen = new Set();

export function watchForFiles() {
  addEventListener("change", ({ target }) => (chosen = /** @type {HTMLInputElement} */ (target).files?.[0] ?? chosen), true);
  addEventListener("drop", ({ dataTransfer }) => (chosen = dataTransfer?.files[0]), true);
}

/** @template Value @param {IDBRequest<Value>} request @returns {Promise<Value>} */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @template Value @param {(files: IDBObjectStore) => Promise<Value>} use */
async function withFiles(use) {
  const opening = indexedDB.open("clusterlab");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "id" });
  const database = await answer(opening);
  const transaction = database.transaction("files", "readwrite");
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [value] = await Promise.all([use(transaction.objectStore("files")), ended]).finally(() => database.close());
  return value;
}

/** Drop what is old, since a lecture hall's computers are shared. */
export function prune(most = MOST_FILES) {
  return withFiles(async (files) => {
    const newestFirst = (await answer(files.getAll())).sort((one, other) => other.time - one.time);
    newestFirst.forEach(({ id, time }, place) => (place >= most || time < Date.now() - MOST_MILLISECONDS) && files.delete(id));
  });
}

/** @param {string} id @param {Blob} content */
export async function store(id, content) {
  await withFiles(async (files) => files.put({ id, content, time: Date.now() }));
  await prune();
}

/** @param {string} id @returns {Promise<Blob | undefined>} */
export function fetchKept(id) {
  return withFiles(async (files) => (await answer(files.get(id)))?.content);
}

export function forgetAll() {
  seen.clear();
  return prune(0);
}

/** Keep an upload if its content is at hand. @param {Upload} upload @returns {Promise<boolean>} false if the server must send it */
export async function secure({ id, name, size }) {
  if (seen.has(id)) return true;
  seen.add(id);
  const file = chosen?.name === name && chosen.size === size ? chosen : undefined;
  chosen = undefined;
  // A File only points at the disk, where it may change.
  const content = file ? new Blob([await file.arrayBuffer()]) : await fetchKept(id);
  if (content) await store(id, content);
  return Boolean(content);
}
