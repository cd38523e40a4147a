// The latest check, with all that has come of it.
/** @import { CheckRolled, Child, Entry, GameEvent, Scene } from "../types.js" */
import { bringIntoSight, diceKeyButton, h } from "../../../kit.js";
import { thrown } from "../../dice.js";

const ENTRIES_SEARCHED = 60;
const HARM = ["DamageApplied", "VehicleDamaged", "CriticalSuffered", "VehicleCrippled"];
const LEFT_TO_THE_STORY = ["SymbolsSpent", "ChanceGiven"];
/** After one of these, the last check is no longer the news of a turn. */
const FRESH_START = ["RoundStarted", "TurnStarted", "ActionGained"];

/** Initiative is rolled by everyone at once, so its dice are not drawn.
 * @param {GameEvent} event @returns {event is CheckRolled} */
export const showsDice = (event) => event.type === "CheckRolled" && event.purpose !== "initiative";

/** @param {Scene} scene */
const standing = (scene) => scene.entries.slice(-ENTRIES_SEARCHED).filter(({ seq }) => !scene.undone(seq));

/** Their last attack or argument. @param {Scene} scene @param {string} combatant */
export function lastAgainstAFoe(scene, combatant) {
  const checks = standing(scene).flatMap(({ events }) => events.filter(showsDice));
  return checks.findLast((check) => check.combatant === combatant && ["attack", "argument"].includes(check.purpose));
}

/** Its lines from this place on, short of the next turn. @param {Entry} entry @param {number} from */
function toldFrom({ events, story }, from) {
  const end = events.findIndex(({ type }, place) => place > from && ["RoundStarted", "TurnStarted"].includes(type));
  const lines = story.filter(([place]) => place >= from && (end < 0 || place < end));
  return lines.map(([place, text]) => ({ event: events[place], text }));
}

/** The last check that still stands, with the hits and criticals that its symbols have bought since.
 * @param {Scene} scene @param {string} [combatant] */
export function latestResult(scene, combatant) {
  const entries = standing(scene);
  const isMeant = (/** @type {GameEvent} */ event) => showsDice(event) && (!combatant || event.combatant === combatant);
  const at = entries.findLastIndex(({ events }) => events.some(isMeant));
  if (at < 0) return null;
  const [entry, ...later] = entries.slice(at);
  const place = entry.events.findIndex(isMeant);
  const has = (/** @type {Entry} */ { events }, /** @type {string[]} */ types) =>
    events.some(({ type }) => types.includes(type));
  const purchases = later.filter((each) => has(each, ["SymbolsSpent"]) && has(each, HARM));
  const lines = [...toldFrom(entry, place), ...purchases.flatMap((each) => toldFrom(each, 0))].filter(
    ({ event }) => !LEFT_TO_THE_STORY.includes(event.type),
  );
  const since = [...entry.events.slice(place), ...later.flatMap(({ events }) => events)];
  const drawn = lines.map(({ event, text }) =>
    showsDice(event)
      ? thrown(event, text, diceKeyButton(scene))
      : h("p", HARM.includes(event.type) ? h("b", text) : text),
  );
  return {
    roller: /** @type {CheckRolled} */ (entry.events[place]).combatant,
    isNews: !since.some(({ type }) => FRESH_START.includes(type)),
    /** @param {boolean} inSight Whether the page scrolls to it when it comes, and when it grows. @returns {Child} */
    draw: (inSight) =>
      h(
        "div.stack.tight.st-result",
        {
          key: `${(purchases.at(-1) ?? entry).seq}:${inSight}`,
          "data-result": true,
          mounted: inSight && bringIntoSight,
        },
        drawn,
      ),
  };
}
