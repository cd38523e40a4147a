// The forms of a structured encounter file.
/** @import { Child, Doc } from "./types.js" */
/** @import { Setup } from "../../host/panels.js" */
import { bind, fold, h, numberField, plural, segmented, selectField, toggle, words } from "../../kit.js";
import { BANDS, CHARACTERISTICS, KINDS, hasRange, modifierFields, parts, vehicleList, within } from "../forms.js";
import { question } from "../questions.js";
import { SKILLS, hasMap, sheetForm } from "../sheet.js";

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
    encounter.options = { ...encounter.options, preset: to };
    const setByPreset = ["extra_actions", "move_squares", "long_squares", ...VARIANTS.map(([key]) => key)];
    for (const key of setByPreset) delete encounter.options[key];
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
      hasRange(kind) && selectField("Between the sides", bind(encounter, "range", "medium"), BANDS),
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
      tier === "minion" ? plural(count, "minion") : tier && tier !== "character" && words(tier),
      hidden && "hidden",
      wounds && plural(wounds, "wound"),
      strain && `${strain} strain`,
      criticals.length && `${criticals.length} critical`,
      weapons[0]?.name,
    ]
      .filter(Boolean)
      .join(" · "),
  combatant: sheetForm,
  options,
  question: (sheet, path) => question(sheet, path, SKILLS),
  freeText: ["talents", "gear", "motivations"],
  otherIds: ({ vehicles = [] }) => vehicles.map((/** @type {Doc} */ { id }) => id),
  keywords: ({ tier = "" }) => tier,
  forgetWeapon(sheet, weapon) {
    sheet.held = sheet.held?.filter((/** @type {string} */ each) => each !== weapon);
    if (!sheet.held?.length) delete sheet.held;
  },
};
