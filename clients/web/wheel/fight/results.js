// What has lately happened, and which clash or test each event of it follows from.
/** @import { Child, EventOf, GameEvent, Scene } from "./types.js" */
import { h } from "../../kit.js";

/**
 * @typedef {object} Told
 * @property {GameEvent} event
 * @property {string} text
 * @property {"clash" | EventOf<"CheckCalled"> | null} of Null for a ruling, a free roll and the like.
 */

/** A commit with any of these is a step of the fight's own. */
const STEPS = new Set(
  `ExchangeBegan VolleyBegan ActionsMet SlotResolved ActionSettled ForfeitsOffered ChoiceOffered RollShown SteelTested
  HesitationBegan CheckResolved`.split(/\s+/),
);
const OF_A_CLASH = new Set(["VolleyBegan", "ActionsMet", "ActionResolved", "HitLanded", "ExchangeBegan"]);

/** The commits that still count, from the start of the last exchange on. @param {Scene} scene */
function recentEntries(scene) {
  const found = [];
  let exchanges = 0;
  for (const entry of scene.entries.toReversed()) {
    if (scene.undone(entry.seq)) continue;
    found.unshift(entry);
    if (entry.events.some(({ type }) => type === "ExchangeBegan") && ++exchanges === 2) break;
  }
  return found;
}

/** A test that the GM calls for goes before all else, and a test of Steel belongs to whatever forced it.
 * @param {Scene} scene @returns {Told[]} */
export function recently(scene) {
  /** @type {EventOf<"CheckCalled">[]} */
  let called = [];
  /** @type {Record<string, Told["of"]>} */
  const shaken = {};
  return recentEntries(scene).flatMap(({ events, story }) => {
    const texts = new Map(story);
    /** @type {Told["of"]} */
    let of = events.some(({ type }) => STEPS.has(type)) ? (called[0] ?? "clash") : null;
    return events.map((event, n) => {
      if (event.type === "CheckCalled") called.push((of = event));
      else if (event.type === "CheckResolved") of = called.shift() ?? null;
      else if (event.type === "FighterRemoved") called = called.filter((each) => each.combatant !== event.combatant);
      else if (event.type === "SteelForced") shaken[event.combatant] = of;
      else if (event.type === "SteelTested" || event.type === "HesitationBegan") of = shaken[event.combatant] ?? of;
      else if (event.type === "RollShown" && event.roll.pool.ability === "steel" && !called.length)
        of = shaken[event.roll.pool.combatant] ?? of;
      else if (OF_A_CLASH.has(event.type)) of = "clash";
      return { event, text: texts.get(n) ?? "", of };
    });
  });
}

/** From the last event of this type on. Empty if there is none. @param {Told[]} told @param {string} type */
export function since(told, type) {
  const start = told.findLastIndex(({ event }) => event.type === type);
  return start < 0 ? [] : told.slice(start);
}

const RESULTS = new Set(
  "ArmorTested DamageApplied SteelTested FighterOut KnockedDown WeaponDropped LockChanged CheckResolved".split(" "),
);
const MOST_LINES = 3;

/** On a phone a prompt pushes the board out of sight, so what led to it stands above it: this volley's results, or else
 * the harm of the last exchange. Those of the seat's own fighters come first.
 * @param {Scene} scene @returns {Child} */
export function upshot(scene) {
  const { control, game } = scene.view;
  const told = recently(scene);
  const exchangeStart = told.findIndex(({ event }) => event.type === "VolleyBegan");
  const span = game.volley ? since(told, "VolleyBegan") : told.slice(Math.max(exchangeStart, 0));
  const played = span.filter(({ of, text }) => of && text);
  const tests = played.filter(({ event }) => event.type === "ActionResolved" && event.outcome);
  const results = played.filter(({ event }) => RESULTS.has(event.type));
  /** @param {Told} line */
  function isMine({ event }) {
    const { combatant, target, source, holder } = /** @type {Record<string, any>} */ (event);
    return [combatant, target, source, holder].some((who) => control[who] === scene.seat);
  }
  const candidates = played.filter((line) => results.includes(line) || (game.volley && tests.includes(line)));
  const lines = [candidates.filter(isMine), tests.filter(isMine), candidates].find(({ length }) => length) ?? [];
  const isQuiet = !game.volley && exchangeStart >= 0 && !results.some(({ event }) => event.type === "DamageApplied");
  return (
    (lines.length > 0 || isQuiet) &&
    h(
      "section.upshot.phone-only",
      { key: "upshot", "data-result": true, "aria-label": "What just happened" },
      lines
        .slice(isQuiet ? -1 : -MOST_LINES)
        .map(({ event, text }) => h("p", { class: isHarm(event) && "harm" }, text)),
      isQuiet && h("p", `Nobody was hurt in exchange ${game.exchange - 1}.`),
    )
  );
}

/** @param {GameEvent} event */
export const isHarm = (event) =>
  event.type === "FighterOut" || (event.type === "DamageApplied" && Boolean(event.wound));

/** @param {Scene} scene @param {{ rule: string, note?: string }} why */
function inWords(scene, { rule, note }) {
  if (rule === "charge_fails") return "a failed Charge";
  return note || (scene.view.game.reference.actions[rule]?.name ?? "the GM's ruling");
}

/** What cost the fighter the action of the latest slot, which is the oldest loss that was still owed.
 * @param {Scene} scene @param {Told[]} earlier @param {string} who */
export function lostTo(scene, earlier, who) {
  /** @type {string[]} */
  let owed = [];
  let blocker = "";
  for (const { event } of earlier) {
    if (event.type === "ActionsMet" && event.acts[who]?.instead === "lost") owed.shift();
    if (event.type === "ActionResolved" && event.row === "block" && event.target === who && event.follows)
      blocker = `${scene.name(event.combatant)}'s `;
    if (event.type === "ActionLost" && event.combatant === who)
      owed.push((event.why.rule === "block" ? blocker : "") + inWords(scene, event.why));
    if (event.type === "FighterAdjusted" && event.combatant === who)
      owed = Array.from({ length: event.fighter.lost_actions }, (_, n) => owed[n] ?? "the GM's ruling");
  }
  return owed[0] ?? "an earlier exchange";
}

/** Why the fighter hesitates. @param {Scene} scene @param {Told[]} earlier @param {string} who */
export function shakenBy(scene, earlier, who) {
  let [forced, cause] = ["", "failed Steel"];
  for (const { event } of earlier) {
    if (!("combatant" in event) || event.combatant !== who) continue;
    if (event.type === "SteelForced") forced = `, after ${inWords(scene, event.why)}`;
    if (event.type === "SteelTested" && !event.outcome.passed) cause = `failed Steel${forced}`;
    if (event.type === "FighterAdjusted" && event.changes.some(({ what }) => what === "hesitating"))
      cause = "the GM's ruling";
  }
  return cause;
}
