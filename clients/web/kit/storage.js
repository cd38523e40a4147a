// What this browser remembers. Storage can be switched off or full, and play goes on without it.
import { afterEachDraw } from "./dom.js";

const PREFIX = "tiltyard:";
const MAX_DRAFTS = 80;

/** @template T @param {string} name @param {T} fallback @returns {T} */
export function recall(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** False if it could not be kept. @param {string} name @param {unknown} value Null forgets it. */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Objects that forms change in place. Reading one stores nothing: it is saved once it has been changed. */
export class Drafts {
  /** Each draft, with its JSON when it was last looked at. @type {Map<string, { value: any, json: string }>} */
  #inUse = new Map();
  /** What storage holds, with the latest changed last. @type {Map<string, any>} */
  #saved;
  #key;
  #stopWatching = afterEachDraw(() => this.#saveChanged());

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
    this.#saved = new Map(recall(key, []));
  }

  /** @template {object} T @param {string} name @param {() => T} initial @returns {T} */
  get(name, initial) {
    if (!this.#inUse.has(name)) {
      const value = this.#saved.get(name) ?? initial();
      this.#inUse.set(name, { value, json: JSON.stringify(value) });
    }
    return this.#inUse.get(name)?.value;
  }

  /** @param {string} name */
  forget(name) {
    this.#inUse.delete(name);
    if (this.#saved.delete(name)) this.#write();
  }

  close() {
    this.#saveChanged();
    this.#stopWatching();
  }

  #saveChanged() {
    let changed = false;
    for (const [name, draft] of this.#inUse) {
      const json = JSON.stringify(draft.value);
      if (json === draft.json) continue;
      draft.json = json;
      this.#saved.delete(name);
      this.#saved.set(name, draft.value);
      changed = true;
    }
    if (changed) this.#write();
  }

  #write() {
    remember(this.#key, [...this.#saved].slice(-MAX_DRAFTS));
  }
}
