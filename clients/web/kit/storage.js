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

/** Objects that forms change in place, saved after every draw. */
export class Drafts {
  /** @param {string} name */
  constructor(name) {
    /** @type {Map<string, any>} */
    this.all = new Map(recall(name, []));
    let saved = JSON.stringify([...this.all]);
    const save = () => {
      const latest = [...this.all].slice(-MAX_DRAFTS);
      const text = JSON.stringify(latest);
      if (text !== saved) remember(name, latest);
      saved = text;
    };
    const stopSaving = afterEachDraw(save);
    this.close = () => {
      save();
      stopSaving();
    };
  }

  /** @template {object} T @param {string} name @param {() => T} initial @returns {T} */
  get(name, initial) {
    const draft = this.all.get(name) ?? initial();
    // The ones in use stay at the end, where the limit spares them.
    this.all.delete(name);
    this.all.set(name, draft);
    return draft;
  }

  /** @param {string} name */
  forget(name) {
    this.all.delete(name);
  }
}
