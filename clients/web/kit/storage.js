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

/**
 * @typedef {object} Owner The prompt whose id a draft is named by.
 * @property {number} question What it asked.
 * @property {number} round When.
 */
/** @typedef {[name: string, value: any, owner?: Owner]} Saved */

/**
 * Objects that forms change in place. Reading one stores nothing: it is saved once it has been changed. A tab writes
 * only those that it has changed itself, so it leaves another tab's alone.
 */
export class Drafts {
  /** Each draft, with its JSON when it was last looked at. @type {Map<string, { value: any, json: string, owner?: Owner }>} */
  #inUse = new Map();
  #key;
  #onchange;
  #stopWatching = afterEachDraw(() => this.saveChanged());

  /** @param {string} key @param {(name: string) => void} [onchange] */
  constructor(key, onchange) {
    this.#key = key;
    this.#onchange = onchange;
  }

  /** If its prompt now asks something else, it starts afresh but for the words typed in `text`.
   * @template {object} T @param {string} name @param {() => T} initial @param {Owner} [owner] @returns {T} */
  get(name, initial, owner) {
    const inUse = this.#inUse.get(name);
    if (inUse && (!owner || inUse.owner?.question === owner.question)) return inUse.value;
    const [, kept, keptFor] = inUse
      ? [name, inUse.value, inUse.owner]
      : (this.#saved.find(([each]) => each === name) ?? []);
    const fits = kept && (!owner || keptFor?.question === owner.question);
    const value = fits ? kept : Object.assign(initial(), kept?.text && { text: kept.text });
    this.#inUse.set(name, { value, json: JSON.stringify(value), owner });
    return value;
  }

  /** @param {string} name */
  forget(name) {
    this.#inUse.delete(name);
    this.#drop(([each]) => each === name);
  }

  /** Forgets the drafts of prompts. @param {(prompt: string, owner: Owner) => boolean} isGone */
  forgetGone(isGone) {
    for (const [name, { owner }] of this.#inUse) if (owner && isGone(name, owner)) this.#inUse.delete(name);
    this.#drop(([name, , owner]) => Boolean(owner && isGone(name, owner)));
  }

  close() {
    this.saveChanged();
    this.#stopWatching();
  }

  saveChanged() {
    for (const [name, draft] of this.#inUse) {
      const json = JSON.stringify(draft.value);
      if (json === draft.json) continue;
      draft.json = json;
      this.#write([...this.#saved.filter(([each]) => each !== name), [name, draft.value, draft.owner]]);
      this.#onchange?.(name);
    }
  }

  /** What storage holds now, with the latest changed last. @returns {Saved[]} */
  get #saved() {
    return recall(this.#key, []);
  }

  /** @param {(saved: Saved) => boolean} isUnwanted */
  #drop(isUnwanted) {
    const saved = this.#saved;
    if (saved.some(isUnwanted)) this.#write(saved.filter((each) => !isUnwanted(each)));
  }

  /** @param {Saved[]} saved */
  #write(saved) {
    remember(this.#key, saved.length ? saved.slice(-MAX_DRAFTS) : null);
  }
}
