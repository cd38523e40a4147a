// Every combatant that this browser has imported or played, to be found again by name.
/** @import { Doc } from "../types.js" */
import { recall, remember } from "../kit/storage.js";

/** @typedef {{ sheet: Doc, warnings: string[] }} LibraryItem */

const MAX_ITEMS = 2500;

/** @param {string} text */
export const withoutAccents = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether the text holds every word of the search. @param {string} text @param {string} search */
export const matches = (text, search) =>
  withoutAccents(search)
    .split(/\s+/)
    .every((word) => withoutAccents(text).includes(word));

/**
 * Upgrades an item that the first release stored. That release guessed at a group's size or left out a weapon, where
 * this one asks. Its warning, whose words can no longer change, is the only record of the guess.
 * @param {LibraryItem} item
 */
function upgraded({ sheet, warnings }) {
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

/** By storage key. It outlasts a screen, since storage may be full or off. @type {Map<string, LibraryItem[]>} */
const keptItems = new Map();

export class Library {
  /** @param {string} rules @param {Doc[]} samples Encounters whose opposition is listed too. */
  constructor(rules, samples) {
    this.key = `library:${rules}`;
    const combatants = samples.filter((each) => each.rules === rules).flatMap((each) => each.combatants);
    /** @type {LibraryItem[]} */
    this.sampleFoes = combatants.filter(({ control }) => control === "gm").map((sheet) => ({ sheet, warnings: [] }));
  }

  /** The latest first. */
  get kept() {
    const items = keptItems.get(this.key) ?? recall(this.key, []).map(upgraded);
    keptItems.set(this.key, items);
    return items;
  }

  get all() {
    const names = new Set(this.kept.map(({ sheet }) => sheet.name));
    return [...this.kept, ...this.sampleFoes.filter(({ sheet }) => !names.has(sheet.name) && names.add(sheet.name))];
  }

  /** Each takes the place of any older one of its name. False if they will not outlast the page. @param {LibraryItem[]} fresh */
  keep(fresh) {
    const names = new Set(fresh.map(({ sheet }) => sheet.name));
    const others = this.kept.filter(({ sheet }) => !names.has(sheet.name));
    keptItems.set(this.key, [...structuredClone(fresh), ...others].slice(0, MAX_ITEMS));
    return remember(this.key, this.kept);
  }

  clear() {
    keptItems.set(this.key, []);
    remember(this.key, null);
  }
}
