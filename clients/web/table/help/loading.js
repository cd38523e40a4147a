// Help and a newcomer's tips are fetched when they are wanted, so a group's first load has neither.
/** @import { Child, Scene, TipFor } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { loadStyle } from "../../kit/layout.js";
import { button } from "../../kit/parts.js";
import { toast } from "../../kit/sheets.js";
import { recall, remember } from "../../kit/storage.js";

const STYLE = "table/help/style.css";
const LESSONS = 2;

/** Never throws. @param {Scene<any>} table @param {"openHelp" | "openDiceKey"} sheet */
export async function showHelp(table, sheet) {
  try {
    const [sheets, own] = await Promise.all([import("./sheets.js"), table.rules.help?.(), loadStyle(STYLE)]);
    sheets[sheet](/** @type {Session} */ (table), own?.default ?? {});
  } catch {
    toast("Help could not be loaded. Reload the page, and try again.");
  }
}

/** It stands beside dice, at a live table. @param {Scene<any>} scene @returns {Child} */
export function diceKeyButton({ live, rules }) {
  const options = { kind: "small quiet", icon: "dice" };
  return live && rules.help && button("Dice key", () => showHelp(live, "openDiceKey"), options);
}

/**
 * @typedef {object} Progress What this browser has been taught.
 * @property {boolean} [skipped]
 * @property {Record<string, { encounter: string, from: number }>} [lessons] By rule set, where its tips last ran.
 */

/** Kept here too, since storage may be off. @type {Progress} */
let progress = recall("tips", {});

/** @param {Progress} changes */
function keep(changes) {
  progress = { ...progress, ...recall("tips", {}), ...changes };
  remember("tips", progress);
}

export const skipTips = () => keep({ skipped: true });

/** Tips run here from this round on, and come unasked nowhere else under these rules. @param {Session} table */
export function startTips({ view: { rules, encounter, round } }, from = Math.max(round, 1)) {
  keep({ skipped: false, lessons: { ...progress.lessons, [rules]: { encounter, from } } });
}

/** Which round of its tips the table is in, or 0. Unasked, they come only to one who plays alone against bots.
 * @param {Session} table */
export function lessonAt({ view, seat, live, gm, rules }) {
  if (!live || !rules.tips || progress.skipped || view.party_table) return 0;
  const isAlone = !gm && Object.entries(view.seats).every(([name, { bot }]) => bot || name === seat);
  const ran = progress.lessons?.[view.rules];
  const from = ran ? ran.encounter === view.encounter && ran.from : isAlone && 1;
  const lesson = from ? Math.max(view.round - from, 0) + 1 : 0;
  return lesson <= LESSONS ? lesson : 0;
}

/** @type {WeakMap<Session, Awaited<[typeof import("./tips.js"), { default: TipFor } | undefined, unknown]>>} */
const loaded = new WeakMap();

/** Its height is fixed, and is kept while it loads, so that no tip moves what is under it. @param {Session} table */
export function tipStrip(table) {
  const lesson = lessonAt(table);
  if (!lesson) return null;
  const load = () => {
    const parts = Promise.all([import("./tips.js"), table.rules.tips?.(), loadStyle(STYLE)]);
    if (!loaded.has(table)) loaded.set(table, new Awaited(parts));
  };
  const { value: [tips, own] = [], error } = loaded.get(table) ?? {};
  const frame = { "aria-label": "Tip", mounted: load };
  return !error && h("aside.tip", frame, own && tips?.tipLine(table, own.default, lesson));
}

/** The milliseconds by which a moment is held longer, because its tip has yet to be read. @param {Session} table */
export function readingTime(table) {
  const [tips, own] = loaded.get(table)?.value ?? [];
  const lesson = lessonAt(table);
  return lesson && tips && own ? tips.timeToRead(table, own.default, lesson) : 0;
}
