// The GM's rulings on a character. A form sends only what was changed, since play may go on while it is open.
/** @import { Child, Fighter, Table, Tool } from "./types.js" */
import {
  bind,
  fold,
  h,
  inputsFor,
  segmented,
  selectField,
  stepper,
  textField,
  toggle,
  skillOptions,
  words,
} from "../kit.js";
import { ableToHelp, counted, line, listed, named, ratingField, several, steppers } from "./fields.js";
import { armorChanges, armorForm, entryOf, suitOf, weaponsForm } from "./setup/gear.js";

/**
 * A tool for one character. Its command leaves out `combatant`.
 * @template D
 * @template [T=Table]
 * @typedef {Omit<Tool, "initial" | "form" | "command"> & {
 *   fits?(fighter: Fighter): boolean,
 *   initial(table: T, who: string): D,
 *   form(draft: D, table: T, who: string): Child,
 *   command(draft: D, table: T, who: string): object,
 * }} Ruling
 */

/** Lets the checker work out the type of the draft. @template D @param {Ruling<D>} ruling */
const typed = (ruling) => ruling;

/** @param {Table} table */
const fieldsOf = (table) => table.view.game.reference.fields;

/** @param {Table} table @param {string} who */
export const others = (table, who) => Object.keys(table.view.game.fighters).filter((other) => other !== who);

/** @param {Table} table @param {string} who */
function abilities(table, who) {
  const { stats, skills, health } = table.view.game.profiles[who];
  return [...Object.keys({ ...stats, ...skills }), "steel", ...(health ? ["health"] : [])];
}

/** The fields that differ. @param {Record<string, any>} now @param {Record<string, any>} was */
export const changed = (now, was) =>
  Object.fromEntries(Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(was[key])));

/** @param {Table} table @param {string} who @param {string} label @param {Record<string, any>} effect */
function consequence(table, who, label, effect) {
  const inputs = inputsFor(effect, fieldsOf(table).Consequence);
  return fold(
    label,
    line(
      selectField("Falls on", bind(effect, "target"), [
        [undefined, table.name(who)],
        ...named(table, others(table, who)),
      ]),
      ratingField(table.view.game.reference, "Damage", bind(effect, "damage"), { placeholder: "as B5" }),
    ),
    line(inputs.stepper("Dice next test", "dice"), inputs.stepper("Ob next test", "ob")),
    h(
      "div.choices",
      toggle("Knocked down", bind(effect, "down")),
      toggle("Tests Steel", bind(effect, "steel")),
      toggle("Loses the next action", bind(effect, "lose_action")),
    ),
  );
}

export const IMPROVISE = typed({
  label: "Call for a test",
  icon: "dice",
  hint: "Any ability, any obstacle, and what comes of it.",
  reason: "The GM calls for a test.",
  verb: "Roll it",
  initial: () => ({
    label: "",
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
      selectField("Ability", bind(draft, "ability"), skillOptions(abilities(table, who))),
      stepper("Obstacle", bind(draft, "obstacle"), fieldsOf(table).Improvise.obstacle),
      stepper("Extra dice", bind(draft, "dice"), fieldsOf(table).Improvise.dice),
    ),
    h(
      "div",
      consequence(table, who, "On success", draft.success),
      consequence(table, who, "On failure", draft.failure),
      fold(
        "Help and related skills",
        several(
          "Helpers",
          bind(draft, "helpers"),
          named(
            table,
            others(table, who).filter((other) => ableToHelp(table, other, draft.ability)),
          ),
        ),
        several(
          "Related skills",
          bind(draft, "related"),
          skillOptions(Object.keys(table.view.game.profiles[who].skills)),
        ),
        toggle("Open-ended", bind(draft, "open_ended")),
      ),
    ),
  ],
  command: (draft, table) => ({
    type: "improvise",
    ...draft,
    helpers: draft.helpers.filter((who) => ableToHelp(table, who, draft.ability)),
  }),
});

export const MODIFY = typed({
  label: "Add a modifier",
  icon: "star",
  hint: "Dice or obstacle, once or until you lift it.",
  reason: "Circumstances.",
  initial: () => ({ name: "", dice: 0, ob: 0, lasting: false, ability: /** @type {string | null} */ (null) }),
  form: (draft, table, who) => [
    textField("Name", bind(draft, "name"), { required: true, maxlength: 80, placeholder: "Higher ground" }),
    line(
      stepper("Dice", bind(draft, "dice"), fieldsOf(table).AddModifier.dice),
      stepper("Obstacle", bind(draft, "ob"), fieldsOf(table).AddModifier.ob),
      selectField("Bears on", bind(draft, "ability", null), [[null, "All but Steel"], ...abilities(table, who)]),
    ),
    segmented("Lasts", bind(draft, "lasting"), [
      [false, "The next test"],
      [true, "Until lifted"],
    ]),
  ],
  command: (draft) => ({ type: "add_modifier", ...draft }),
});

/** @param {Table} table @param {string} who @returns {Record<string, any>} */
function sheetOf(table, who) {
  const { name, side, stats, skills, steel, reflexes, hesitation, stride, tolerances } = table.view.game.profiles[who];
  return structuredClone({ name, side, stats, skills, steel, reflexes, hesitation, stride, tolerances });
}

export const RESTAT = typed({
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
  form(draft, table) {
    const { now } = draft;
    const { reference } = table.view.game;
    /** @param {Record<string, any>} holder */
    const ratings = (holder, keys = Object.keys(holder)) =>
      keys.map((key) => ratingField(reference, words(key), bind(holder, key), { required: true }));
    return [
      line(["name", "side"].map((key) => textField(words(key), bind(now, key), { required: true, maxlength: 80 }))),
      h("div.ratings", ratings(now.stats), ratings(now, ["steel", "reflexes"]), ratings(now.skills)),
      line(
        textField("New skill", bind(draft, "skill"), { maxlength: 60 }),
        ratingField(reference, "Its rating", bind(draft, "rating"), { required: true }),
      ),
      line(["hesitation", "stride"].map((key) => stepper(words(key), bind(now, key), reference.fields.Adjust[key]))),
      fold(
        "Tolerances",
        h(
          "div.ratings",
          reference.severities.map((severity, n) =>
            ratingField(reference, words(severity), bind(now.tolerances, n), { required: true }),
          ),
        ),
      ),
    ];
  },
  command({ was, now, skill, rating }, table, who) {
    const given = changed(now, was);
    given.stats &&= changed(now.stats, was.stats);
    given.skills &&= changed(now.skills, was.skills);
    if (skill.trim()) given.skills = { ...given.skills, [skill.trim()]: rating };
    // The command sets all six, so those that were not touched are sent as they are now.
    const { tolerances } = table.view.game.profiles[who];
    given.tolerances &&= Object.assign([...tolerances], changed(now.tolerances, was.tolerances));
    return { type: "adjust", ...given };
  },
});

/** As an encounter file would hold it, with the weapon in hand first. @param {Table} table @param {string} who @returns {Record<string, any>} */
function gearOf(table, who) {
  const { skills, weapons, shield, two_weapons } = table.view.game.profiles[who];
  const { weapon, armor } = table.view.game.fighters[who];
  const entries = Object.values({ [weapon]: weapons[weapon], ...weapons }).map(entryOf);
  return { skills, weapons: entries, armor: suitOf(table.view.game.reference, armor), shield, two_weapons };
}

export const REARM = typed({
  label: "Change the gear",
  icon: "shield",
  hint: "Weapons, armor and shield.",
  reason: "Their gear changes.",
  initial: (table, who) => ({ was: gearOf(table, who), now: gearOf(table, who) }),
  form({ now }, table, who) {
    const { profiles, reference } = table.view.game;
    return [
      h("h3", "Weapons"),
      weaponsForm(reference, now, profiles[who]),
      h("h3", "Armor"),
      armorForm(reference, now),
    ];
  },
  command({ was, now }, table) {
    const given = changed(now, was);
    const held = now.weapons[0]?.name ?? now.weapons[0];
    if (held !== was.weapons[0].name) given.weapon = held;
    given.armor &&= armorChanges(table.view.game.reference, was.armor, now.armor);
    return { type: "adjust", ...given };
  },
});

export const RECOVER = typed({
  label: "Recover",
  icon: "plus",
  hint: "Award artha, heal wounds or mend armor.",
  reason: "Time passes.",
  initial: (table) => ({
    heal: counted(table.view.game.reference, []),
    mend: false,
    artha: Object.fromEntries(Object.keys(fieldsOf(table).Artha).map((kind) => [kind, 0])),
  }),
  form(draft, table, who) {
    const held = Object.entries(counted(table.view.game.reference, table.view.game.fighters[who].wounds));
    const healsAll = {
      value: held.every(([severity, all]) => draft.heal[severity] === all),
      set: (/** @type {boolean} */ on) => held.forEach(([severity, all]) => (draft.heal[severity] = on ? all : 0)),
    };
    return [
      held.some(([, all]) => all > 0) && toggle("Heal every wound", healsAll),
      line(held.map(([severity, max]) => max > 0 && stepper(`Heal ${severity}`, bind(draft.heal, severity), { max }))),
      toggle("Mend all armor", bind(draft, "mend")),
      steppers(draft.artha, fieldsOf(table).Artha.fate, (kind) => `Award ${words(kind)}`),
    ];
  },
  command: ({ heal, mend, artha }, table, who) => ({
    type: "recover",
    wounds: listed(heal),
    repair: mend ? Object.keys(table.view.game.fighters[who].armor) : [],
    artha,
  }),
});

export const LIFT = typed({
  label: "Lift a modifier",
  icon: "minus",
  hint: "It stops bearing on their tests.",
  reason: "It no longer applies.",
  fits: (fighter) => fighter.modifiers.length > 0,
  initial: (table, who) => ({ name: table.view.game.fighters[who].modifiers[0]?.name }),
  form: (draft, table, who) =>
    selectField(
      "Modifier",
      bind(draft, "name"),
      table.view.game.fighters[who].modifiers.map(({ name }) => name),
    ),
  command: ({ name }) => ({ type: "remove_modifier", name }),
});

export const REMOVE = typed({
  label: "Remove",
  icon: "trash",
  hint: "Out of the encounter altogether.",
  initial: () => ({}),
  form: () => null,
  command: () => ({ type: "remove_combatant" }),
});

/** With no `combatant`, each tool first asks for one.
 * @template {Table} T @param {T} table @param {Ruling<any, T>[]} rulings @param {string} [combatant] @returns {Tool[]} */
export function asTools(table, rulings, combatant) {
  const { fighters } = table.view.game;
  const candidates = Object.keys(fighters).filter((who) => !combatant || who === combatant);
  return rulings.flatMap((ruling) => {
    const fit = candidates.filter((who) => ruling.fits?.(fighters[who]) ?? true);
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
