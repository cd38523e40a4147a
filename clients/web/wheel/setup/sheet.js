// The form for a character's sheet in an encounter file.
/** @import { Ask, Child, Doc, Profile, Reference, SetupPanels } from "../types.js" */
import {
  bind,
  button,
  fold,
  h,
  iconButton,
  inputsFor,
  linesField,
  offerUndo,
  overwrite,
  removeEntry,
  sheetNotes,
  stepper,
  textField,
  skillName,
  skillOptions,
  words,
  workedOut,
  workOut,
  within,
} from "../../kit.js";
import { signed } from "../dice.js";
import { counted, line, listed, ratingField, several, steppers } from "../fields.js";
import { armorForm, weaponsForm } from "./gear.js";
import { wordingOf } from "./questions.js";

/** By sheet, the name of a skill while it is being typed. @type {WeakMap<Doc, string>} */
const typedSkills = new WeakMap();

/** @param {string} heading @param {...Child} content */
export const part = (heading, ...content) => h("section.stack", h("h3", heading), content);

/** @param {Reference} reference @param {Doc} sheet @param {Profile} [profile] */
export const stats = (reference, sheet, profile) =>
  part(
    "Stats",
    h(
      "div.ratings",
      Object.keys(reference.fields.Stats).map((stat) =>
        ratingField(reference, words(stat), bind(sheet.stats, stat), { required: true }),
      ),
      ratingField(reference, "Steel", bind(sheet, "steel"), { placeholder: profile?.steel }),
      ratingField(reference, "Health", bind(sheet, "health")),
      inputsFor(sheet, reference.fields.Sheet).number("Stride", "stride"),
    ),
  );

/** @param {Doc} sheet */
export const traitsAndGear = (sheet) =>
  h(
    "div.grid",
    { style: { "--least": "340px", gap: "12px 28px" } },
    linesField("Traits", "trait", bind(sheet, "traits")),
    linesField("Gear", "gear", bind(sheet, "gear")),
  );

/** @param {Doc} sheet */
export const notesField = (sheet) => sheetNotes(sheet, 2000);

/** The GM's modifiers that hold until they are lifted. @param {Doc} sheet */
function conditions(sheet) {
  return sheet.modifiers?.map((/** @type {Doc} */ { name, dice, ob }, /** @type {number} */ place) => {
    const parts = [name, dice && `${signed(dice)}D`, ob && `${signed(ob)} Ob`].filter(Boolean);
    return h(
      "div.spread.condition",
      h("span", `${parts.join(", ")} until lifted`),
      iconButton("trash", `Lift ${name} from ${sheet.name}`, () => removeEntry(name, sheet, "modifiers", place)),
    );
  });
}

/** An empty field shows what is worked out, and a filled one overrides it.
 * @param {Reference} reference @param {Doc} sheet @param {Profile} [profile] */
export function derived(reference, sheet, profile) {
  /** The six are stated together. @param {string} severity @param {number} n */
  function tolerance(severity, n) {
    const set = (/** @type {string} */ rating = "") => {
      sheet.tolerances = reference.severities.map((_, m) =>
        m === n ? rating : ((sheet.tolerances ?? profile?.tolerances)?.[m] ?? ""),
      );
    };
    return ratingField(
      reference,
      words(severity),
      { value: sheet.tolerances?.[n], set },
      { placeholder: profile?.tolerances[n], required: Boolean(sheet.tolerances) },
    );
  }
  const stated = ["reflexes", "hesitation", "tolerances"];
  const unstated = Object.fromEntries(stated.map((key) => [key, undefined]));
  const workOutAgain = () => overwrite("Your own values are dropped.", sheet, unstated);
  return part(
    "Worked out",
    h(
      "div.ratings",
      ratingField(reference, "Reflexes", bind(sheet, "reflexes"), { placeholder: profile?.reflexes }),
      inputsFor(sheet, reference.fields.Sheet).number("Hesitation", "hesitation", { placeholder: profile?.hesitation }),
      reference.severities.map(tolerance),
    ),
    h(
      "div.wrap",
      h("span.hint", "Type over a value to override it."),
      stated.some((key) => (sheet[key] ?? null) !== null) &&
        button("Work them out again", workOutAgain, {
          kind: "small",
          icon: "undo",
        }),
    ),
  );
}

/** @param {Reference} reference @param {Doc} sheet @param {Ask} ask */
export function skills(reference, sheet, ask) {
  const held = Object.keys(sheet.skills ?? {});
  const offered = new Set([...Object.values(reference.options.weapons).map(({ skill }) => skill), ...reference.skills]);
  const typed = { value: typedSkills.get(sheet) ?? "", set: (/** @type {string} */ to) => typedSkills.set(sheet, to) };
  /** It is on the sheet at once, as typed, since the tap that left the field may be the one that saves the form. */
  async function add() {
    const name = typedSkills.get(sheet)?.trim();
    typedSkills.delete(sheet);
    if (!name || held.some((skill) => skillName(skill).toLowerCase() === name.toLowerCase() || skill === name)) return;
    (sheet.skills ??= {})[name] = "B3";
    const { key } = await ask({ type: "spell", name });
    const rating = sheet.skills[name];
    delete sheet.skills[name];
    if (key && rating !== undefined) sheet.skills[key] ??= rating;
  }
  /** @param {string} skill */
  function remove(skill) {
    const [rating, related] = [sheet.skills[skill], structuredClone(sheet.related)];
    delete sheet.skills[skill];
    delete sheet.related?.[skill];
    for (const key in sheet.related)
      sheet.related[key] = sheet.related[key].filter((/** @type {string} */ each) => each !== skill);
    function undo() {
      sheet.skills[skill] = rating;
      if (related) sheet.related = related;
    }
    offerUndo(`${skillName(skill)} is removed.`, undo, { inForm: true });
  }
  const one = (/** @type {string} */ skill) =>
    h(
      "div.row.skill",
      { key: skill },
      ratingField(
        reference,
        skillName(skill),
        { value: sheet.skills[skill], set: (rating = "") => (sheet.skills[skill] = rating) },
        { required: true },
      ),
      iconButton("close", `Remove ${skillName(skill)}`, () => remove(skill)),
    );
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    return add();
  };
  return part(
    "Skills",
    h("div.grid", { style: { "--least": "130px" } }, held.map(one)),
    line(
      textField("New skill", typed, { list: "skills", maxlength: 60, onkeydown, onblur: add }),
      button("Add the skill", add, { icon: "plus" }),
    ),
    h(
      "datalist",
      { id: "skills" },
      [...offered].map((skill) => !held.includes(skill) && h("option", skillName(skill))),
    ),
  );
}

/** @param {Reference} reference @param {Doc} sheet @param {Doc} encounter @param {Profile} [profile] */
function woundsPairingAndNotes(reference, sheet, encounter, profile) {
  const held = Object.keys(sheet.skills ?? {});
  const wielded = held.filter((skill) =>
    Object.values(profile?.weapons ?? {}).some((weapon) => weapon.skill === skill),
  );
  /** @type {Doc[]} */
  const foes = encounter.combatants.filter((/** @type {Doc} */ { side }) => side !== sheet.side);
  const related = (/** @type {string} */ skill) =>
    several(
      `Related to ${skillName(skill)}`,
      within(sheet, "related", skill, []),
      skillOptions(held.filter((other) => other !== skill)),
    );
  return fold(
    "Wounds, pairing and notes",
    steppers(
      counted(reference, sheet.wounds ?? []),
      {},
      (severity) => `${words(severity)} wounds`,
      (counts) => (sheet.wounds = listed(counts)),
    ),
    conditions(sheet),
    several(
      "Starts engaged with",
      bind(sheet, "engages", []),
      foes.map(({ id, name }) => [id, name]),
    ),
    wielded.map(related),
    notesField(sheet),
  );
}

/** With the file's own weapons, armor and shields beside the rules'. @param {Reference} reference @param {Doc} encounter @returns {Reference} */
function withOwnGear(reference, { options: own }) {
  const options = { ...reference.options };
  for (const gear of /** @type {const} */ (["weapons", "armor", "shields"]))
    options[gear] = { ...options[gear], ...own?.[gear] };
  return { ...reference, options };
}

/** @param {Reference} reference @param {Doc} sheet @param {Doc} encounter @param {Ask} ask @returns {Child} */
function sheetForm(reference, sheet, encounter, ask) {
  const { rules, options } = encounter;
  const { Sheet, Artha } = reference.fields;
  const inputs = inputsFor(sheet, Sheet);
  const alone = { ...sheet, id: "one", name: "One", side: "one", count: 1, engages: [] };
  const profile = workedOut(sheet)?.value?.profiles.one;
  return [
    h(
      "div.wrap.fields",
      { updated: () => workOut(sheet, { rules, options, combatants: [alone] }, ask) },
      inputs.stepper("Copies", "count"),
      Object.entries(Artha).map(([kind, spec]) => stepper(words(kind), within(sheet, "artha", kind), spec)),
    ),
    stats(reference, sheet, profile),
    derived(reference, sheet, profile),
    skills(reference, sheet, ask),
    h(
      "div.grid",
      { style: { "--least": "340px", gap: "12px 28px" } },
      part("Weapons", weaponsForm(reference, sheet, profile)),
      part("Armor", armorForm(reference, sheet)),
    ),
    h(
      "p.hint",
      "The weapons on offer are Tiltyard's own examples, not the book's. Open one to enter the book's values.",
    ),
    fold("Traits and gear", traitsAndGear(sheet)),
    woundsPairingAndNotes(reference, sheet, encounter, profile),
  ];
}

/** Nobody starts engaged with an ally, or with a copy that is no longer made. @param {Doc} encounter */
function unpair({ combatants }) {
  /** @type {Map<string, string>} */
  const sides = new Map();
  for (const { id, side, count = 1 } of combatants) {
    sides.set(id, side);
    if (count > 1) for (let copy = 1; copy <= Math.min(count, 100); copy++) sides.set(`${id}-${copy}`, side);
  }
  for (const sheet of combatants)
    sheet.engages &&= sheet.engages.filter(
      (/** @type {string} */ foe) => (sides.get(foe) ?? sheet.side) !== sheet.side,
    );
}

/** @type {Record<string, string>} */
const LABELS = {
  count: "Copies",
  engages: "Starts engaged with",
  "weapons.name": "Weapon's name",
  "weapons.power": "Weapon power",
  "weapons.speed": "Weapon speed",
  "weapons.va": "VA",
  "weapons.ims": "IMS",
};

/** @type {NonNullable<SetupPanels["label"]>} */
function labelOf(path, sheet, { severities }) {
  const [field, key, figure] = path;
  if (field === "skills" && key) return skillName(String(key));
  if (field === "related" && key) return `Related to ${skillName(String(key))}`;
  if (field === "tolerances") return key === undefined ? words(severities[0]) : words(severities[Number(key)]);
  if (field === "armor" && figure) return { dice: "Armor dice", lost: "Dice lost" }[figure];
  if (field === "armor" && key) return `Piece ${Object.keys(sheet.armor).indexOf(String(key)) + 1}`;
  return LABELS[path.filter((step) => typeof step === "string").join(".")];
}

/** All of `SetupPanels` that is about one character. @type {Omit<SetupPanels, "title" | "blurb" | "options">} */
export const CHARACTER_FORMS = {
  blank: ({ fields }) => ({
    stats: Object.fromEntries(Object.keys(fields.Stats).map((stat) => [stat, "B4"])),
    steel: "B5",
    skills: { sword: "B4" },
    weapons: ["Arming sword"],
  }),
  summary({ count = 1, weapons = [], armor, shield, wounds = [] }) {
    const worn = typeof armor === "string" ? armor : Object.keys(armor ?? {}).length > 0 && "armor";
    const hurt = wounds.length > 0 && `wounds: ${wounds.join(", ")}`;
    return [count > 1 && `${count} copies`, weapons[0]?.name ?? weapons[0] ?? "Unarmed", worn, shield && "shield", hurt]
      .filter(Boolean)
      .join(" · ");
  },
  conditions,
  label: labelOf,
  follow: unpair,
  entersAsCopies: ({ count = 1 }) => count > 1,
  combatant: (sheet, encounter, ask, reference) => sheetForm(withOwnGear(reference, encounter), sheet, encounter, ask),
  question: (sheet, question, encounter, reference) => wordingOf(withOwnGear(reference, encounter), sheet, question),
};
