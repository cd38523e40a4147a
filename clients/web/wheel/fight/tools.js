// The GM's rulings on a fighter, and pairing. From the table's list, each first asks which fighter.
/** @import { Command, Tool } from "./types.js" */
/** @import { Child, Table } from "./types.js" */
import {
  bind,
  button,
  fold,
  h,
  openSheet,
  segmented,
  selectField,
  stepper,
  textField,
  toggle,
  words,
} from "../../kit.js";
import { armorForm, redressed, suitOf, weaponsForm } from "./gear.js";
import { named, SEVERITIES, STANCES } from "./moves.js";
import { counted, keyOf, line, listed, ratingField, several, steppers } from "./fields.js";

/**
 * @template D
 * @typedef {Omit<Tool, "initial" | "form" | "command"> & {
 *   initial(table: Table, who: string): D,
 *   form(draft: D, table: Table, who: string): Child,
 *   command(draft: D, table: Table, who: string): Command,
 * }} Ruling
 */

const OUT = ["incapacitated", "dying", "locked", "swooned", "surrendered", "fled"];
const SHIFT = { min: -20, max: 20 };

/** @template D @param {Ruling<D>} ruling */
const typed = (ruling) => ruling;

/** @param {Table} table @param {string} who */
const others = (table, who) => Object.keys(table.view.game.fighters).filter((other) => other !== who);

/** @param {Table} table @param {string} who */
const pairsOf = (table, who) =>
  Object.values(table.view.game.pairs)
    .filter(({ combatant, foe }) => [combatant, foe].includes(who))
    .map(({ combatant, foe, advantage }) => ({ foe: foe === who ? combatant : foe, advantage }));

/** @param {Table} table @param {string} who */
function abilities(table, who) {
  const { stats, skills, health } = table.view.game.profiles[who];
  return [...Object.keys({ ...stats, ...skills }), "steel", ...(health ? ["health"] : [])];
}

/** @param {Record<string, any>} now @param {Record<string, any>} was */
const changed = (now, was) =>
  Object.fromEntries(Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(was[key])));

/** @param {Table} table @param {string} who @param {string} label @param {Record<string, any>} effect */
function consequence(table, who, label, effect) {
  return fold(
    label,
    line(
      selectField("Falls on", bind(effect, "target"), [
        [undefined, table.name(who)],
        ...named(table, others(table, who)),
      ]),
      ratingField("Damage", bind(effect, "damage"), { placeholder: "as B5" }),
    ),
    line(
      stepper("Dice next test", bind(effect, "dice", 0), SHIFT),
      stepper("Ob next test", bind(effect, "ob", 0), SHIFT),
    ),
    h(
      "div.choices",
      toggle("Knocked down", bind(effect, "down")),
      toggle("Tests Steel", bind(effect, "steel")),
      toggle("Loses the next action", bind(effect, "lose_action")),
    ),
  );
}

const IMPROVISE = typed({
  label: "Call for a test",
  icon: "dice",
  hint: "Any ability, any obstacle, and what comes of it.",
  reason: "The GM calls for a test.",
  verb: "Roll it",
  initial: (table, who) => ({
    label: table.view.game.acts[who]?.move.what ?? "",
    ability: "agility",
    obstacle: 2,
    dice: 0,
    open_ended: false,
    helpers: /** @type {string[]} */ ([]),
    related: /** @type {string[]} */ ([]),
    success: {},
    failure: {},
  }),
  form: (draft, table, who) => [
    textField("What is tried", bind(draft, "label"), { maxlength: 120 }),
    line(
      selectField("Ability", bind(draft, "ability"), abilities(table, who)),
      stepper("Obstacle", bind(draft, "obstacle"), { min: 1, max: 20 }),
      stepper("Extra dice", bind(draft, "dice"), SHIFT),
    ),
    h(
      "div",
      consequence(table, who, "On success", draft.success),
      consequence(table, who, "On failure", draft.failure),
      fold(
        "Help and related skills",
        several("Helpers", bind(draft, "helpers"), named(table, others(table, who))),
        several(
          "Related skills",
          bind(draft, "related"),
          Object.keys(table.view.game.profiles[who].skills).map((skill) => [skill, words(skill)]),
        ),
        toggle("Open-ended", bind(draft, "open_ended")),
      ),
    ),
  ],
  command: (draft) => ({ type: "improvise", ...draft }),
});

const MODIFY = typed({
  label: "Add a modifier",
  icon: "star",
  hint: "Dice or obstacle, once or until you lift it.",
  reason: "Circumstances.",
  initial: () => ({ name: "", dice: 0, ob: 0, lasting: false, ability: /** @type {string | null} */ (null) }),
  form: (draft, table, who) => [
    textField("Name", bind(draft, "name"), { required: true, maxlength: 80, placeholder: "Higher ground" }),
    line(
      stepper("Dice", bind(draft, "dice"), SHIFT),
      stepper("Obstacle", bind(draft, "ob"), SHIFT),
      selectField("Bears on", bind(draft, "ability", null), [[null, "All but Steel"], ...abilities(table, who)]),
    ),
    segmented("Lasts", bind(draft, "lasting"), [
      [false, "The next test"],
      [true, "Until lifted"],
    ]),
  ],
  command: (draft) => ({ type: "add_modifier", ...draft }),
});

/** What the fight has done to a fighter, as `adjust` names it. @param {Table} table @param {string} who */
function standing(table, who) {
  const { wounds, artha, weapon, stance, down, hesitation, lost_actions, locks, out, armor } =
    table.view.game.fighters[who];
  const pairs = pairsOf(table, who);
  return structuredClone({
    ...{ artha, weapon, stance, down, lost_actions, out },
    hesitating: hesitation,
    wounds: counted(wounds),
    armor: Object.fromEntries(Object.entries(armor).map(([place, { lost }]) => [place, lost])),
    locks: { ...Object.fromEntries(pairs.map(({ foe }) => [foe, 0])), ...locks },
    advantage: Object.fromEntries(
      pairs.map(({ foe, advantage }) => [foe, advantage === who ? "held" : advantage ? "ceded" : "neither"]),
    ),
  });
}

// Only what the GM touches is sent, since play may go on while the form is open.
const ADJUST = typed({
  label: "Adjust",
  icon: "drop",
  hint: "Wounds, stance, advantage, Locks, armor wear and artha.",
  reason: "The GM corrects it.",
  initial: (table, who) => ({ was: standing(table, who), now: standing(table, who) }),
  form: ({ now }, table, who) => [
    steppers(now.wounds),
    segmented("Stance", bind(now, "stance"), STANCES),
    Object.keys(now.advantage).map((foe) =>
      segmented(`Advantage against ${table.name(foe)}`, bind(now.advantage, foe), ["held", "neither", "ceded"]),
    ),
    line(
      selectField("In hand", bind(now, "weapon"), Object.keys(table.view.game.profiles[who].weapons)),
      selectField("State", bind(now, "out"), [["", "Fighting"], ...OUT]),
      toggle("Down", bind(now, "down")),
    ),
    h(
      "div",
      fold(
        "Hesitation and Locks",
        line(stepper("Hesitating", bind(now, "hesitating")), stepper("Actions lost", bind(now, "lost_actions"))),
        steppers(now.locks, (foe) => `Locked by ${table.name(foe)}`),
      ),
      Object.keys(now.armor).length > 0 && fold("Armor dice lost", steppers(now.armor)),
      fold("Artha", steppers(now.artha, words, 99)),
    ),
  ],
  command({ was, now }, table, who) {
    const given = changed(now, was);
    const worn = table.view.game.fighters[who].armor;
    if (given.wounds) given.wounds = listed(now.wounds);
    for (const key of /** @type {const} */ (["locks", "advantage", "armor"]))
      given[key] &&= changed(now[key], was[key]);
    for (const place in given.armor) given.armor[place] = { ...worn[place], left: undefined, lost: now.armor[place] };
    return { type: "adjust", ...given };
  },
});

/** @param {Table} table @param {string} who @returns {Record<string, any>} */
function sheetOf(table, who) {
  const { name, side, stats, skills, steel, reflexes, hesitation, stride, tolerances } = table.view.game.profiles[who];
  return structuredClone({ name, side, stats, skills, steel, reflexes, hesitation, stride, tolerances });
}

const RESTAT = typed({
  label: "Change the sheet",
  icon: "edit",
  hint: "Name, side, stats, skills and tolerances.",
  reason: "The sheet was wrong.",
  initial: (table, who) => ({
    was: sheetOf(table, who),
    now: sheetOf(table, who),
    skill: "",
    rating: /** @type {string | undefined} */ ("B3"),
  }),
  form(draft) {
    const { now } = draft;
    /** @param {Record<string, any>} holder */
    const ratings = (holder, keys = Object.keys(holder)) =>
      keys.map((key) => ratingField(words(key), bind(holder, key), { required: true }));
    return [
      line(["name", "side"].map((key) => textField(words(key), bind(now, key), { required: true, maxlength: 80 }))),
      h("div.ratings", ratings(now.stats), ratings(now, ["steel", "reflexes"]), ratings(now.skills)),
      line(
        textField("New skill", bind(draft, "skill"), { maxlength: 60 }),
        ratingField("Its rating", bind(draft, "rating"), { required: true }),
      ),
      line(["hesitation", "stride"].map((key) => stepper(words(key), bind(now, key), { max: 20 }))),
      fold(
        "Tolerances",
        h(
          "div.ratings",
          SEVERITIES.map((severity, n) => ratingField(words(severity), bind(now.tolerances, n), { required: true })),
        ),
      ),
    ];
  },
  command: ({ was, now, skill, rating }) => ({
    type: "adjust",
    ...changed(now, was),
    skills: { ...now.skills, ...(keyOf(skill) && { [keyOf(skill)]: rating }) },
  }),
});

/** As an encounter file would hold it, with the weapon in hand first. @param {Table} table @param {string} who @returns {Record<string, any>} */
function gearOf(table, who) {
  const { skills, weapons, shield, two_weapons } = table.view.game.profiles[who];
  const { weapon, armor } = table.view.game.fighters[who];
  const entries = Object.values({ [weapon]: weapons[weapon], ...weapons }).map(({ stated_ims, ims, ...entry }) => ({
    ...entry,
    ...(stated_ims && { ims }),
  }));
  return { skills, weapons: entries, armor: suitOf(armor), shield, two_weapons };
}

const REARM = typed({
  label: "Change the gear",
  icon: "shield",
  hint: "Weapons, armor and shield.",
  reason: "Their gear changes.",
  initial: (table, who) => ({ was: gearOf(table, who), now: gearOf(table, who) }),
  form({ now }, table, who) {
    const { profiles, reference } = table.view.game;
    const { weapons, armor, shields } = reference.options;
    return [
      h("h3", "Weapons"),
      weaponsForm(now, weapons, profiles[who]),
      h("h3", "Armor"),
      armorForm(now, armor, shields),
    ];
  },
  command({ was, now }) {
    const given = changed(now, was);
    const held = now.weapons[0]?.name ?? now.weapons[0];
    if (held !== was.weapons[0].name) given.weapon = held;
    given.armor &&= redressed(was.armor, now.armor);
    return { type: "adjust", ...given };
  },
});

const RECOVER = typed({
  label: "Recover",
  icon: "plus",
  hint: "Heal wounds, mend armor and award artha.",
  reason: "Time passes.",
  initial: (table, who) => ({
    heal: counted(table.view.game.fighters[who].wounds),
    mend: true,
    artha: { fate: 0, persona: 0, deeds: 0 },
  }),
  form(draft, table, who) {
    const held = Object.entries(counted(table.view.game.fighters[who].wounds));
    return [
      line(held.map(([severity, max]) => max > 0 && stepper(`Heal ${severity}`, bind(draft.heal, severity), { max }))),
      toggle("Mend all armor", bind(draft, "mend")),
      steppers(draft.artha, (kind) => `Award ${words(kind)}`),
    ];
  },
  command: ({ heal, mend, artha }, table, who) => ({
    type: "recover",
    wounds: listed(heal),
    repair: mend ? Object.keys(table.view.game.fighters[who].armor) : [],
    artha,
  }),
});

const PAIR = typed({
  label: "Pair off",
  icon: "sword",
  hint: "Who faces whom, two on one if you like.",
  initial: (table, who) => ({ foes: pairsOf(table, who).map(({ foe }) => foe) }),
  form(draft, table, who) {
    const foes = others(table, who).filter(
      (id) => table.side(id) !== table.side(who) && !table.view.game.fighters[id].out,
    );
    const facing = (/** @type {string} */ id) =>
      pairsOf(table, id)
        .flatMap(({ foe }) => (foe === who ? [] : table.name(foe)))
        .join(", ");
    return several(
      "Faces",
      bind(draft, "foes"),
      foes.map((id) => [id, table.name(id) + (facing(id) && ` (with ${facing(id)})`)]),
    );
  },
  command: ({ foes }) => ({ type: "pair", foes }),
});

/** Everyone at once, each tap taking effect. @param {Table} table */
function openPairing(table) {
  openSheet("Pair off", () => {
    const { fighters } = table.view.game;
    const standing = Object.keys(fighters).filter((who) => !fighters[who].out);
    /** @param {string} who */
    function row(who) {
      const faced = pairsOf(table, who).map(({ foe }) => foe);
      const foes = standing.filter((foe) => table.side(foe) > table.side(who));
      const send = (/** @type {string[]} */ foes) =>
        table.send({ type: "pair", combatant: who, foes }, { at: "pairing" });
      return foes.length > 0 && several(`${table.name(who)} faces`, { value: faced, set: send }, named(table, foes));
    }
    return [
      h("p.muted", "Whoever is left over engages the least engaged foe at the next exchange."),
      standing.map(row),
      table.refusal("pairing"),
    ];
  });
}

/** Where there is a choice of foes. @param {Table} table */
export function pairingButton(table) {
  const { ending, game } = table.view;
  const choice = !ending && Object.keys(game.fighters).length > 2 && !game.volley;
  return (
    choice &&
    h(
      "div.row",
      button("Pair them off", () => openPairing(table), { kind: "small", icon: "swap" }),
    )
  );
}

const LIFT = typed({
  label: "Lift a modifier",
  icon: "minus",
  hint: "It stops bearing on their tests.",
  reason: "It no longer applies.",
  initial: (table, who) => ({ name: table.view.game.fighters[who].modifiers[0]?.name }),
  form: (draft, table, who) =>
    selectField(
      "Modifier",
      bind(draft, "name"),
      table.view.game.fighters[who].modifiers.map(({ name }) => name),
    ),
  command: ({ name }) => ({ type: "remove_modifier", name }),
});

const REMOVE = typed({
  label: "Remove",
  icon: "trash",
  hint: "Out of the encounter altogether.",
  initial: () => ({}),
  form: () => null,
  command: () => ({ type: "remove_combatant" }),
});

/** @param {Table} table @param {string} [combatant] @returns {Tool[]} */
export function tools(table, combatant) {
  const { fighters } = table.view.game;
  /** @type {Ruling<any>[]} */
  const rulings = [IMPROVISE, MODIFY, ADJUST, PAIR, LIFT, RESTAT, REARM, RECOVER, REMOVE];
  return rulings.flatMap((ruling) => {
    const fit = Object.keys(fighters).filter(
      (who) =>
        (combatant ?? who) === who &&
        (ruling !== LIFT || fighters[who].modifiers.length) &&
        (ruling !== PAIR || !fighters[who].out),
    );
    const start = (/** @type {string} */ who) => ({ who, own: ruling.initial(table, who) });
    /** @type {Tool<ReturnType<typeof start>>} */
    const tool = {
      ...ruling,
      initial: () => start(fit[0]),
      form: (draft) => [
        selectField(
          "Fighter",
          { value: draft.who, set: (who) => Object.assign(draft, start(who)) },
          named(table, fit),
          { disabled: Boolean(combatant) },
        ),
        draft.who in table.view.game.fighters && ruling.form(draft.own, table, draft.who),
      ],
      command: ({ who, own }) => ({ ...ruling.command(own, table, who), combatant: who }),
    };
    return fit.length ? tool : [];
  });
}
