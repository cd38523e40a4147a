// The latest actions to meet: who did what to whom, the cell, both pools, the dice, and what came of it.
/** @import { Act, Child, EventOf, GameEvent, Roll, Scene } from "./types.js" */
/** @import { Told } from "./results.js" */
import { card, chip, clippedName, diceKeyButton, h, skillName } from "../../kit.js";
import { poolWords, rollDice, testLine } from "../dice.js";
import { moveFace, tint, title } from "./moves.js";
import { isHarm, lostTo, recently, shakenBy, since } from "./results.js";

const AFTERMATH = new Set(
  `HitLanded ArmorTested DamageApplied SteelTested HesitationBegan FighterOut KnockedDown GotUp LockChanged Rallied
  AdvantageTaken StanceChanged WeaponDropped WeaponDrawn ModifierAdded ActionLost ArthaSpent Parted`.split(/\s+/),
);

/** @template {GameEvent["type"]} K @param {GameEvent[]} events @param {K} type */
const ofType = (events, type) => /** @type {EventOf<K>[]} */ (events.filter((event) => event.type === type));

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

/** What the fighter did in place of the scripted action, and why.
 * @param {Scene} scene @param {string} who @param {Act} act @param {Told[]} earlier @returns {[string, string]} */
function instead(scene, who, { move, instead }, earlier) {
  const action = title(scene, move.action);
  const runs = scene.view.game.fighters[who]?.reaction === "run";
  if (instead === "hesitation")
    return [runs ? "Runs" : "Hesitates", `${action} lost to ${shakenBy(scene, earlier, who)}`];
  if (instead === "flinch") return ["Hesitates", "An aggressive stance cannot Avoid"];
  if (instead === "wounds") return ["Too hurt", `${action} lost, as wounds have cut Reflexes`];
  if (instead === "broken") return ["Broken off", `The ${action} lost an earlier action`];
  if (instead === "no_target") return ["No target", `${action} lost, as its target has gone`];
  return ["Action lost", `${action} lost to ${lostTo(scene, earlier, who)}`];
}

/** @param {Scene} scene @param {string} who @param {string} foe @param {Act | undefined} act @param {Told[]} earlier */
function actionCard(scene, who, foe, act, earlier) {
  if (!act) return h("div.slot.empty", "No action");
  if (act.instead) {
    const [what, why] = instead(scene, who, act, earlier);
    return h("div.slot.empty", h("span", h("b", what), h("small", why)));
  }
  const { move } = act;
  if (move.target && foe && move.target !== foe) return h("div.slot.empty", `Busy with ${scene.name(move.target)}`);
  return h("div.slot.turned", { class: tint(scene, move.action) }, moveFace(scene, { ...move, target: "" }));
}

/** @param {Scene} scene @param {string} who @param {string} foe @param {Act | undefined} act
 * @param {GameEvent[]} events @param {Told[]} earlier */
function corner(scene, who, foe, act, events, earlier) {
  const results = ofType(events, "ActionResolved");
  const own = results.filter(({ combatant, target = "" }) => combatant === who && (target === foe || !target));
  const resisting = results.find(({ combatant, target }) => combatant === foe && target === who)?.outcome?.against;
  const shown = ofType(events, "RollShown").filter(({ roll }) => roll.pool.combatant === who);
  const unread = new Map(shown.map(({ key, roll }) => [key, roll]));
  const elsewhere = act?.move.target && foe && act.move.target !== foe;
  return h(
    "div.corner",
    h("p.row", scene.crest(who), clippedName(scene.name(who))),
    actionCard(scene, who, foe, act, earlier),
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

/** @param {Told[]} lines */
const aftermathOf = (lines) =>
  lines.length > 0 &&
  h(
    "div.aftermath",
    lines.map(({ event, text }) => storyLine(event, text) ?? h("p", text)),
  );

/** The latest test that the GM has called for, until more actions meet. @param {Scene} scene @returns {Child} */
export function checkCard(scene) {
  const [called, ...later] = since(recently(scene), "CheckCalled");
  const isOvertaken = later.some(({ event }) => event.type === "VolleyBegan" || event.type === "ActionsMet");
  if (called?.event.type !== "CheckCalled" || isOvertaken) return null;
  const { combatant, ability, obstacle, label } = called.event;
  const own = later.filter(({ of, text }) => of === called.event && text);
  return card(
    { class: "check", key: "check", title: label },
    h("p.row", scene.crest(combatant), `${scene.name(combatant)} tests ${skillName(ability)} at Ob ${obstacle}.`),
    aftermathOf(own.filter(({ event }) => event.type === "CheckResolved" || AFTERMATH.has(event.type))),
  );
}

/** @param {Scene} scene @returns {Child} */
export function clashCard(scene) {
  const recent = recently(scene);
  const [began, ...volley] = since(recent, "VolleyBegan").filter(({ of }) => of === "clash");
  if (began?.event.type !== "VolleyBegan") return null;
  const number = began.event.volley;
  const start = volley.findLastIndex(({ event }) => event.type === "ActionsMet");
  const end = volley.findIndex(({ event }) => event.type === "ExchangeBegan");
  const told = volley.slice(Math.max(start, 0), end < 0 ? undefined : end);
  const events = told.map(({ event }) => event);
  const earlier = recent.slice(0, recent.indexOf(told[0]));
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
      corner(scene, left, right ?? "", acts[left], events, earlier),
      right && corner(scene, right, left, acts[right], events, earlier),
      aftermathOf(lines),
    );
  }
  const heading = `${end < 0 ? "Volley" : "Last exchange, volley"} ${number}, action ${slot}`;
  return (
    all.length > 0 &&
    card(
      { class: "clash", key: "clash", title: heading, aside: diceKeyButton(scene) },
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
  if (isHarm(event)) return h("p.harm", text);
}
