// The form for a character's sheet.
/** @import { Ask, Card, Child, Doc } from "./structured/types.js" */
import { bind, fold, h, iconButton, numberField, segmented, selectField, stepper, textField } from "../kit.js";
import { toggle, words } from "../kit.js";
import { Answer } from "./answer.js";
import { BANDS, CHARACTERISTICS, listField, modifierFields, parts, steppers, weaponFields, within } from "./forms.js";

/** No encounter exists yet whose view could list them. */
export const SKILLS =
  `alchemy arcana astrocartography astrogation athletics brawl charm coercion computers cool coordination
  deception discipline divine driving gunnery knowledge leadership lightsaber mechanics medicine melee melee_heavy
  melee_light negotiation operating perception piloting piloting_planetary piloting_space primal ranged ranged_heavy
  ranged_light resilience riding skulduggery stealth streetwise survival vigilance`.split(/\s+/);
const FACETS = ["strength", "flaw", "desire", "fear"];
const TYPING_PAUSE = 250;

/** What the server makes of each sheet that is being typed. @type {WeakMap<Doc, Answer<Card>>} */
const workedOut = new WeakMap();

/** Asks for the figures that the sheet leaves out, and for the weapons that start in hand unless it says.
 * @param {Doc} sheet @param {string} rules @param {Ask} ask */
function workOut(sheet, rules, ask) {
  const { tier, count, characteristics, skill_characteristics, weapons, wound_threshold } = sheet;
  const figures = { tier, count, characteristics, skill_characteristics, weapons, wound_threshold };
  const encounter = { rules, combatants: [{ ...figures, id: "draft", name: "Draft", side: "draft" }] };
  const card = async () => (await ask({ type: "work_out", encounter })).game.combatants.draft;
  const answer = workedOut.get(sheet) ?? new Answer();
  workedOut.set(sheet, answer);
  answer.refresh(encounter, card, TYPING_PAUSE);
}

/** Minions and rivals have no field for strain. @param {string} tier */
const hasStrain = (tier) => tier !== "minion" && tier !== "rival";

/** Drops what the new tier cannot have. @param {Doc} sheet @param {string} tier */
function setTier(sheet, tier) {
  const [wasGroup, isGroup] = [sheet.tier === "minion", tier === "minion"];
  if (isGroup && !wasGroup) {
    Object.assign(sheet, { count: 3, wound_threshold: 5, group_skills: Object.keys(sheet.skills ?? {}), skills: {} });
  } else if (wasGroup && !isGroup) {
    const skills = Object.fromEntries((sheet.group_skills ?? []).map((/** @type {string} */ skill) => [skill, 1]));
    Object.assign(sheet, { count: undefined, wound_threshold: undefined, group_skills: undefined, skills });
  }
  if (!hasStrain(tier)) delete sheet.strain;
  if (tier !== "nemesis") delete sheet.second_slot;
  sheet.tier = tier;
}

/** @param {Doc} sheet */
function skillList(sheet) {
  const group = sheet.tier === "minion";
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
      h("span.grow", words(skill)),
      ranked.includes(skill) && stepper(words(skill), bind(sheet.skills, skill), { max: 10, bare: true }),
      iconButton("trash", `Remove ${words(skill)}`, () => remove(skill), { kind: "quiet small" }),
    ),
  );
  const rest = SKILLS.filter((skill) => !listed.includes(skill) && !ranked.includes(skill));
  return [
    h("h3", group ? "Group skills" : "Skills"),
    rows.length > 0 && h("ul.grid", { style: { "--least": "270px" } }, rows),
    selectField("Add a skill", { value: "", set: (skill) => skill && add(skill) }, [["", "Add a skill…"], ...rest], {
      bare: true,
    }),
  ];
}

/** Which weapons start in hand. A name that no weapon has any more is shown too, to be switched off.
 * @param {Doc} sheet @param {Card | undefined} card */
function inHand(sheet, card) {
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

/** @param {Doc} ability */
function abilityFields(ability) {
  /** @param {string} label @param {string} key */
  const count = (label, key) => stepper(label, bind(ability, key, 0), { max: 10 });
  /** @type {[string, string][]} */
  const lasts = [
    ["check", "One check"],
    ["turn", "This turn"],
    ["next_turn", "Through the next turn"],
    ["encounter", "The encounter"],
  ];
  return [
    h(
      "div.wrap.fields",
      textField("Ability", bind(ability, "name"), { required: true, maxlength: 80 }),
      selectField("Costs", bind(ability, "cost", "action"), ["action", "maneuver", "nothing"]),
      selectField("Works on", bind(ability, "target", "self"), ["self", "ally", "foe"]),
      selectField("Lasts", bind(ability, "lasts", "check"), lasts),
      selectField("Condition", bind(ability, "condition", ""), [
        ["", "None"],
        "disoriented",
        "immobilized",
        "staggered",
      ]),
    ),
    steppers(
      count("Strain", "strain"),
      count("Prepare", "prepare"),
      count("Uses (0 for any)", "uses"),
      count("Heals wounds", "heals_wounds"),
      count("Heals strain", "heals_strain"),
    ),
    toggle("Grants an action", bind(ability, "grants_action", false)),
    parts(ability, "effects", "effect", () => ({ name: ability.name, boost: 1 }), modifierFields),
  ];
}

/** @param {Doc} encounter */
export const hasMap = (encounter) => encounter.combatants.some((/** @type {Doc} */ { at }) => at);

/** @param {Doc} sheet @param {Doc} encounter */
function startFields(sheet, encounter) {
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
      numberField("Wounds", bind(sheet, "wounds"), { min: 0, placeholder: "0" }),
      hasStrain(sheet.tier) && numberField("Strain", bind(sheet, "strain"), { min: 0, placeholder: "0" }),
      hasMap(encounter)
        ? [coordinate("Square across", 0), coordinate("Square down", 1)]
        : selectField("Starts at", { value: sheet.range ?? "", set: (to) => (sheet.range = to || undefined) }, [
            ["", "With their side"],
            ...BANDS.slice(1),
          ]),
    ),
    parts(
      sheet,
      "criticals",
      "critical injury",
      () => ({ roll: 1 }),
      (/** @type {Doc} */ critical) =>
        numberField("Total on the table", bind(critical, "roll"), { required: true, min: 1, max: 999 }),
    ),
    sheet.dead !== undefined && toggle("Dead", bind(sheet, "dead")),
  ];
}

/** @param {Doc} sheet @param {Doc} encounter @param {Ask} ask @returns {Child} */
export function sheetForm(sheet, encounter, ask) {
  const { tier = "character" } = sheet;
  const card = workedOut.get(sheet)?.value;
  const minions = tier === "minion";
  /** @param {string} label @param {string} key @param {number | undefined} usual @param {number} [min] */
  const figure = (label, key, usual, min = 0) =>
    numberField(label, bind(sheet, key), { min, max: 999, placeholder: String(usual ?? "") });
  const pistol = () => ({ name: "Pistol", skill: "ranged_light", damage: 6, critical: 3, range: "medium" });
  return [
    h(
      "div.wrap.fields",
      { updated: () => workOut(sheet, encounter.rules, ask) },
      segmented("Tier", { value: tier, set: (to) => setTier(sheet, to) }, ["character", "minion", "rival", "nemesis"]),
      minions && stepper("Minions", bind(sheet, "count", 1), { min: 1, max: 50 }),
    ),
    steppers(
      CHARACTERISTICS.map((name) => stepper(words(name), within(sheet, "characteristics", name, 0), { max: 10 })),
    ),
    h(
      "div.wrap.fields",
      figure("Soak", "soak", card?.sheet.soak),
      figure(minions ? "Wounds for each" : "Wound threshold", "wound_threshold", card?.sheet.wound_threshold, 1),
      hasStrain(tier) && figure("Strain threshold", "strain_threshold", card?.sheet.strain_threshold, 1),
      figure("Melee defense", "melee_defense", 0),
      figure("Ranged defense", "ranged_defense", 0),
    ),
    h(
      "div.grid",
      toggle("Ready for trouble", bind(sheet, "ready", false), { hint: "Initiative is Cool, not Vigilance." }),
      (sheet.control === "gm" || sheet.hidden) &&
        toggle("Hidden", bind(sheet, "hidden", false), { hint: "Players see nothing of them until they strike." }),
      tier === "nemesis" &&
        toggle("A second slot", bind(sheet, "second_slot", false), { hint: "They act twice a round." }),
    ),
    skillList(sheet),
    h("h3", "Weapons"),
    parts(sheet, "weapons", "weapon", pistol, (weapon) => weaponFields(weapon, SKILLS)),
    inHand(sheet, card),
    h(
      "div",
      fold(
        "Talents, gear and abilities",
        listField("Talents", sheet, "talents", "Adversary 1, Quick Strike"),
        listField("Gear", sheet, "gear", "Rope, Medkit"),
        h("div.row", figure("Adversary", "adversary", 0), figure("Durable", "durable", 0)),
        parts(sheet, "abilities", "ability", () => ({ name: "Rally" }), abilityFields),
        textField("Notes", bind(sheet, "notes", ""), {
          lines: 2,
          maxlength: 4000,
          hint:
            sheet.control === "gm"
              ? "Only the GM can read these, until the encounter is opened."
              : "Everyone at the table can read these.",
        }),
      ),
      fold(
        "For a debate",
        h(
          "div.wrap.fields",
          FACETS.map((facet) => textField(words(facet), within(sheet, "motivations", facet, ""), { maxlength: 200 })),
          numberField("A crowd of", bind(sheet, "crowd"), { min: 0 }),
        ),
      ),
      fold("Injuries and position", startFields(sheet, encounter)),
    ),
  ];
}
