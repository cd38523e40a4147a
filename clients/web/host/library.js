// Every combatant that this browser has imported or played, to be found again by name.
/** @import { Doc } from "../types.js" */
import { recall, remember } from "../kit/storage.js";

/** @typedef {{ sheet: Doc, warnings: string[] }} Shelved */

const MOST = 2500;

/** @param {string} text */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether the text holds every word of the search. @param {string} text @param {string} search */
export const matches = (text, search) =>
  folded(search)
    .split(/\s+/)
    .every((word) => folded(text).includes(word));

/** The first release shelved what it did not know as one minion, or as gear, and said so in a warning. @param {Shelved} shelved */
function withItsQuestions({ sheet, warnings }) {
  const asked = { ...sheet };
  const others = warnings.filter((warning) => {
    const name = /: The weapon (.+) has no stats in the file, and is only listed as gear\./.exec(warning)?.[1];
    const isSizeless = warning.includes(": The file gives no size for the group");
    if (isSizeless) asked.count = "?";
    if (name) {
      const unknown = { name, skill: "?", damage: "?", critical: "?", range: "?", qualities: "?" };
      asked.weapons = [...(asked.weapons ?? []), unknown];
    }
    return !name && !isSizeless;
  });
  return { sheet: asked, warnings: others };
}

export class Library {
  /** @type {Map<string, Library>} */
  static #all = new Map();

  /** @param {string} rules @param {Doc[]} [samples] Encounters whose opposition is listed too. */
  static of(rules, samples = []) {
    const library = Library.#all.get(rules) ?? new Library(rules);
    Library.#all.set(rules, library);
    const foes = samples.filter((each) => each.rules === rules).flatMap((each) => each.combatants);
    library.stock = foes.filter(({ control }) => control === "gm").map((sheet) => ({ sheet, warnings: [] }));
    return library;
  }

  /** @type {Shelved[]} */
  stock = [];

  /** @param {string} rules */
  constructor(rules) {
    this.name = `library:${rules}`;
    /** The latest first. @type {Shelved[]} */
    this.kept = recall(this.name, []).map(withItsQuestions);
  }

  get all() {
    const names = new Set(this.kept.map(({ sheet }) => sheet.name));
    return [...this.kept, ...this.stock.filter(({ sheet }) => !names.has(sheet.name) && names.add(sheet.name))];
  }

  /** Each takes the place of any older one of its name. False if they will not outlast the page. @param {Shelved[]} fresh */
  keep(fresh) {
    const names = new Set(fresh.map(({ sheet }) => sheet.name));
    this.kept = [...structuredClone(fresh), ...this.kept.filter(({ sheet }) => !names.has(sheet.name))].slice(0, MOST);
    return remember(this.name, this.kept);
  }

  clear() {
    this.kept = [];
    remember(this.name, null);
  }
}
