// The latest actions to meet: who did what to whom, the cell, both pools, the dice, and what came of it.
/** @import { GameEvent } from "./types.js" */
/** @import { Act, Child, Roll, Scene } from "./types.js" */
import { card, chip, h } from "../../kit.js";
import { poolWords, rollDice, testLine } from "./dice.js";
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

/** The events that still count, from the last of this type on. @param {Scene} scene @param {string} type */
export function since(scene, type) {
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

/** Each two who meet, once. @param {Record<string, Act>} acts @param {GameEvent[]} results */
function meetings(acts, results) {
  const aimed = [
    ...Object.entries(acts).map(([who, { move, instead }]) => [who, instead ? "" : (move.target ?? "")]),
    ...results.map(({ combatant, target = "" }) => [combatant, target]),
  ];
  const met = new Set(aimed.filter(([, foe]) => foe).flat());
  const real = aimed.filter(([who, foe]) => foe || !met.has(who));
  return [...new Map(real.map((two) => [String(two.toSorted()), two])).values()];
}

/** @param {Scene} scene @param {GameEvent} result @param {boolean} several */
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
      rolled(outcome.roll),
      chip(score, outcome.passed ? "good" : "", outcome.passed ? "check" : "close"),
      h("span.spoken", outcome.passed ? "passes" : "fails"),
    ],
  );
}

/** @param {Roll} roll */
const rolled = (roll) => [h("p.hint", poolWords(roll.pool)), rollDice(roll)];

/** @param {Scene} scene @param {string} who @param {string} foe @param {Act | undefined} act @param {GameEvent[]} events */
function corner(scene, who, foe, act, events) {
  const results = events.filter(({ type }) => type === "ActionResolved");
  const own = results.filter(({ combatant, target = "" }) => combatant === who && (target === foe || !target));
  const resisting = results.find(({ combatant, target }) => combatant === foe && target === who)?.outcome?.against;
  const lying = new Map(
    events.filter((e) => e.type === "RollShown" && e.roll.pool.combatant === who).map((e) => [e.key, e.roll]),
  );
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
    resisting && !own.some(({ outcome }) => outcome) && h("div.reading", rolled(resisting)),
    !results.length && !elsewhere && [...lying.values()].map((roll) => h("div.reading", rolled(roll))),
  );
}

/** A volley that has only been turned over shows its first actions. @param {Told[]} volley */
function firstActions(volley) {
  const revealed = volley.filter(({ event }) => event.type === "VolleyRevealed" && event.moves?.length);
  return {
    slot: 1,
    acts: Object.fromEntries(revealed.map(({ event }) => [event.combatant, { move: event.moves[0] }])),
  };
}

/** @param {Scene} scene @returns {Child} */
export function clashCard(scene) {
  const [began, ...volley] = since(scene, "VolleyBegan");
  const start = volley.findLastIndex(({ event }) => event.type === "ActionsMet");
  if (!began) return null;
  const end = volley.findIndex(({ event }) => event.type === "ExchangeBegan");
  const told = volley.slice(Math.max(start, 0), end < 0 ? undefined : end);
  const events = told.map(({ event }) => event);
  const { acts = {}, slot } = start < 0 ? firstActions(volley) : events[0];
  const all = meetings(
    acts,
    events.filter(({ type }) => type === "ActionResolved"),
  );
  const mine = (/** @type {string[]} */ two) => Number(two.some((who) => scene.view.control[who] === scene.seat));
  const aftermath = told.filter(({ event, text }) => text && AFTERMATH.has(event.type));

  let latest = all[0];
  // A line that names one fighter alone, as an armor roll does, follows from the line before it.
  const homes = aftermath.map(({ event: { combatant, target, foe, source, holder } }) => {
    const own = [latest, ...all].filter((two) => two?.includes(combatant));
    return (latest = own.find((two) => two.includes(target ?? foe ?? source ?? holder)) ?? own[0] ?? latest);
  });
  /** @param {string[]} two */
  function meeting(two) {
    const [left, right] = two.filter(Boolean).sort((one, other) => scene.side(one) - scene.side(other));
    const lines = aftermath.filter((_, n) => homes[n] === two);
    return h(
      "li.meeting",
      { key: `${began.event.volley}/${slot}/${two}`, class: !right && "lone" },
      corner(scene, left, right ?? "", acts[left], events),
      right && corner(scene, right, left, acts[right], events),
      lines.length > 0 &&
        h(
          "div.aftermath",
          lines.map(({ event, text }) => storyLine(event, text) ?? h("p", text)),
        ),
    );
  }
  const heading = `${end < 0 ? "Volley" : "Last exchange, volley"} ${began.event.volley}, action ${slot}`;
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
  if (event.outcome) return h("div", h("p", text), testLine(event.outcome, event.cell));
  if (event.type === "ActionResolved" && !event.follows) return h("p.hint", text);
  if (/^Script(Locked|Unlocked|Kept)$/.test(event.type)) return h("p.hint", text);
  if (event.type === "ExchangeBegan") return h("h3.chapter", text);
  if (event.type === "VolleyBegan") return h("p.eyebrow", text);
  if (event.type === "FighterOut" || (event.type === "DamageApplied" && event.wound)) return h("p.harm", text);
}
