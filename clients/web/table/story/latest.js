// On a phone the story is in another tab. So a hit on you, or else your roll, stays in sight above the latest line.
/** @import { Entry, GameEvent } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";

/** @typedef {{ entry: Entry, event: GameEvent, text: string }} Told */
/** @typedef {{ rolls: Told[], outcomes: Told[] }} Act */

const MOST_ENTRIES_BACK = 100;

/** @param {Entry} entry @returns {Told[]} */
const linesOf = (entry) => entry.story.map(([place, text]) => ({ entry, event: entry.events[place], text }));

/** @param {Told} line @param {...string} fields @returns {string[]} */
const idsIn = ({ event }, ...fields) => fields.flatMap((field) => Reflect.get(event, field) || []);

/** @param {Session} table @param {Told} line */
const isOwn = (table, line) => table.view.control[idsIn(line, "combatant")[0]] === table.seat;

/** The rolls of one commit, and what came of them before anyone rolled again. The latest are last.
 * @param {Session} table @returns {Act[]} */
function recentActs(table) {
  const { rolls = [], outcomes = [], isRoutine } = table.rules.results ?? {};
  const counts = (/** @type {Entry} */ { seq, aside }) => !aside && !table.undone(seq);
  /** @type {Act[]} */
  const acts = [];
  for (const line of table.entries.slice(-MOST_ENTRIES_BACK).filter(counts).flatMap(linesOf)) {
    if (rolls.includes(line.event.type) && !isRoutine?.(line.event)) {
      if (acts.at(-1)?.rolls[0].entry !== line.entry) acts.push({ rolls: [], outcomes: [] });
      acts.at(-1)?.rolls.push(line);
    } else if (outcomes.includes(line.event.type)) acts.at(-1)?.outcomes.push(line);
  }
  return acts;
}

/** The seat's roll and what came of it, until someone else has rolled.
 * @param {Session} table @param {Act[]} acts @returns {Told[]} */
function ownResult(table, acts) {
  const act = acts.at(-1);
  const roll = act?.rolls.findLast((line) => isOwn(table, line));
  if (!act || !roll || table.prompts.some(({ kind }) => kind === "roll")) return [];
  const involved = idsIn(roll, "combatant", "target");
  const cameOfIt = (/** @type {Told} */ line) =>
    idsIn(line, "combatant", "vehicle").some((id) => involved.includes(id));
  return [roll, ...act.outcomes.filter(cameOfIt)];
}

/** What someone else's act last did to the seat's own, until the seat plays on.
 * @param {Session} table @param {Act[]} acts */
function hitTaken(table, acts) {
  const hits = acts
    .filter(({ rolls }) => rolls.some((line) => !isOwn(table, line)))
    .map(({ outcomes }) => outcomes.filter((line) => isOwn(table, line)));
  const hit = hits.findLast((lines) => lines.length > 0) ?? [];
  const at = hit.at(-1)?.entry.seq ?? Infinity;
  const playsOn = (/** @type {Entry} */ entry) => entry.seq > at && entry.seat === table.seat && movesOn(entry);
  return table.entries.some(playsOn) ? [] : hit;
}

/** Standing orders and bots play for a seat that may not have looked. @param {Entry} entry */
const movesOn = (entry) =>
  !entry.bot && !entry.aside && entry.story.length > 0 && !entry.events.some(({ type }) => type === "ActedFor");

/** @param {Session} table */
export function latestLines(table) {
  // After the end, each roll is followed by the reveal of its seed, which would hide its result.
  const last = table.entries.findLast(
    ({ story, aside, events }) => story.length && !(aside && events.some(({ type }) => type === "SeedRevealed")),
  );
  if (!last) return null;
  const acts = recentActs(table);
  const [hit, own] = [hitTaken(table, acts), ownResult(table, acts)];
  const first = hit.length ? hit : own;
  const rest = hit.length && own.length ? own : linesOf(last);
  const news = rest.filter(({ event }) => !first.some((line) => line.event === event));
  /** @param {string} selector @param {Told[]} lines */
  const part = (selector, lines) => lines.length > 0 && h(selector, lines.map(({ text }) => text).join(" "));
  return h(
    "button.latest",
    { onclick: () => (table.tab = "story"), "aria-live": "polite" },
    part("strong", first),
    part("span", news),
  );
}
