// Free rolls in Burning Wheel: the form, and artha afterwards.
/** @import { RollDraft, Roller } from "../types.js" */
/** @import { Child, Outcome, Plan, Table } from "./types.js" */
import { bind, button, card, h, inputsFor, plural, segmented, selectField, skillName } from "../kit.js";
import { skillOptions, stepper, toggle } from "../kit.js";
import { ableToHelp } from "./fields.js";
import { poolDice, poolWords, rollDice, testLine } from "./dice.js";

const USUAL = { ob: 2, exponent: 4 };
const OBSTACLES = [1, 2, 3, 4, 5];
/** @type {[string, string][]} */
const SHADES = [
  ["B", "Black"],
  ["G", "Gray"],
  ["W", "White"],
];

/** @param {Table} table @param {string} who */
function abilities(table, who) {
  const { profiles, reference } = table.view.game;
  const { skills, stats, steel, health } = profiles[who];
  /** @param {Record<string, string | null | undefined>} ratings @param {boolean} skill */
  const rated = (ratings, skill) =>
    Object.entries(ratings).flatMap(([key, rating]) =>
      rating ? { key, dice: h("b", rating), usual: true, skill } : [],
    );
  const exponent = (/** @type {string} */ rating) => Number(rating.slice(1));
  const bestFirst = Object.entries(skills).sort(([, one], [, other]) => exponent(other) - exponent(one));
  const unskilled = [...new Set([...reference.skills, ...Object.keys(reference.options.roots ?? {})])]
    .filter((key) => !Object.hasOwn(skills, key))
    .map((key) => ({ key, dice: null, usual: false, skill: true }));
  return [...rated(Object.fromEntries(bestFirst), true), ...rated({ ...stats, steel, health }, false), ...unskilled];
}

/** @param {Table} table @param {RollDraft} draft */
const others = (table, { combatant }) => Object.keys(table.view.game.profiles).filter((who) => who !== combatant);

/** The opponent, if there is one. Until `against` is chosen, the server picks what they roll. @param {Table} table @param {RollDraft} draft */
function versus(table, draft) {
  if (!others(table, draft).includes(draft.target)) return null;
  const theirs = abilities(table, draft.target).map(({ key }) => key);
  const against = theirs.includes(draft.against) ? draft.against : undefined;
  return { target: draft.target, against, theirs };
}

/** @param {Table} table @param {RollDraft} draft @param {Plan} [plan] @returns {Child} */
function fields(table, draft, plan) {
  const opposed = versus(table, draft);
  const ob = bind(draft, "ob", USUAL.ob);
  const higher = Array.from({ length: (table.view.game.reference.fields.RollDice.ob.max ?? 0) - 5 }, (_, n) => n + 6);
  /** @type {[string, string][]} */
  const people = others(table, draft).map((who) => [who, table.name(who)]);
  return [
    !draft.ability &&
      h(
        "div.wrap.fields",
        segmented("Shade", bind(draft, "shade", "B"), SHADES),
        stepper("Dice", bind(draft, "exponent", USUAL.exponent), { min: 1, max: 30 }),
      ),
    !opposed &&
      h(
        "div.free-obstacle",
        segmented("Obstacle", ob, OBSTACLES),
        selectField(
          "Another obstacle",
          { value: OBSTACLES.includes(ob.value) ? "" : ob.value, set: (to) => ob.set(to || USUAL.ob) },
          [["", "…"], ["none", "None"], ...higher],
          { bare: true },
        ),
      ),
    people.length > 0 &&
      h(
        "div.wrap.fields",
        selectField("Versus", bind(draft, "target", ""), [["", "Nobody"], ...people]),
        opposed &&
          selectField(
            "They roll",
            { value: opposed.against ?? plan?.against?.ability, set: (to) => (draft.against = to) },
            skillOptions(opposed.theirs),
          ),
      ),
    arthaBefore(table, draft),
  ];
}

/** What the seat could spend on the roll. @param {Table} table @param {RollDraft} draft */
function spendable({ view, seat }, draft) {
  const isOwn = draft.combatant && view.control[draft.combatant] === seat && !draft.private;
  const { persona = 0, deeds = 0 } = isOwn ? view.game.fighters[draft.combatant].artha : {};
  return { persona: Math.min(persona, view.game.reference.options.persona_limit), deeds };
}

/** @param {Table} table @param {RollDraft} draft */
function arthaBefore(table, draft) {
  const { persona, deeds } = spendable(table, draft);
  return (
    persona + deeds > 0 &&
    h(
      "div.wrap.fields",
      persona > 0 && stepper("Persona", bind(draft, "persona", 0), { max: persona }),
      deeds > 0 && toggle("Deeds", bind(draft, "deeds", false)),
    )
  );
}

/** @param {RollDraft} draft @param {string} list @param {string} item @param {string} label */
function member(draft, list, item, label) {
  /** @type {string[]} */
  const held = draft[list] ?? [];
  const set = (/** @type {boolean} */ on) =>
    (draft[list] = on ? [...held, item] : held.filter((each) => each !== item));
  return toggle(label, { value: held.includes(item), set });
}

/** @param {Table} table @param {RollDraft} draft */
const isStat = (table, { combatant, ability }) =>
  Boolean(ability) && Object.hasOwn(table.view.game.profiles[combatant].stats, ability);

/** Those who can help, each with the same ability first and then their skills. @param {Table} table @param {RollDraft} draft */
function helpers(table, draft) {
  const present = draft.ability ? others(table, draft).filter((who) => who !== draft.target) : [];
  return present.flatMap((who) => {
    const own = new Set([draft.ability, ...Object.keys(table.view.game.profiles[who].skills)]);
    const keys = [...own].filter((key) => ableToHelp(table, who, key));
    return keys.length ? { who, keys, chosen: keys.find((key) => key === draft.helping?.[who]) ?? "" } : [];
  });
}

/** @param {Table} table @param {RollDraft} draft @returns {Child} */
function extras(table, draft) {
  const { profiles, reference } = table.view.game;
  const skills = draft.ability ? Object.keys(profiles[draft.combatant].skills) : [];
  return [
    inputsFor(draft, reference.fields.RollDice).stepper("Extra dice", "dice"),
    toggle("Open-ended", bind(draft, "open_ended", false)),
    isStat(table, draft) && toggle("Unskilled, in place of a skill", bind(draft, "unskilled", false)),
    helpers(table, draft).map(({ who, keys, chosen }) =>
      selectField(
        `${table.name(who)} helps with`,
        { value: chosen, set: (to) => (draft.helping = { ...draft.helping, [who]: to }) },
        [["", "Nothing"], ...skillOptions(keys)],
      ),
    ),
    skills
      .filter((key) => key !== draft.ability)
      .map((key) => member(draft, "related", key, `${skillName(key)} is related`)),
  ];
}

/** @param {Table} table @param {RollDraft} draft */
function command(table, draft) {
  const { ability, shade = "B", exponent = USUAL.exponent, ob = USUAL.ob, dice, open_ended } = draft;
  const [opposed, held] = [versus(table, draft), spendable(table, draft)];
  const fromSheet = {
    ability,
    unskilled: draft.unskilled && isStat(table, draft),
    helping: Object.fromEntries(helpers(table, draft).flatMap(({ who, chosen }) => (chosen ? [[who, chosen]] : []))),
    related: draft.related?.filter((/** @type {string} */ key) => key !== ability),
  };
  return {
    ...(ability ? fromSheet : { pool: shade + exponent }),
    ...(opposed ? { target: opposed.target, against: opposed.against } : { ob: ob === "none" ? undefined : ob }),
    dice,
    open_ended,
    persona: Math.min(draft.persona ?? 0, held.persona),
    deeds: draft.deeds && held.deeds > 0,
  };
}

/** @param {Table} table @param {Plan} plan @returns {Child} */
function weighed(table, { pool, against, obstacle, odds, notes = [] }) {
  const opposition = against ? `against ${against.size}D` : obstacle !== null && `at Ob ${obstacle}`;
  return h(
    "div.stack.tight",
    h(
      "div.spread",
      poolDice(pool),
      h("p.free-odds", h("b", `${pool.size}D`), opposition && ` ${opposition}: `, odds !== null && h("b", `${odds}%`)),
    ),
    h("p.hint", poolWords(table, pool), against && `, against ${poolWords(table, against)}`),
    notes.length > 0 && h("p.hint", h("b", notes.join(" "))),
  );
}

/** A versus test, with the spender's own side first. @param {Table} table @param {Outcome} outcome @param {string} spender */
function bothSides(table, { roll, against, total, obstacle }, spender) {
  const sides = [
    { roll, total },
    { roll: against ?? roll, total: obstacle },
  ];
  if (roll.pool.combatant !== spender) sides.reverse();
  return sides.map(({ roll, total }) => {
    const { combatant, ability } = roll.pool;
    const successes = plural(roll.successes, "success", "successes");
    const score = total === roll.successes ? successes : `${successes}, counted as ${total}`;
    const name = `${table.name(combatant)}'s ${ability ? skillName(ability) : "roll"}`;
    return h("div.stack.tight", h("p", h("b", name), `: ${score}`), h("div.pool", rollDice(roll)));
  });
}

/** @param {Table} table */
function openRolls(table) {
  const { game, control } = table.view;
  const own = Object.values(game.free_rolls).filter(({ spender }) => control[spender] === table.seat);
  return own.map(({ number, spender, roll, outcome, picks }) => {
    const at = `artha-${number}`;
    /** @param {string} label @param {string} artha @param {string} [kind] */
    const spend = (label, artha, kind) =>
      button(label, () => table.send({ type: "spend_artha", roll: number, artha }, { at }), {
        kind,
        disabled: table.busy(at),
      });
    const { fate = 0, deeds = 0 } = game.fighters[spender].artha;
    const rolled = `${table.name(spender)}'s ${roll.pool.ability ? skillName(roll.pool.ability) : "roll"}`;
    const stands = outcome
      ? outcome.against
        ? "has not won"
        : "has failed"
      : `has ${plural(roll.successes, "success", "successes")}`;
    return card(
      { key: at, class: "open-roll", title: `${rolled} ${stands}. Spend artha?` },
      outcome?.against
        ? bothSides(table, outcome, spender)
        : h("div.pool", outcome ? testLine(outcome) : rollDice(roll)),
      h("p.hint", `Artha held: ${fate} fate, ${deeds} deeds.`),
      h(
        "div.choices",
        picks.map(({ id, label }) => spend(label, id)),
        spend("Let it stand", "none", "quiet"),
      ),
      table.refusal(at),
    );
  });
}

/** @type {Roller} */
export default { abilities, fields, extras, command, weighed, openRolls };
