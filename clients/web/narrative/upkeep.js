// A character's sheet as its player keeps it between encounters, and what they can hand over.
/** @import { Card, Doc, Reference, Scene } from "./structured/types.js" */
/** @import { Item, UpkeepPanels } from "../types.js" */
import { bind, fold, h, linesField, stepper, toggle, words } from "../kit.js";
import { steppers } from "./forms.js";
import { abilityList, characteristics, inHand, motivationFields, notesField, skillList, weaponList } from "./sheet.js";

const FIGURES = /** @type {const} */ ([
  "soak",
  "wound_threshold",
  "strain_threshold",
  "melee_defense",
  "ranged_defense",
]);

/** With the motivations that this seat can read. The figures are left out, so that they follow until they are set.
 * @param {Scene} scene @param {string} who @returns {Doc} */
function sheetOf({ view }, who) {
  const { sheet, motivations } = view.game.combatants[who];
  const { tier, control, characteristics, skills, group_skills, weapons, abilities, talents, gear, ready, notes } =
    sheet;
  const uncovered = Object.fromEntries(Object.entries(motivations).filter(([, known]) => known));
  return {
    ...{ tier, control, characteristics, skills, group_skills, weapons, abilities, talents, gear, ready, notes },
    motivations: { ...view.you.secrets[who]?.motivations, ...uncovered },
  };
}

/** @param {Reference} reference @param {Doc} sheet @param {Card} card */
function figures({ fields }, sheet, card) {
  const shown = FIGURES.filter((figure) => figure !== "strain_threshold" || card.strain_threshold !== null);
  return steppers(shown.map((key) => stepper(words(key), bind(sheet, key, card.sheet[key]), fields.Sheet[key])));
}

/** @type {UpkeepPanels} */
export default {
  parts: {
    characteristics: "table",
    skills: "table",
    motivations: "table",
    weapons: "named",
    abilities: "named",
    group_skills: "lines",
    talents: "lines",
    gear: "lines",
  },
  sheet: sheetOf,

  form(sheet, { table, who, fields, game }) {
    /** @type {Reference} */
    const reference = { ...game.reference, fields };
    /** @type {Card} */
    const card = game.combatants[who];
    return [
      characteristics(reference, sheet),
      figures(reference, sheet, card),
      skillList(reference, sheet),
      h(
        "div.grid",
        { style: { "--least": "300px", gap: "12px 28px" } },
        linesField("Talents", "talent", bind(sheet, "talents")),
        linesField("Gear", "gear", bind(sheet, "gear")),
      ),
      weaponList(reference, sheet),
      inHand(sheet, card),
      (table.gm || sheet.control === "player") && notesField(sheet),
      h(
        "div",
        fold(
          "Abilities and initiative",
          abilityList(reference, sheet),
          toggle("Ready for trouble", bind(sheet, "ready"), { hint: "Initiative is Cool, not Vigilance." }),
        ),
        fold(
          "Motivations",
          h("p.hint", "The other players cannot read these until they are uncovered. The GM can read them."),
          h("div.wrap.fields", motivationFields(reference, sheet)),
        ),
      ),
    ];
  },

  items(/** @type {Scene} */ { view }, who) {
    const { sheet, held, uses } = view.game.combatants[who];
    const stateOf = (/** @type {string} */ name) =>
      [held.includes(name) ? "In hand" : "Carried", uses[name]?.empty && "empty", uses[name]?.damaged && "damaged"]
        .filter(Boolean)
        .join(", ");
    return /** @type {Item[]} */ ([
      ...sheet.weapons.map(({ name }) => ({ kind: "weapon", item: name, icon: "sword", hint: stateOf(name) })),
      ...sheet.gear.map((item) => ({ kind: "gear", item, icon: "star" })),
    ]);
  },
};
