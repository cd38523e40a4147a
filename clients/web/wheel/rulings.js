// The GM's rulings on a character. A form sends only what was changed, since play may go on while it is open.
/** @import { Child, Fighter, Scene, Table, Tool } from "./types.js" */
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

/**
 * A tool for one character. Its command leaves out `combatant`, and `first` is whom it opens on.
 * @template D
 * @template [T=Table]
 * @typedef {Omit<Tool, "initial" | "form" | "command" | "undo" | "unchanged"> & {
 *   unchanged?(draft: D, table: T, who: string): boolean,
 *   undo?(draft: D, table: T, who: string): string,
 *   fits?(fighter: Fighter, table: T, who: string): boolean,
 *   first?(table: T): string | undefined,
 *   initial(table: T, who: string): D,
 *   form(draft: D, table: T, who: string): Child,
 *   command(draft: D, table: T, who: string): object,
 * }} Ruling
 */

/** Lets the checker work out the type of the draft. @template D @param {Ruling<D>} ruling */
export const typed = (ruling) => ruling;

/** @param {Table} table */
const fieldsOf = (table) => table.view.game.reference.fields;

/** @param {Table} table @param {string} who */
export const others = (table, who) => Object.keys(table.view.game.fighters).filter((other) => other !== who);

/** @param {Scene} table @param {string} who */
export function abilities(table, who) {
  const { stats, skills, health } = table.view.game.profiles[who];
  return [...Object.keys({ ...stats, ...skills }), "steel", ...(health ? ["health"] : [])];
}

/** Those that could add dice to the ability, and do not do so already.
 * @param {Table} table @param {string} who @param {string} ability */
function otherSkills(table, who, ability) {
  const { skills, related } = table.view.game.profiles[who];
  return Object.keys(skills).filter((skill) => skill !== ability && !related[ability]?.includes(skill));
}

/** @param {Table} table @param {string} who @param {string} label @param {Record<string, any>} effect */
function consequence(table, who, label, effect) {
  const inputs = inputsFor(effect, fieldsOf(table).Consequence);
  const fields = [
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
  ];
  return fold(label, h("div.stack", { role: "group", "aria-label": label }, fields));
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
        several("Related skills", bind(draft, "related"), skillOptions(otherSkills(table, who, draft.ability))),
        toggle("Open-ended", bind(draft, "open_ended")),
      ),
    ),
  ],
  command: (draft, table, who) => ({
    type: "improvise",
    ...draft,
    helpers: others(table, who).filter((id) => draft.helpers.includes(id) && ableToHelp(table, id, draft.ability)),
    related: otherSkills(table, who, draft.ability).filter((skill) => draft.related.includes(skill)),
  }),
});

const NO_MODIFIER = { name: "", dice: 0, ob: 0, lasting: false, ability: /** @type {string | null} */ (null) };

export const MODIFY = typed({
  label: "Add a modifier",
  icon: "star",
  hint: "Dice or obstacle, once or until you lift it.",
  reason: "The GM's ruling.",
  initial: () => ({ ...NO_MODIFIER }),
  form: (draft, table, who) => [
    textField("Name", bind(draft, "name"), { required: true, maxlength: 80, placeholder: "Higher ground" }),
    line(
      stepper("Dice", bind(draft, "dice"), fieldsOf(table).AddModifier.dice),
      stepper("Obstacle", bind(draft, "ob"), fieldsOf(table).AddModifier.ob),
      selectField("Bears on", bind(draft, "ability", null), [
        [null, "All but Steel"],
        ...skillOptions(abilities(table, who)),
      ]),
    ),
    segmented("Lasts", bind(draft, "lasting"), [
      [false, "The next test"],
      [true, "Until lifted"],
    ]),
  ],
  unchanged: ({ dice, ob }) => !dice && !ob,
  saves: {
    type: "add_modifier",
    read: (fields) => ({ name: fields.name, fields }),
    fill: (draft, fields) => Object.assign(draft, NO_MODIFIER, fields),
  },
  command: (draft) => ({ type: "add_modifier", ...draft }),
});

export const RECOVER = typed({
  label: "Recover",
  icon: "plus",
  hint: "Award artha, heal wounds or mend armor.",
  reason: "The GM's ruling.",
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
      Object.values(table.view.game.fighters[who].armor).some(({ lost }) => lost > 0) &&
        toggle("Mend all armor", bind(draft, "mend")),
      steppers(draft.artha, fieldsOf(table).Artha.fate, (kind) => `Award ${words(kind)}`),
    ];
  },
  unchanged: ({ heal, mend, artha }) => !mend && Object.values({ ...heal, ...artha }).every((count) => !count),
  command({ heal, mend, artha }, table, who) {
    const { wounds, armor } = table.view.game.fighters[who];
    const held = Object.entries(counted(table.view.game.reference, wounds));
    const healed = Object.fromEntries(held.map(([severity, all]) => [severity, Math.min(heal[severity], all)]));
    return { type: "recover", wounds: listed(healed), repair: mend ? Object.keys(armor) : [], artha };
  },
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
      Object.entries(Object.fromEntries(table.view.game.fighters[who].modifiers.map(({ name }) => [name, name]))),
    ),
  undo: ({ name }, table, who) => `${name} is lifted from ${table.name(who)}.`,
  unchanged: ({ name }, table, who) => !table.view.game.fighters[who].modifiers.some((each) => each.name === name),
  command: ({ name }) => ({ type: "remove_modifier", name }),
});

export const REMOVE = typed({
  label: "Remove",
  icon: "trash",
  hint: "Out of the encounter altogether.",
  initial: () => ({}),
  form: () => null,
  undo: (_, table, who) => `${table.name(who)} is removed.`,
  command: () => ({ type: "remove_combatant" }),
});

/** With no `combatant`, each tool first asks for one.
 * @template {Table} T @param {T} table @param {Ruling<any, T>[]} rulings @param {string} [combatant] @returns {Tool[]} */
export function asTools(table, rulings, combatant) {
  const { fighters } = table.view.game;
  const candidates = Object.keys(fighters).filter((who) => !combatant || who === combatant);
  return rulings.flatMap((ruling) => {
    const fit = candidates.filter((who) => ruling.fits?.(fighters[who], table, who) ?? true);
    const start = (/** @type {string} */ who) => ({ who, own: ruling.initial(table, who) });
    const { saves } = ruling;
    /** @type {Tool<ReturnType<typeof start>>} */
    const tool = {
      ...ruling,
      initial: () => start(fit.find((who) => who === ruling.first?.(table)) ?? fit[0]),
      form: (draft) => [
        selectField(
          "Fighter",
          { value: draft.who, set: (who) => Object.assign(draft, start(who)) },
          named(table, fit),
          { disabled: Boolean(combatant) },
        ),
        draft.who in table.view.game.fighters && ruling.form(draft.own, table, draft.who),
      ],
      unchanged: ({ who, own }) => !(who in table.view.game.fighters) || Boolean(ruling.unchanged?.(own, table, who)),
      undo: ({ who, own }) => ruling.undo?.(own, table, who),
      saves: saves && {
        ...saves,
        read: ({ own }) => saves.read(own),
        fill: ({ own }, fields) => saves.fill(own, fields),
      },
      command: ({ who, own }) => ({ ...ruling.command(own, table, who), combatant: who }),
    };
    return fit.length ? tool : [];
  });
}
