// The form for a character's sheet.
/** @import { Ask, Card, Child, Doc, Reference } from "./structured/types.js" */
import { bind, choicesOf, fold, h, iconButton, inputsFor, numberField, segmented, selectField } from "../kit.js";
import {
  limitsOf,
  linesField,
  overwrite,
  removeEntry,
  sheetNotes,
  stepper,
  textField,
  toggle,
  within,
  skillName,
  skillOptions,
  words,
  workedOut,
  workOut,
} from "../kit.js";
import { same } from "../kit/differences.js";
import { bandsApart, modifierFields, parts, pistol, skillsOf, steppers, weaponFields } from "./forms.js";

/** Asks for the figures that the sheet leaves out, and for the weapons that start in hand unless it says.
 * @param {Doc} sheet @param {string} rules @param {Ask} ask */
function workOutFigures(sheet, rules, ask) {
  const { tier, count, characteristics, skill_characteristics, weapons, wound_threshold } = sheet;
  const figures = { tier, count, characteristics, skill_characteristics, weapons, wound_threshold };
  workOut(sheet, { rules, combatants: [{ ...figures, id: "draft", name: "Draft", side: "draft" }] }, ask);
}

/** Whether the sheet's tier has a field that only some tiers have.
 * @param {Reference} reference @param {Doc} sheet @param {string} field */
const has = ({ tiers, fields }, sheet, field) => tiers[sheet.tier ?? fields.Sheet.tier.default]?.includes(field);

/** By sheet, the skills' ranks and the other figures that it had in each tier that it has left.
 * @type {WeakMap<Doc, Record<string, Doc>>} */
const inOtherTiers = new WeakMap();

const USUAL_GROUP = { count: 3, wound_threshold: 5 };

/** Drops what the new tier cannot have, and carries the skills over. What a tier had comes back with it.
 * @param {Reference} reference @param {Doc} sheet @param {string} tier */
function setTier(reference, sheet, tier) {
  const oldTier = sheet.tier ?? reference.fields.Sheet.tier.default;
  if (tier === oldTier) return;
  const [wasGroup, isGroup] = [sheet, { tier }].map((each) => has(reference, each, "count"));
  const known = inOtherTiers.get(sheet) ?? {};
  inOtherTiers.set(sheet, { ...known, [oldTier]: { ...sheet }, [wasGroup ? "group" : "single"]: { ...sheet } });

  /** @type {Doc} */
  const values = { tier };
  for (const field of Object.values(reference.tiers).flat())
    values[field] = has(reference, { tier }, field) ? (sheet[field] ?? known[tier]?.[field]) : undefined;
  const skills = [...(sheet.group_skills ?? []), ...Object.keys(sheet.skills ?? {})];
  if (isGroup) {
    const { count, wound_threshold } = known.group ?? USUAL_GROUP;
    Object.assign(values, { count, wound_threshold, group_skills: skills, skills: {} });
  } else if (wasGroup) {
    const ranks = { ...known.single?.skills, ...sheet.skills };
    values.skills = Object.fromEntries(skills.map((skill) => [skill, ranks[skill] ?? 1]));
    values.wound_threshold = known.single?.wound_threshold;
  }
  const losesSomething = Object.keys(values).some(
    (field) => field !== "tier" && sheet[field] && !same(sheet[field], values[field]),
  );
  if (losesSomething) overwrite(`${sheet.name} is now a ${tier}.`, sheet, values);
  else Object.assign(sheet, values);
}

/** @param {Reference} reference @param {Doc} sheet */
export function skillList(reference, sheet) {
  const group = has(reference, sheet, "group_skills");
  /** @type {string[]} */
  const listed = sheet.group_skills ?? [];
  const ranked = Object.keys(sheet.skills ?? {});
  /** @param {string} skill */
  const add = (skill) => (group ? (sheet.group_skills = [...listed, skill]) : within(sheet, "skills", skill).set(1));
  /** @param {string} skill */
  const remove = (skill) =>
    ranked.includes(skill)
      ? overwrite(`${skillName(skill)} is removed.`, sheet.skills, { [skill]: undefined })
      : removeEntry(skillName(skill), sheet, "group_skills", listed.indexOf(skill));
  const rows = [...new Set([...listed, ...ranked])].map((skill) =>
    h(
      "li.row",
      { key: skill },
      h("span.grow", skillName(skill)),
      ranked.includes(skill) &&
        stepper(skillName(skill), bind(sheet.skills, skill), { ...reference.fields.Sheet.skills, bare: true }),
      iconButton("trash", `Remove ${skillName(skill)}`, () => remove(skill), { kind: "quiet small" }),
    ),
  );
  const rest = skillsOf(reference).filter((skill) => !listed.includes(skill) && !ranked.includes(skill));
  return [
    h("h3", group ? "Group skills" : "Skills"),
    rows.length > 0 && h("ul.grid", { style: { "--least": "270px" } }, rows),
    selectField(
      "Add a skill",
      { value: "", set: (skill) => skill && add(skill) },
      [["", "Add a skill…"], ...skillOptions(rest)],
      {
        bare: true,
      },
    ),
  ];
}

/** Which weapons start in hand. A name that no weapon has any more is shown too, to be switched off.
 * @param {Doc} sheet @param {Card | undefined} card */
export function inHand(sheet, card) {
  const wielded = card?.sheet.weapons.filter(({ hands }) => hands).map(({ name }) => name) ?? [];
  /** @type {string[]} */
  const held = sheet.held ?? card?.held ?? [];
  const names = [...new Set([...wielded, ...held])];
  /** @param {string} name */
  const one = (name) =>
    toggle(`${name} starts in hand`, {
      value: held.includes(name),
      set: (on) => (sheet.held = names.filter((each) => (each === name ? on : held.includes(each)))),
    });
  return (names.length > 1 || sheet.held) && h("div.grid", names.map(one));
}

/** @param {Reference} reference @param {Doc} ability */
function abilityFields(reference, ability) {
  const { stepper: count, select } = inputsFor(ability, reference.fields.Ability);
  const lasts = {
    check: "One check",
    turn: "This turn",
    next_turn: "Through the next turn",
    encounter: "The encounter",
  };
  const blankEffect = () => ({ name: ability.name, boost: 1 });
  return [
    h(
      "div.wrap.fields",
      textField("Ability", bind(ability, "name"), { required: true, maxlength: 80 }),
      select("Costs", "cost"),
      select("Works on", "target"),
      select("Lasts", "lasts", lasts),
      select("Condition", "condition", { "": "None" }),
    ),
    steppers(
      count("Strain", "strain"),
      count("Prepare", "prepare"),
      count("Uses (0 for any)", "uses"),
      count("Heals wounds", "heals_wounds"),
      count("Heals strain", "heals_strain"),
    ),
    toggle("Grants an action", bind(ability, "grants_action", false)),
    parts(ability, "effects", "effect", blankEffect, (effect) => modifierFields(reference, effect)),
  ];
}

/** @param {Reference} reference @param {Doc} sheet */
export const characteristics = ({ fields }, sheet) =>
  steppers(
    Object.entries(fields.Characteristics).map(([name, spec]) =>
      stepper(words(name), within(sheet, "characteristics", name), spec),
    ),
  );

/** A weapon that starts in hand does so under any name, and no longer once it is removed.
 * @param {Reference} reference @param {Doc} sheet */
export function weaponList(reference, sheet) {
  /** @type {string[] | undefined} */
  const held = sheet.held;
  /** Of two that share a name while one is being renamed, the other keeps its place in hand.
   * @param {Doc} weapon */
  function placeInHand(weapon) {
    const hasNamesake = sheet.weapons.some((/** @type {Doc} */ each) => each !== weapon && each.name === weapon.name);
    const place = held?.lastIndexOf(weapon.name) ?? -1;
    return hasNamesake && place === held?.indexOf(weapon.name) ? -1 : place;
  }
  /** @param {Doc} weapon @param {string} name */
  function rename(weapon, name) {
    const place = placeInHand(weapon);
    if (held) sheet.held = held.map((each, n) => (n === place ? name : each));
    weapon.name = name;
  }
  /** @param {Doc} weapon */
  function forget(weapon) {
    const place = placeInHand(weapon);
    if (held) sheet.held = held.filter((_, n) => n !== place);
    return () => held && (sheet.held = held);
  }
  /** @param {Doc} weapon */
  const fields = (weapon) =>
    weaponFields(reference, weapon, skillsOf(reference), { value: weapon.name, set: (name) => rename(weapon, name) });
  return [h("h3", "Weapons"), parts(sheet, "weapons", "weapon", pistol, fields, forget)];
}

/** The talents that are also figures of a sheet. */
const RANKED_TALENTS = ["adversary", "durable"];

/** @param {string} talent @param {string} line @returns {number | undefined} */
function rankIn(talent, line) {
  const rank = line.trim().match(new RegExp(`^${talent}[ :(]*(\\d+)\\)?$`, "i"))?.[1];
  return rank === undefined ? undefined : Number(rank);
}

/** "Adversary 2" among the talents and the figure of that name say the same, so each follows the other.
 * @param {Reference} reference @param {Doc} sheet */
function talentFields({ fields }, sheet) {
  /** @type {string[]} */
  const lines = sheet.talents ?? [];
  /** @param {string} talent @param {string[]} among */
  const printed = (talent, among) => among.map((line) => rankIn(talent, line)).findLast((rank) => rank !== undefined);
  /** @param {string[] | undefined} to */
  function setLines(to = []) {
    for (const talent of RANKED_TALENTS)
      if (printed(talent, to) !== printed(talent, sheet.talents ?? [])) delete sheet[talent];
    sheet.talents = to;
  }
  /** @param {string} talent */
  function figure(talent) {
    /** @param {number | undefined} rank */
    function set(rank) {
      sheet[talent] = rank;
      if (rank === undefined || printed(talent, lines) === undefined) return;
      const reprinted = rank > 0 ? `${words(talent)} ${rank}` : [];
      sheet.talents = lines.flatMap((line) => (rankIn(talent, line) === undefined ? line : reprinted));
    }
    const shown = { ...limitsOf(fields.Sheet[talent]), placeholder: printed(talent, lines) ?? 0 };
    return numberField(words(talent), { value: sheet[talent], set }, shown);
  }
  return [linesField("Talents", "talent", { value: lines, set: setLines }), h("div.row", RANKED_TALENTS.map(figure))];
}

/** @param {Reference} reference @param {Doc} sheet */
export const abilityList = (reference, sheet) =>
  parts(
    sheet,
    "abilities",
    "ability",
    () => ({ name: "Rally" }),
    (ability) => abilityFields(reference, ability),
  );

/** @param {Reference} reference @param {Doc} sheet */
export const motivationFields = ({ fields }, sheet) =>
  fields.Sheet.motivations.keys?.map((facet) =>
    textField(words(facet), within(sheet, "motivations", facet, ""), { maxlength: 200 }),
  );

/** @param {Doc} sheet */
export const notesField = (sheet) => sheetNotes(sheet, 4000);

/** @param {Doc} encounter */
export const hasMap = (encounter) => encounter.combatants.some((/** @type {Doc} */ { at }) => at);

/** @param {Reference} reference @param {Doc} sheet @param {Doc} encounter */
function startFields(reference, sheet, encounter) {
  const { number } = inputsFor(sheet, reference.fields.Sheet);
  const square = sheet.at ?? [undefined, undefined];
  /** @param {string} label @param {number} axis */
  const coordinate = (label, axis) =>
    numberField(label, {
      value: square[axis],
      set: (to) => (sheet.at = [0, 1].map((n) => (n === axis ? to : square[n]) ?? 0)),
    });
  return [
    h(
      "div.wrap.fields",
      number("Wounds", "wounds"),
      has(reference, sheet, "strain") && number("Strain", "strain"),
      hasMap(encounter)
        ? [coordinate("Square across", 0), coordinate("Square down", 1)]
        : selectField("Starts at", { value: sheet.range ?? "", set: (to) => (sheet.range = to || undefined) }, [
            ["", "With their side"],
            ...bandsApart(reference),
          ]),
    ),
    parts(
      sheet,
      "criticals",
      "critical injury",
      () => ({ roll: 1 }),
      (/** @type {Doc} */ critical) =>
        inputsFor(critical, reference.fields.Critical).number("Total on the table", "roll", { required: true }),
    ),
    sheet.modifiers &&
      parts(
        sheet,
        "modifiers",
        "modifier",
        () => ({ name: "Poisoned", setback: 1 }),
        (modifier) => modifierFields(reference, modifier),
      ),
    sheet.dead !== undefined && toggle("Dead", bind(sheet, "dead")),
  ];
}

/** @param {Doc} sheet @param {Doc} encounter @param {Ask} ask @param {Reference} reference @returns {Child} */
export function sheetForm(sheet, encounter, ask, reference) {
  const { Sheet } = reference.fields;
  const inputs = inputsFor(sheet, Sheet);
  /** @type {Card | undefined} */
  const card = workedOut(sheet)?.value?.combatants.draft;
  const minions = has(reference, sheet, "count");
  const tier = { ...inputs.bound("tier"), set: (/** @type {string} */ to) => setTier(reference, sheet, to) };
  /** @param {string} label @param {"soak" | "wound_threshold" | "strain_threshold"} key */
  const derived = (label, key) => inputs.number(label, key, { placeholder: card?.sheet[key] });
  return [
    h(
      "div.wrap.fields",
      { updated: () => workOutFigures(sheet, encounter.rules, ask) },
      segmented("Tier", tier, choicesOf(Sheet.tier)),
      minions && inputs.stepper("Minions", "count"),
    ),
    characteristics(reference, sheet),
    h(
      "div.wrap.fields",
      derived("Soak", "soak"),
      derived(minions ? "Wounds for each" : "Wound threshold", "wound_threshold"),
      has(reference, sheet, "strain") && derived("Strain threshold", "strain_threshold"),
      inputs.number("Melee defense", "melee_defense"),
      inputs.number("Ranged defense", "ranged_defense"),
    ),
    h(
      "div.grid",
      toggle("Ready for trouble", bind(sheet, "ready", false), { hint: "Initiative is Cool, not Vigilance." }),
      (sheet.control === "gm" || sheet.hidden) &&
        toggle("Hidden", bind(sheet, "hidden", false), { hint: "Players see nothing of them until they strike." }),
      has(reference, sheet, "second_slot") &&
        toggle("A second slot", bind(sheet, "second_slot", false), { hint: "They act twice a round." }),
    ),
    skillList(reference, sheet),
    weaponList(reference, sheet),
    inHand(sheet, card),
    h(
      "div",
      fold(
        "Talents, gear and abilities",
        talentFields(reference, sheet),
        linesField("Gear", "gear", bind(sheet, "gear")),
        abilityList(reference, sheet),
        notesField(sheet),
      ),
      fold(
        "For a debate",
        h("div.wrap.fields", motivationFields(reference, sheet), inputs.number("A crowd of", "crowd")),
      ),
      fold("Injuries and position", startFields(reference, sheet, encounter)),
    ),
  ];
}
