// This tab's uploads, kept in the browser so that a reload or a restarted server loses none.
// Each tab has copies of its own, under "TAB DIGEST". Release 0.1 kept them under the digest alone.
import { keep, recall } from "./kept.js";
import { tabs } from "./tabs.js";
import { dropWithheld } from "./withheld.js";

const HOUR = 3600 * 1000;
/** A lecture hall's computers are shared, so nothing stays for long after its last use. */
const MOST_MILLISECONDS = 24 * HOUR;
/** Of files that the tab no longer uses, but that Back may return to. */
const [MOST_SPARES, MOST_SPARE_BYTES] = [40, 110 * 2 ** 20];

/** @typedef {{id: string, name: string, size: number}} Upload `id` is the server's digest of the content */
/** @typedef {{id: string, content: Blob, time: number}} Copy */

/** @template Value @param {IDBRequest<Value>} request @returns {Promise<Value>} */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @template Value @param {(files: IDBObjectStore) => Value} use */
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

/** Every tab's copies, newest first, and none if storage is forbidden. @returns {Promise<Copy[]>} */
async function copies() {
  const all = await withFiles((files) => answer(files.getAll())).catch(() => []);
  return all.sort((one, other) => other.time - one.time);
}

/** @param {Copy[]} unwanted */
async function discard(unwanted) {
  if (unwanted.length) await withFiles((files) => unwanted.forEach(({ id }) => files.delete(id))).catch(() => {});
}

/** The name of the tab that made it. @param {Copy} copy */
export function ownerOf(copy) {
  return copy.id.split(" ")[0];
}

/** Fires "change" whenever it has looked at what is really stored. */
class Vault extends EventTarget {
  /** Once the browser is being cleared, nothing more may be written. */
  isClosed = false;
  /** False from "Forget it" until the visitor asks for copies again. */
  keeping = true;
  /** @type {Upload[]} those of the present state */
  needed = [];
  /** @type {Copy[]} */
  stored = [];
  /** @type {Set<string>} */
  refused = new Set();
  /** @type {Set<string>} on their way from the server */
  asked = new Set();
  /** @type {File | undefined} the file last chosen or dropped, which need not be fetched back from the server */
  chosen;
  /** @type {(id: string) => void} */
  ask = () => {};
  work = Promise.resolve();

  /** @param {(id: string) => void} ask has the server send a file's content, for `receive` */
  open(ask) {
    Object.assign(this, { ask, keeping: recall("keeping") ?? true });
    // The browser may evict a copy at any time, and says nothing of it.
    document.addEventListener("visibilitychange", () => this.tend());
    setInterval(() => this.tend(), 30_000);
  }

  /** The needed files of which this tab has no copy. */
  get unkept() {
    return this.needed.filter(({ id }) => !this.own(id));
  }

  /** Whether a copy is on its way. */
  get isBusy() {
    return this.keeping && this.unkept.some(({ id }) => !this.refused.has(id));
  }

  /** @param {string} id */
  own(id) {
    return this.stored.find((copy) => copy.id === `${tabs.name} ${id}`);
  }

  /** This tab's copy, or another's. @param {string} id */
  any(id) {
    return this.own(id) ?? this.stored.find((copy) => copy.id.endsWith(id));
  }

  /** @param {string} id @returns {Promise<Blob | undefined>} */
  async fetch(id) {
    await this.inTurn(() => {});
    return this.keeping ? this.any(id)?.content : undefined;
  }

  /** Make sure of a copy of each needed file, and let go of what is old. */
  tend(needed = this.needed) {
    const isNew = (/** @type {Upload} */ { id }) => !this.needed.some((each) => each.id === id);
    const picked = needed.find((each) => isNew(each) && each.name === this.chosen?.name && each.size === this.chosen.size);
    // A File only points at the disk, where it may change.
    const bytes = picked && this.chosen?.arrayBuffer().then((buffer) => new Blob([buffer]), () => undefined);
    if (picked) this.chosen = undefined;
    this.needed = needed;
    this.asked = new Set([...this.asked].filter((id) => needed.some((each) => each.id === id)));
    this.dispatchEvent(new Event("change"));
    return this.inTurn(async () => {
      await discard(this.surplus());
      dropWithheld(({ time }) => time < Date.now() - MOST_MILLISECONDS);
      for (const { id } of this.keeping ? needed : []) {
        if (this.refused.has(id) || Date.now() - (this.own(id)?.time ?? 0) < HOUR) continue;
        const content = this.any(id)?.content ?? (id === picked?.id ? await bytes : undefined);
        if (content) await this.store(id, content);
        else if (!this.asked.has(id)) {
          this.asked.add(id);
          this.ask(id);
        }
      }
    });
  }

  /** @param {string} id @param {Blob} content */
  receive(id, content) {
    return this.inTurn(async () => {
      this.asked.delete(id);
      if (this.keeping) await this.store(id, content);
    });
  }

  /** Start or stop keeping copies, in this tab alone. @param {boolean} keeping */
  allow(keeping) {
    keep("keeping", (this.keeping = keeping));
    this.refused.clear();
    return this.tend();
  }

  /** @param {(copy: Copy) => boolean} isUnwanted */
  discard(isUnwanted) {
    return this.inTurn(() => discard(this.stored.filter(isUnwanted)));
  }

  close() {
    this.isClosed = true;
    this.keeping = false;
  }

  surplus() {
    const inUse = new Set(this.needed.map(({ id }) => this.own(id)));
    let [count, bytes] = [0, 0];
    return this.stored.filter((copy) => {
      if (inUse.has(copy)) return false;
      if (copy.time < Date.now() - MOST_MILLISECONDS) return true;
      // Until a state has come, it is not known which are spare.
      return inUse.size > 0 && ownerOf(copy) === tabs.name && (++count > MOST_SPARES || (bytes += copy.content.size) > MOST_SPARE_BYTES);
    });
  }

  /** @param {string} id @param {Blob} content */
  async store(id, content) {
    await withFiles((files) => files.put({ id: `${tabs.name} ${id}`, content, time: Date.now() })).catch(() => this.refused.add(id));
  }

  /** One piece of work at a time, each between two looks at the storage. @param {() => Promise<void> | void} act */
  inTurn(act) {
    return (this.work = this.work.then(async () => {
      this.stored = await copies();
      await act();
      this.stored = await copies();
      this.dispatchEvent(new Event("change"));
    }));
  }
}

export const vault = new Vault();
