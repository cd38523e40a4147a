// Free rolls and the party's table are fetched when they are first wanted, so a fight's first load has none of them.
/** @import { Child, Roller } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { loadStyle } from "../../kit/layout.js";
import { toast } from "../../kit/sheets.js";

/** @param {Session} table */
async function load({ rules }) {
  const style = loadStyle("table/evening/style.css");
  const [cards, roller] = await Promise.all([import("./cards.js"), rules.roller?.(), style]);
  return { ...cards, roller: roller?.default };
}

/** @type {WeakMap<Session, Awaited<typeof import("./cards.js") & { roller?: Roller }>>} */
const loaded = new WeakMap();

/** @param {Session} table */
export function mayRoll({ live, rules, view, gm }) {
  return Boolean(live && rules.roller && view.status !== "opened" && (gm || !view.next));
}

/** Never throws. @param {Session} table */
export async function openFreeRoll(table) {
  try {
    const { openRollSheet, roller } = await load(table);
    if (roller) openRollSheet(table, roller);
  } catch {
    toast("The dice could not be loaded. Reload the page, and try again.");
  }
}

/** The party's table, and what can still be spent on free rolls. @param {Session} table @returns {Child} */
export function eveningCards(table) {
  const { view, rules } = table;
  if (!view.party_table && !(mayRoll(table) && rules.hasOpenRolls?.(view))) return null;
  const parts = loaded.get(table) ?? new Awaited(load(table));
  loaded.set(table, parts);
  return parts.problem() || parts.value?.cards(table, mayRoll(table) ? parts.value.roller : undefined);
}
