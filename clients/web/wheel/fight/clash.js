// The latest actions to meet: who did what to whom, the cell, both pools, the dice, and what came of it.
/** @import { Act, Child, EventOf, GameEvent, Roll, Scene } from "./types.js" */
import { card, chip, h } from "../../kit.js";
import { poolWords, rollDice, testLine } from "../dice.js";
import { moveFace, tint, title } from "./moves.js";

/** @typedef {{ event: GameEvent, text: string }} Told */

const AFTERMATH = new Set(
  `HitLanded ArmorTested DamageApplied SteelTested HesitationBegan FighterOut KnockedDown GotUp LockChanged Rallied
  AdvantageTaken StanceChanged WeaponDropped WeaponDrawn ModifierAdded ActionLost ArthaSpent Parted`.split(/\s+/),
);

/** @type {Record<string, string>} */
const INSTEAD = {
  hesitation: "Hesitates",
  flinch: "Hesitates",
  wounds: "Too hurt",
  lost: "Action lost",
  broken: "Broken off",
  no_target: "No target",
};

/** @template {GameEvent["type"]} K @param {GameEvent[]} events @param {K} type */
const ofType = (events, type) => /** @type {EventOf<K>[]} */ (events.filter((event) => event.type === type));

/** The events that still count, from the last of this type on. @param {Scene} scene @param {string} type */
function since(scene, type) {
  /** @type {Told[]} */
  const found = [];
  for (const { seq, events, story } of scene.entries.toReversed()) {
    if (scene.undone(seq)) continue;
    const texts = new Map(story);
    const start = events.findLastIndex((event) => event.type === type);
    found.unshift(...events.map((event, n) => ({ event, text: texts.get(n) ?? "" })).slice(Math.max(start, 0)));
    if (start >= 0) return found;
  }
  return [];
}

/** Each two who meet, once. @param {Record<string, Act>} acts @param {EventOf<"ActionResolved">[]} results */
function meetings(acts, results) {
  const aimed = [
    ...Object.entries(acts).map(([who, { move, instead }]) => [who, instead ? "" : (move.target ?? "")]),
    ...results.map(({ combatant, target = "" }) => [combatant, target]),
  ];
  const met = new Set(aimed.filter(([, foe]) => foe).flat());
  const real = aimed.filter(([who, foe]) => foe || !met.has(who));
  return [...new Map(real.map((two) => [String(two.toSorted()), two])).values()];
}

/** @param {Scene} scene @param {EventOf<"ActionResolved">} result @param {boolean} several */
function reading(scene, { row, cell, outcome, follows }, several) {
  const score = outcome && `${outcome.total} against ${outcome.against ? "" : "Ob "}${outcome.obstacle}`;
  return h(
    "div.reading",
    h(
      "p.wrap",
      several && h("b", title(scene, row)),
      cell && outcome && h("span.cell", { title: scene.view.game.reference.legend[cell] }, cell),
      outcome ? h("span.hint", `${outcome.odds}% chance`) : h("span.hint", follows ? "The GM rules" : "No effect"),
    ),
    outcome && [
      rolled(scene, outcome.roll),
      chip(score, outcome.passed ? "good" : "", outcome.passed ? "check" : "close"),
      h("span.spoken", outcome.passed ? "passes" : "fails"),
    ],
  );
}

/** @param {Scene} scene @param {Roll} roll */
const rolled = (scene, roll) => [h("p.hint", poolWords(scene, roll.pool)), rollDice(roll)];

/** @param {Scene} scene @param {string} who @param {string} foe @param {Act | undefined} act @param {GameEvent[]} events */
function corner(scene, who, foe, act, events) {
  const results = ofType(events, "ActionResolved");
  const own = results.filter(({ combatant, target = "" }) => combatant === who && (target === foe || !target));
  const resisting = results.find(({ combatant, target }) => combatant === foe && target === who)?.outcome?.against;
  const shown = ofType(events, "RollShown").filter(({ roll }) => roll.pool.combatant === who);
  const unread = new Map(shown.map(({ key, roll }) => [key, roll]));
  const elsewhere = act?.move.target && foe && act.move.target !== foe;
  const played = act && !act.instead && !elsewhere;
  return h(
    "div.corner",
    h("p.row", scene.crest(who), h("b.clipped", scene.name(who))),
    played
      ? h("div.slot.turned", { class: tint(scene, act.move.action) }, moveFace(scene, { ...act.move, target: "" }))
      : h(
          "div.slot.empty",
          INSTEAD[act?.instead ?? ""] ?? (elsewhere ? `Busy with ${scene.name(act.move.target ?? "")}` : "No action"),
        ),
    own.map((result) => reading(scene, result, own.length > 1)),
    resisting && !own.some(({ outcome }) => outcome) && h("div.reading", rolled(scene, resisting)),
    !results.length && !elsewhere && [...unread.values()].map((roll) => h("div.reading", rolled(scene, roll))),
  );
}

/** A volley that has only been turned over shows its first actions. @param {GameEvent[]} events */
function firstActions(events) {
  const revealed = ofType(events, "VolleyRevealed").filter(({ moves }) => moves.length);
  return { slot: 1, acts: Object.fromEntries(revealed.map(({ combatant, moves }) => [combatant, { move: moves[0] }])) };
}

/** The meeting that each event of the aftermath belongs to. @param {Told[]} aftermath @param {string[][]} all */
function meetingsOf(aftermath, all) {
  let latest = all[0];
  return aftermath.map(({ event }) => {
    const { combatant, target, foe, source, holder } = /** @type {Record<string, any>} */ (event);
    // An event that names one fighter alone, as an armor roll does, follows from the one before it.
    const own = [latest, ...all].filter((two) => two?.includes(combatant));
    latest = own.find((two) => two.includes(target ?? foe ?? source ?? holder)) ?? own[0] ?? latest;
    return latest;
  });
}

/** @param {Scene} scene @returns {Child} */
export function clashCard(scene) {
  const [began, ...volley] = since(scene, "VolleyBegan");
  if (began?.event.type !== "VolleyBegan") return null;
  const number = began.event.volley;
  const start = volley.findLastIndex(({ event }) => event.type === "ActionsMet");
  const end = volley.findIndex(({ event }) => event.type === "ExchangeBegan");
  const told = volley.slice(Math.max(start, 0), end < 0 ? undefined : end);
  const events = told.map(({ event }) => event);
  const { acts, slot } = ofType(events, "ActionsMet")[0] ?? firstActions(events);
  const all = meetings(acts, ofType(events, "ActionResolved"));
  const mine = (/** @type {string[]} */ two) => Number(two.some((who) => scene.view.control[who] === scene.seat));
  const aftermath = told.filter(({ event, text }) => text && AFTERMATH.has(event.type));
  const homes = meetingsOf(aftermath, all);
  /** @param {string[]} two */
  function meeting(two) {
    const [left, right] = two.filter(Boolean).sort((one, other) => scene.side(one) - scene.side(other));
    const lines = aftermath.filter((_, n) => homes[n] === two);
    return h(
      "li.meeting",
      { key: `${number}/${slot}/${two}`, class: !right && "lone" },
      corner(scene, left, right ?? "", acts[left], events),
      right && corner(scene, right, left, acts[right], events),
      lines.length > 0 &&
        h(
          "div.aftermath",
          lines.map(({ event, text }) => storyLine(event, text) ?? h("p", text)),
        ),
    );
  }
  const heading = `${end < 0 ? "Volley" : "Last exchange, volley"} ${number}, action ${slot}`;
  return (
    all.length > 0 &&
    card(
      { class: "clash", key: "clash", title: heading },
      h("ul.meetings", all.toSorted((a, b) => mine(b) - mine(a)).map(meeting)),
    )
  );
}

/** An event's words with its dice. Undefined where words are enough. @param {GameEvent} event @param {string} text */
export function storyLine(event, text) {
  const cell = event.type === "ActionResolved" ? event.cell : undefined;
  if ("outcome" in event && event.outcome) return h("div", h("p", text), testLine(event.outcome, cell));
  if (event.type === "FreeRollMended" && event.now) return h("div", h("p", text), testLine(event.now));
  if (event.type === "FreePoolRolled") return h("div", h("p", text), rollDice(event.roll));
  if (event.type === "ActionResolved" && !event.follows) return h("p.hint", text);
  if (["ScriptLocked", "ScriptUnlocked", "ScriptKept"].includes(event.type)) return h("p.hint", text);
  if (event.type === "ExchangeBegan") return h("h3.chapter", text);
  if (event.type === "VolleyBegan") return h("p.eyebrow", text);
  if (event.type === "FighterOut" || (event.type === "DamageApplied" && event.wound)) return h("p.harm", text);
}
