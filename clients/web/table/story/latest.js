// On a phone the story is in another tab. So what your last roll came to stays in sight, above the latest line.
/** @import { Entry, GameEvent } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";

/** @typedef {{ entry: Entry, event: GameEvent, text: string }} Told */

const MOST_ENTRIES_BACK = 100;

/** @param {Entry} entry @returns {Told[]} */
const linesOf = (entry) => entry.story.map(([place, text]) => ({ entry, event: entry.events[place], text }));

/** @param {Told} line @param {...string} fields @returns {string[]} */
const idsIn = ({ event }, ...fields) => fields.flatMap((field) => Reflect.get(event, field) || []);

/** The seat's last roll and what came of it, until the seat plays on after someone else has rolled.
 * @param {Session} table @returns {Told[]} */
function ownResult(table) {
  const { rolls = [], outcomes = [] } = table.rules.results ?? {};
  const counts = (/** @type {Entry} */ { seq, aside }) => !aside && !table.undone(seq);
  const lines = table.entries.slice(-MOST_ENTRIES_BACK).filter(counts).flatMap(linesOf);
  const isRoll = (/** @type {Told} */ { event }) => rolls.includes(event.type);
  const isOwn = (/** @type {Told} */ line) => table.view.control[idsIn(line, "combatant")[0]] === table.seat;
  const place = lines.findLastIndex((line) => isRoll(line) && isOwn(line));
  const isRollingAgain = table.prompts.some(({ kind }) => kind === "roll");
  if (place < 0 || isRollingAgain) return [];
  const [roll, ...later] = lines.slice(place);
  const next = later.findIndex((line) => isRoll(line) && line.entry !== roll.entry);
  if (next >= 0 && later.slice(next).some(({ entry }) => entry.seat === table.seat && movesOn(entry))) return [];
  const involved = idsIn(roll, "combatant", "target");
  const cameOfIt = (/** @type {Told} */ line) =>
    outcomes.includes(line.event.type) && idsIn(line, "combatant", "vehicle").some((id) => involved.includes(id));
  return [roll, ...(next < 0 ? later : later.slice(0, next)).filter(cameOfIt)];
}

/** Standing orders and bots play for a seat that may not have looked. @param {Entry} entry */
const movesOn = (entry) => !entry.bot && !entry.events.some(({ type }) => type === "ActedFor");

/** @param {Session} table */
export function latestLines(table) {
  // After the end, each roll is followed by the reveal of its seed, which would hide its result.
  const last = table.entries.findLast(
    ({ story, aside, events }) => story.length && !(aside && events.some(({ type }) => type === "SeedRevealed")),
  );
  if (!last) return null;
  const own = ownResult(table);
  const news = linesOf(last).filter(({ event }) => !own.some((line) => line.event === event));
  /** @param {string} selector @param {Told[]} lines */
  const part = (selector, lines) => lines.length > 0 && h(selector, lines.map(({ text }) => text).join(" "));
  return h(
    "button.latest",
    { onclick: () => (table.tab = "story"), "aria-live": "polite" },
    part("strong", own),
    part("span", news),
  );
}
