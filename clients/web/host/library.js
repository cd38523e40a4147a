// The library on the server: the campaign's at a GM's table, and the host's on the host's page.
/** @import { Ask, Doc } from "../types.js" */
/** @import { LibraryPage, Messages } from "../wire.js" */
import { redraw } from "../kit/dom.js";
import { browserLibrary } from "./editing/browser-library.js";

/** @typedef {{ sheet: Doc, warnings: string[] }} LibraryItem */
/** @typedef {NonNullable<Messages["library_keep"]["origin"]>} Origin */

/** Characters of JSON in one message. A GM's message of this length is within every limit of the server's. */
const BATCH = 240_000;

/** @param {string} text */
export const withoutAccents = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Keyboards differ in their apostrophes, quotes and dashes, so a search sees none. @param {string} text */
const searchable = (text) => withoutAccents(text.replace(/[\p{P}`´ʼʻ]/gu, ""));

/** Whether the text holds every word of the search. @param {string} text @param {string} search */
export const matches = (text, search) =>
  search.split(/[\s\p{Pd}]+/u).every((word) => searchable(text).includes(searchable(word)));

/** @param {LibraryItem[]} items */
function inBatches(items) {
  /** @type {LibraryItem[][]} */
  const batches = [];
  let size = Infinity;
  for (const { sheet, warnings } of items) {
    const length = JSON.stringify({ sheet, warnings }).length;
    if (size + length > BATCH) [size, batches[batches.length]] = [0, []];
    batches[batches.length - 1].push({ sheet, warnings });
    size += length;
  }
  return batches;
}

/** The first of each name. @param {LibraryItem[]} items */
function onePerName(items) {
  const names = new Set();
  return items.filter(({ sheet }) => !names.has(sheet.name) && names.add(sheet.name));
}

export class Library {
  /** By name. @type {Record<string, Doc>} */
  houseRules = {};
  /** The house rules of the latest encounter that was started from it. @type {Doc} */
  lastOptions = {};
  /** Why it could not be read, if it could not. */
  problem = "";
  /** Imports that the server has refused, and why. They can still be used from here. @type {{ items: LibraryItem[], why: string }[]} */
  unsaved = [];
  /** The latest first. @type {LibraryItem[]} */
  #stored = [];
  /** How many the server has. Until it has said, more than are here. */
  #total = Infinity;
  #version = -1;
  /** Requests go one at a time, so that none sees another half done. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #ask;

  /** @param {string} rules @param {Ask} ask @param {Doc[]} [samples] Encounters whose opposition is listed too. */
  constructor(rules, ask, samples = []) {
    this.rules = rules;
    this.#ask = ask;
    const combatants = samples.filter((each) => each.rules === rules).flatMap((each) => each.combatants);
    /** @type {LibraryItem[]} */
    this.sampleFoes = combatants.filter(({ control }) => control === "gm").map((sheet) => ({ sheet, warnings: [] }));
    /** Settles once the house rules are here, or cannot be had. */
    this.opened = this.#read(() => this.#open());
  }

  /** Those that can be removed. */
  get stored() {
    return this.#stored;
  }

  get all() {
    return onePerName([...this.unsaved.flatMap(({ items }) => items), ...this.#stored, ...this.sampleFoes]);
  }

  get isLoading() {
    return this.#stored.length < this.#total && !this.problem;
  }

  /** Brings every item up to date. It never throws, and nor does `keep`. */
  load() {
    return this.#read(async () => {
      await this.#fetchPage(0);
      while (this.#stored.length < this.#total) await this.#fetchPage(this.#stored.length);
    });
  }

  /** Gives the server's reason if it would not keep them all. @param {LibraryItem[]} items @param {Origin} origin */
  keep(items, origin) {
    return this.#inTurn(() => this.#send(structuredClone(items), origin));
  }

  /** @param {string} name */
  remove(name) {
    return this.#inTurn(async () => {
      const { version } = await this.#ask({ type: "library_remove", rules: this.rules, names: [name] });
      const isOnlyChange = version === this.#version + 1 && !this.isLoading;
      if (!isOnlyChange) return void this.load();
      this.#stored = this.#stored.filter(({ sheet }) => sheet.name !== name);
      [this.#version, this.#total] = [version, this.#stored.length];
    });
  }

  async empty() {
    await this.#inTurn(() => this.#ask({ type: "library_remove", rules: this.rules, everyone: true }));
    this.#version = -1;
    await this.load();
  }

  /** @param {string} name @param {Doc | null} options Null removes them. */
  async nameHouseRules(name, options) {
    await this.#inTurn(() => this.#ask({ type: "house_rules", rules: this.rules, name, options }));
    await this.#read(() => this.#fetchPage(0));
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {}).then(redraw);
    return done;
  }

  /** @param {() => Promise<unknown>} work */
  #read(work) {
    return this.#inTurn(() =>
      work().then(
        () => void (this.problem = ""),
        (error) => void (this.problem = error.message),
      ),
    );
  }

  /** Moves this browser's own library in, unless it is in already. */
  async #open() {
    const [old, first] = await Promise.all([browserLibrary(this.rules), this.#fetchPage(0).catch(() => null)]);
    if (old && !first?.arrivals.includes(old.mark)) await this.#send(old.items, "browser", old.mark);
  }

  /** @param {number} after @returns {Promise<LibraryPage>} */
  async #fetchPage(after) {
    const page = await this.#ask({ type: "library", rules: this.rules, after });
    const items = /** @type {LibraryItem[]} */ (page.items);
    if (page.version === this.#version) this.#stored = after ? [...this.#stored, ...items] : this.#stored;
    else if (after) return this.#fetchPage(0);
    else this.#stored = items;
    [this.#version, this.#total] = [page.version, page.total];
    [this.houseRules, this.lastOptions] = [page.house_rules, page.last_options];
    return page;
  }

  /** The last batch goes first, since the latest to arrive is listed first. The mark goes once all have arrived.
   * @param {LibraryItem[]} items @param {Origin} origin @param {string} [mark] */
  async #send(items, origin, mark = "") {
    const batches = inBatches(items);
    try {
      for (; batches.length; batches.pop()) {
        const arrival = batches.length === 1 ? mark : "";
        await this.#ask({
          type: "library_keep",
          rules: this.rules,
          items: batches[batches.length - 1],
          origin,
          arrival,
        });
      }
      return "";
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (origin === "imported" || origin === "browser") this.unsaved.unshift({ items: batches.flat(), why: message });
      return message;
    }
  }
}
