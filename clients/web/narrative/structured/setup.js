// The forms of a structured encounter file.
/** @import { Ask, Child, Doc, Reference, SetupPanels } from "./types.js" */
import { bind, choicesOf, fold, h, inputsFor, limitsOf, numberField, plural, segmented } from "../../kit.js";
import { offerUndo, overwrite, selectField, skillName, toggle, within, words } from "../../kit.js";
import { bandsApart, kindsOf, modifierFields, parts, vehicleList } from "../forms.js";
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
    if (to === preset) return;
    const options = { ...encounter.options, preset: to };
    const dropped = Object.keys(byPreset).filter((key) => (options[key] ?? byPreset[key]) !== byPreset[key]);
    for (const key in byPreset) delete options[key];
    if (dropped.length) overwrite("Your changes to single rules are dropped.", encounter, { options });
    else encounter.options = options;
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

/** One square is enough to make a map: the rest line up by side. @param {Doc} encounter */
function startMap({ combatants }) {
  /** @type {Doc[]} */
  const inSight = combatants.filter((/** @type {Doc} */ { hidden }) => !hidden);
  if (!inSight.length) for (const sheet of combatants) delete sheet.at;
  else if (!inSight.some(({ at }) => at)) inSight[0].at = [0, 0];
}

/** @param {Doc} encounter */
function dropMap({ combatants }) {
  /** @type {[Doc, number[]][]} */
  const squares = combatants.flatMap((/** @type {Doc} */ sheet) => (sheet.at ? [[sheet, sheet.at]] : []));
  for (const [sheet] of squares) delete sheet.at;
  offerUndo("The map is gone, with everyone's squares.", () => squares.forEach(([sheet, at]) => (sheet.at = at)));
}

/** The form's labels, where they are not the file's own words. By path, without its indexes.
 * @type {Record<string, string>} */
const LABELS = {
  count: "Minions",
  crowd: "A crowd of",
  fleeing: "In front",
  held: "Weapons",
  "at.0": "Square across",
  "at.1": "Square down",
  "weapons.name": "Weapon",
  "weapons.fired": "Shots fired",
  "weapons.damaged": "Times damaged",
  "abilities.name": "Ability",
  "criticals.roll": "Total on the table",
  "vehicles.name": "Vehicle",
  "vehicles.strain_threshold": "System strain",
  "vehicles.hull": "Hull trauma",
  "vehicles.strain": "Strain taken",
  "effects.name": "Name of the modifier",
  "modifiers.name": "Name of the modifier",
  "environment.name": "Name of the modifier",
  ...Object.fromEntries(NUMBERS.map(([option, label]) => [`options.${option}`, label])),
};

/** What one entry of a list is called. @type {Record<string, string>} */
const ENTRIES = { abilities: "Ability", criticals: "Critical injury", environment: "Modifier" };

/** @type {NonNullable<SetupPanels["label"]>} */
function labelOf(path, holder) {
  const [before, last] = [path.at(-2), path[path.length - 1]];
  if (typeof last === "number" && before !== "at")
    return ENTRIES[before ?? ""] && `${ENTRIES[before ?? ""]} ${last + 1}`;
  if (before === "skills") return skillName(String(last));
  if (last === "range" && path.length === 1) return "combatants" in holder ? "Between the sides" : "Starts at";
  if (last === "wound_threshold" && holder.tier === "minion") return "Wounds for each";
  const owner = typeof before === "number" ? path.at(-3) : before;
  return LABELS[owner ? `${owner}.${last}` : last];
}

/** @param {Doc} encounter @param {Ask} _ask @param {Reference} reference @returns {Child} */
function options(encounter, _ask, reference) {
  const inputs = inputsFor(encounter, reference.fields.StructuredSetup);
  const kind = inputs.bound("kind").value;
  const darkness = () => ({ name: "Darkness", setback: 1 });
  /** @type {Doc[]} */
  const inSight = encounter.combatants.filter((/** @type {Doc} */ { hidden }) => !hidden);
  const sides = [...new Set([...inSight.map(({ side }) => side), encounter.fleeing].filter(Boolean))];
  /** A chase that starts engaged is over. @param {string} to */
  function setKind(to) {
    encounter.kind = to;
    if (to === "driving" && encounter.range === "engaged")
      overwrite("The chase starts at short range.", encounter, { range: "short" });
  }
  const bands = kind === "driving" ? bandsApart(reference) : reference.bands;
  const vehicles = vehicleList(reference, encounter, new Map(inSight.map(({ id, name }) => [id, name])));
  return [
    segmented("Kind", { value: kind, set: setKind }, kindsOf(reference)),
    h(
      "div.wrap.fields",
      reference.kinds_with_range.includes(kind) && selectField("Between the sides", inputs.bound("range"), bands),
      (kind === "driving" || encounter.fleeing) && selectField("In front", bind(encounter, "fleeing", sides[0]), sides),
    ),
    (kind === "combat" || hasMap(encounter)) &&
      toggle(
        "Play on a map",
        { value: hasMap(encounter), set: (on) => (on ? startMap(encounter) : dropMap(encounter)) },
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
  label: labelOf,
  follow: (encounter, was) => (was.at || hasMap(encounter)) && startMap(encounter),
  otherIds: ({ vehicles = [] }) => vehicles.map((/** @type {Doc} */ { id }) => id),
  keywords: ({ tier = "" }) => tier,
  forget(sheet, list, weapon) {
    if (list !== "weapons") return;
    sheet.held = sheet.held?.filter((/** @type {string} */ each) => each !== weapon);
    if (!sheet.held?.length) delete sheet.held;
  },
};
