// The form for a character's sheet.
/** @import { Ask, Card, Child, Doc, Reference } from "./structured/types.js" */
import { bind, choicesOf, fold, h, iconButton, inputsFor, numberField, segmented, selectField } from "../kit.js";
import {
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
import { bandsApart, listField, modifierFields, parts, skillsOf, steppers, weaponFields } from "./forms.js";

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

/** Drops what the new tier cannot have, and carries the skills over. @param {Reference} reference @param {Doc} sheet @param {string} tier */
function setTier(reference, sheet, tier) {
  const [wasGroup, isGroup] = [sheet, { tier }].map((each) => has(reference, each, "count"));
  if (isGroup && !wasGroup) {
    Object.assign(sheet, { count: 3, wound_threshold: 5, group_skills: Object.keys(sheet.skills ?? {}), skills: {} });
  } else if (wasGroup && !isGroup) {
    const skills = Object.fromEntries((sheet.group_skills ?? []).map((/** @type {string} */ skill) => [skill, 1]));
    Object.assign(sheet, { wound_threshold: undefined, skills });
  }
  sheet.tier = tier;
  for (const field of Object.values(reference.tiers).flat()) if (!has(reference, sheet, field)) delete sheet[field];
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
    ranked.includes(skill) ? delete sheet.skills[skill] : listed.splice(listed.indexOf(skill), 1);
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

const pistol = () => ({ name: "Pistol", skill: "ranged_light", damage: 6, critical: 3, range: "medium" });

/** @param {Reference} reference @param {Doc} sheet */
export const weaponList = (reference, sheet) => [
  h("h3", "Weapons"),
  parts(sheet, "weapons", "weapon", pistol, (weapon) => weaponFields(reference, weapon, skillsOf(reference))),
];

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
        listField("Talents", sheet, "talents", "Adversary 1, Quick Strike"),
        listField("Gear", sheet, "gear", "Rope, Medkit"),
        h("div.row", inputs.number("Adversary", "adversary"), inputs.number("Durable", "durable")),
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
