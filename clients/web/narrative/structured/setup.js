// The forms of a structured encounter file.
/** @import { Ask, Child, Doc, Reference, SetupPanels } from "./types.js" */
import { bind, choicesOf, fold, h, inputsFor, limitsOf, numberField, plural, segmented } from "../../kit.js";
import { selectField, toggle, within, words } from "../../kit.js";
import { kindsOf, modifierFields, parts, vehicleList } from "../forms.js";
import { wordingOf } from "../questions.js";
import { hasMap, sheetForm } from "../sheet.js";

/** The words for each option's variants. @param {Reference} reference */
const variantsOf = ({ presets: { source, published } }) => ({
  aim: { source: "Ends at your next turn", published: "Lasts to your next attack" },
  movement: { source: `${source.move_squares} squares a Move`, published: `${published.move_squares} squares a Move` },
  prone: { source: "+1 ranged defense", published: "A setback, outside the cap" },
});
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

/** @param {Reference} reference @param {Doc} encounter */
function houseRules(reference, encounter) {
  const { Switches } = reference.fields;
  const preset = encounter.options?.preset ?? Switches.preset.default;
  const byPreset = reference.presets[preset];
  /** @param {string} key */
  const option = (key) => within(encounter, "options", key, byPreset[key]);
  /** @param {string} to */
  const choose = (to) => {
    encounter.options = { ...encounter.options, preset: to };
    for (const key in byPreset) delete encounter.options[key];
  };
  const presets = choicesOf(Switches.preset, { source: "House rules", published: "As published" });
  return [
    segmented("Rules", { value: preset, set: choose }, presets),
    fold(
      "Each rule",
      toggle("Strain buys more actions", option("extra_actions")),
      Object.entries(variantsOf(reference)).map(([key, labels]) =>
        selectField(words(key), option(key), choicesOf(Switches[key], labels)),
      ),
      h(
        "div.wrap.fields",
        NUMBERS.map(([key, label]) =>
          numberField(label, within(encounter, "options", key), {
            ...limitsOf(Switches[key]),
            placeholder: Switches[key].default ?? "Usual",
          }),
        ),
      ),
    ),
  ];
}

/** @param {Doc} encounter @param {Ask} _ask @param {Reference} reference @returns {Child} */
function options(encounter, _ask, reference) {
  const inputs = inputsFor(encounter, reference.fields.StructuredSetup);
  const kind = inputs.bound("kind").value;
  const darkness = () => ({ name: "Darkness", setback: 1 });
  /** @type {Doc[]} */
  const inSight = encounter.combatants.filter((/** @type {Doc} */ { hidden }) => !hidden);
  const sides = [...new Set([...inSight.map(({ side }) => side), encounter.fleeing].filter(Boolean))];
  /** One square is enough to make a map: the rest line up by side. @param {boolean} on */
  const setMap = (on) => {
    for (const sheet of encounter.combatants) delete sheet.at;
    if (on) inSight[0].at = [0, 0];
  };
  const vehicles = vehicleList(reference, encounter, new Map(inSight.map(({ id, name }) => [id, name])));
  return [
    segmented("Kind", inputs.bound("kind"), kindsOf(reference)),
    h(
      "div.wrap.fields",
      reference.kinds_with_range.includes(kind) && inputs.select("Between the sides", "range"),
      (kind === "driving" || encounter.fleeing) && selectField("In front", bind(encounter, "fleeing", sides[0]), sides),
    ),
    kind === "combat" &&
      toggle(
        "Play on a map",
        { value: hasMap(encounter), set: setMap },
        { hint: "Otherwise only range bands.", disabled: !inSight.length },
      ),
    kind === "driving" && vehicles,
    houseRules(reference, encounter),
    h(
      "div",
      fold(
        `Environment${encounter.environment?.length ? ` (${encounter.environment.length})` : ""}`,
        parts(encounter, "environment", "modifier", darkness, (each) => modifierFields(reference, each)),
      ),
      kind !== "driving" && fold("Vehicles", vehicles),
    ),
  ];
}

/** @type {SetupPanels} */
export default {
  title: "Structured encounter",
  blurb: "Narrative dice and side slots: firefights, chases and debates.",
  blank: ({ fields }) => ({
    characteristics: Object.fromEntries(Object.keys(fields.Characteristics).map((name) => [name, 2])),
    skills: {},
    weapons: [],
  }),
  summary: ({ tier, count = 1, hidden, dead, wounds, strain, criticals = [], weapons = [] }) =>
    [
      tier === "minion" ? plural(count, "minion") : tier && tier !== "character" && words(tier),
      hidden && "hidden",
      dead && "dead",
      wounds && plural(wounds, "wound"),
      strain && `${strain} strain`,
      criticals.length && `${criticals.length} critical`,
      weapons[0]?.name,
    ]
      .filter(Boolean)
      .join(" · "),
  belonging: ({ destroyed, hull, hull_threshold, strain, criticals }) =>
    [
      destroyed && "Destroyed",
      hull && `${hull} of ${hull_threshold} hull trauma`,
      strain && `${strain} strain`,
      criticals && `${criticals} critical`,
    ]
      .filter(Boolean)
      .join(" · ") || "Undamaged",
  session: ({ story_points: { players, gm } }, isNew) =>
    isNew ? "The story points start afresh." : `The story points go on: players ${players}, GM ${gm}.`,
  combatant: sheetForm,
  options,
  question: wordingOf,
  otherIds: ({ vehicles = [] }) => vehicles.map((/** @type {Doc} */ { id }) => id),
  keywords: ({ tier = "" }) => tier,
  forget(sheet, list, weapon) {
    if (list !== "weapons") return;
    sheet.held = sheet.held?.filter((/** @type {string} */ each) => each !== weapon);
    if (!sheet.held?.length) delete sheet.held;
  },
};
