// The forms of a structured encounter file.
/** @import { Child, Doc } from "./types.js" */
/** @import { Setup } from "../../host/panels.js" */
import {
  bind,
  fold,
  h,
  iconButton,
  numberField,
  segmented,
  selectField,
  stepper,
  textField,
  toggle,
  words,
} from "../../kit.js";
import {
  BANDS,
  CHARACTERISTICS,
  KINDS,
  listField,
  modifierFields,
  parts,
  steppers,
  vehicleList,
  weaponFields,
} from "../forms.js";
import { question } from "../questions.js";

/** No encounter exists yet whose view could list them. */
const SKILLS = `alchemy arcana astrocartography astrogation athletics brawl charm coercion computers cool coordination
  deception discipline divine driving gunnery knowledge leadership lightsaber mechanics medicine melee melee_heavy
  melee_light negotiation operating perception piloting piloting_planetary piloting_space primal ranged ranged_heavy
  ranged_light resilience riding skulduggery stealth streetwise survival vigilance`.split(/\s+/);
const FACETS = ["strength", "flaw", "desire", "fear"];
/** @type {[option: string, label: string, house: string, published: string][]} */
const VARIANTS = [
  ["aim", "Aim", "Ends at your next turn", "Lasts to your next attack"],
  ["movement", "Movement", "6 squares a Move", "3 squares a Move"],
  ["prone", "Prone", "+1 ranged defense", "A setback, outside the cap"],
];
/** @type {[option: string, label: string][]} */
const NUMBERS = [
  ["action_strain", "Strain for an action"],
  ["maneuver_strain", "Strain for a maneuver"],
  ["maneuver_limit", "Maneuvers a turn"],
  ["defense_cap", "Most defense"],
  ["move_squares", "Squares a Move"],
  ["short_squares", "Short, in squares"],
  ["medium_squares", "Medium, in squares"],
  ["long_squares", "Long, in squares"],
  ["melee_difficulty", "Melee difficulty"],
  ["chase_difficulty", "Chase difficulty"],
  ["quality_cost", "Advantage for a quality"],
  ["failed_argument_strain", "Strain for a failed argument"],
];

/** A key of a table that is only made once something is put in it. An empty value takes the key out.
 * @param {Doc} holder @param {string} table @param {string} key @param {any} [fallback] */
function within(holder, table, key, fallback) {
  /** @param {any} value */
  const set = (value) => (holder[table] = { ...holder[table], [key]: value === "" ? undefined : value });
  return { value: holder[table]?.[key] ?? fallback, set };
}

/** Drops what the new tier cannot have. @param {Doc} sheet @param {string} tier */
function setTier(sheet, tier) {
  const [was, is] = [sheet.tier === "minion", tier === "minion"];
  if (is && !was) {
    Object.assign(sheet, { count: 3, wound_threshold: 5, group_skills: Object.keys(sheet.skills ?? {}), skills: {} });
  } else if (was && !is) {
    const skills = Object.fromEntries((sheet.group_skills ?? []).map((/** @type {string} */ skill) => [skill, 1]));
    Object.assign(sheet, { count: undefined, wound_threshold: undefined, group_skills: undefined, skills });
  }
  if (is || tier === "rival") delete sheet.strain;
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

/** Which weapons start in hand. A name that no weapon has any more is shown too, to be switched off. @param {Doc} sheet */
function inHand(sheet) {
  /** @type {Doc[]} */
  const weapons = sheet.weapons ?? [];
  const wielded = weapons.filter(({ skill, hands }) => hands ?? skill !== "brawl").map(({ name }) => name);
  /** @type {string[]} */
  const held = sheet.held ?? wielded.slice(0, 1);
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
const hasMap = (encounter) => encounter.combatants.some((/** @type {Doc} */ { at }) => at);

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
      !/minion|rival/.test(sheet.tier) && numberField("Strain", bind(sheet, "strain"), { min: 0, placeholder: "0" }),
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

/** @param {Doc} sheet @param {Doc} encounter @returns {Child} */
function combatant(sheet, encounter) {
  const { tier = "character", characteristics = {} } = sheet;
  const { brawn = 0, willpower = 0 } = characteristics;
  const minions = tier === "minion";
  /** @param {string} label @param {string} key @param {number} usual @param {number} [min] */
  const figure = (label, key, usual, min = 0) =>
    numberField(label, bind(sheet, key), { min, max: 999, placeholder: String(usual) });
  const pistol = () => ({ name: "Pistol", skill: "ranged_light", damage: 6, critical: 3, range: "medium" });
  return [
    h(
      "div.wrap.fields",
      segmented("Tier", { value: tier, set: (to) => setTier(sheet, to) }, ["character", "minion", "rival", "nemesis"]),
      minions && stepper("Minions", bind(sheet, "count", 1), { min: 1, max: 50 }),
    ),
    steppers(
      CHARACTERISTICS.map((name) => stepper(words(name), within(sheet, "characteristics", name, 0), { max: 10 })),
    ),
    h(
      "div.wrap.fields",
      figure("Soak", "soak", brawn),
      figure(minions ? "Wounds for each" : "Wound threshold", "wound_threshold", 10 + brawn, 1),
      !minions && tier !== "rival" && figure("Strain threshold", "strain_threshold", 10 + willpower, 1),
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
    inHand(sheet),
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

/** @param {Doc} encounter */
function houseRules(encounter) {
  const preset = encounter.options?.preset ?? "source";
  /** @type {[string, string][]} */
  const presets = [
    ["source", "House rules"],
    ["published", "As published"],
  ];
  /** @param {string} to */
  const choose = (to) => {
    const switches = Object.fromEntries(
      ["extra_actions", "move_squares", "long_squares", ...VARIANTS.map(([key]) => key)].map((key) => [key]),
    );
    encounter.options = { ...encounter.options, ...switches, preset: to };
  };
  return [
    segmented("Rules", { value: preset, set: choose }, presets),
    fold(
      "Each rule",
      toggle("Strain buys more actions", within(encounter, "options", "extra_actions", preset === "source")),
      VARIANTS.map(([key, label, house, published]) =>
        selectField(label, within(encounter, "options", key, preset), [
          ["source", house],
          ["published", published],
        ]),
      ),
      h(
        "div.wrap.fields",
        NUMBERS.map(([key, label]) =>
          numberField(label, within(encounter, "options", key), { min: 0, placeholder: "Usual" }),
        ),
      ),
    ),
  ];
}

/** @param {Doc} encounter @returns {Child} */
function options(encounter) {
  const { kind = "combat" } = encounter;
  /** @type {Doc[]} */
  const inSight = encounter.combatants.filter((/** @type {Doc} */ { hidden }) => !hidden);
  const sides = [...new Set([...inSight.map(({ side }) => side), encounter.fleeing].filter(Boolean))];
  /** One square is enough to make a map: the rest line up by side. @param {boolean} on */
  const setMap = (on) => {
    for (const sheet of encounter.combatants) delete sheet.at;
    if (on) inSight[0].at = [0, 0];
  };
  const vehicles = vehicleList(
    encounter,
    new Map(inSight.map(({ id, name }) => [id, name])),
    inSight.map(({ id }) => id),
  );
  return [
    segmented("Kind", bind(encounter, "kind", "combat"), KINDS),
    h(
      "div.wrap.fields",
      /combat|driving/.test(kind) && selectField("Between the sides", bind(encounter, "range", "medium"), BANDS),
      (kind === "driving" || encounter.fleeing) && selectField("In front", bind(encounter, "fleeing", sides[0]), sides),
    ),
    kind === "combat" &&
      toggle(
        "Play on a map",
        { value: hasMap(encounter), set: setMap },
        { hint: "Otherwise only range bands.", disabled: !inSight.length },
      ),
    kind === "driving" && vehicles,
    houseRules(encounter),
    h(
      "div",
      fold(
        `Environment${encounter.environment?.length ? ` (${encounter.environment.length})` : ""}`,
        parts(encounter, "environment", "modifier", () => ({ name: "Darkness", setback: 1 }), modifierFields),
      ),
      kind !== "driving" && fold("Vehicles", vehicles),
    ),
  ];
}

/** @type {Setup} */
export default {
  title: "Structured encounter",
  blurb: "Narrative dice and side slots: firefights, chases and debates.",
  blank: () => ({
    characteristics: Object.fromEntries(CHARACTERISTICS.map((name) => [name, 2])),
    skills: {},
    weapons: [],
  }),
  summary: ({ tier, count = 1, hidden, wounds, strain, criticals = [], weapons = [] }) =>
    [
      tier === "minion"
        ? `${count} ${count === 1 ? "minion" : "minions"}`
        : tier && tier !== "character" && words(tier),
      hidden && "hidden",
      wounds && `${wounds} ${wounds === 1 ? "wound" : "wounds"}`,
      strain && `${strain} strain`,
      criticals.length && `${criticals.length} critical`,
      weapons[0]?.name,
    ]
      .filter(Boolean)
      .join(" · "),
  combatant,
  options,
  question: (sheet, path) => question(sheet, path, SKILLS),
};
