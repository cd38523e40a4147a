// The form for a character's sheet in an encounter file.
/** @import { Setup } from "../../host/panels.js" */
/** @import { Ask, Child, Doc, Profile } from "../types.js" */
import { bind, button, fold, h, iconButton, numberField, stepper, textField, words } from "../../kit.js";
import { counted, line, listed, ratingField, several, steppers } from "../fields.js";
import { SEVERITIES, STATS } from "../terms.js";
import { armorForm, weaponsForm } from "./gear.js";
import { question } from "./questions.js";
import { workedOut } from "./worked.js";

/** The name of a skill that is not added yet. */
const typed = { skill: "" };

/** "Two-Fisted Fighting" is two_fisted_fighting. @param {string} name */
const keyOf = (name) =>
  name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join("_") ?? "";

/** @param {string} heading @param {...Child} content */
const part = (heading, ...content) => h("section.stack", h("h3", heading), content);

/** An empty field shows what is worked out, and a filled one overrides it. @param {Doc} sheet @param {Profile} [profile] */
function derived(sheet, profile) {
  /** The six are stated together. @param {string} severity @param {number} n */
  function tolerance(severity, n) {
    const set = (/** @type {string} */ rating = "") => {
      sheet.tolerances = SEVERITIES.map((_, m) =>
        m === n ? rating : ((sheet.tolerances ?? profile?.tolerances)?.[m] ?? ""),
      );
    };
    return ratingField(
      words(severity),
      { value: sheet.tolerances?.[n], set },
      { placeholder: profile?.tolerances[n], required: Boolean(sheet.tolerances) },
    );
  }
  const stated = ["reflexes", "hesitation", "tolerances"];
  return part(
    "Worked out",
    h(
      "div.ratings",
      ratingField("Reflexes", bind(sheet, "reflexes"), { placeholder: profile?.reflexes }),
      numberField("Hesitation", bind(sheet, "hesitation"), { placeholder: profile?.hesitation, min: 0, max: 20 }),
      SEVERITIES.map(tolerance),
    ),
    h(
      "div.wrap",
      h("span.hint", "Type over a value to override it."),
      stated.some((key) => (sheet[key] ?? null) !== null) &&
        button("Work them out again", () => stated.forEach((key) => delete sheet[key]), {
          kind: "small",
          icon: "undo",
        }),
    ),
  );
}

/** @param {Doc} sheet @param {Doc} weapons The known ones, whose skills are offered. */
function skills(sheet, weapons) {
  const held = Object.keys(sheet.skills ?? {});
  const offered = new Set([...Object.values(weapons).map(({ skill }) => skill), "boxing", "command", "intimidation"]);
  function add() {
    if (keyOf(typed.skill)) (sheet.skills ??= {})[keyOf(typed.skill)] ??= "B3";
    typed.skill = "";
  }
  /** @param {string} skill */
  function remove(skill) {
    delete sheet.skills[skill];
    delete sheet.related?.[skill];
    for (const key in sheet.related)
      sheet.related[key] = sheet.related[key].filter((/** @type {string} */ each) => each !== skill);
  }
  const one = (/** @type {string} */ skill) =>
    h(
      "div.row.skill",
      { key: skill },
      ratingField(
        words(skill),
        { value: sheet.skills[skill], set: (rating = "") => (sheet.skills[skill] = rating) },
        { required: true },
      ),
      iconButton("close", `Remove ${words(skill)}`, () => remove(skill)),
    );
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    add();
  };
  return part(
    "Skills",
    h("div.grid", { style: { "--least": "130px" } }, held.map(one)),
    line(
      textField("New skill", bind(typed, "skill"), { list: "skills", maxlength: 60, onkeydown }),
      button("Add the skill", add, { icon: "plus" }),
    ),
    h(
      "datalist",
      { id: "skills" },
      [...offered].map((skill) => !held.includes(skill) && h("option", words(skill))),
    ),
  );
}

/** @param {Doc} sheet @param {Doc} encounter @param {Profile} [profile] */
function woundsPairingAndNotes(sheet, encounter, profile) {
  const held = Object.keys(sheet.skills ?? {});
  const wielded = held.filter((skill) =>
    Object.values(profile?.weapons ?? {}).some((weapon) => weapon.skill === skill),
  );
  /** @type {Doc[]} */
  const foes = encounter.combatants.filter((/** @type {Doc} */ { side }) => side !== sheet.side);
  const related = (/** @type {string} */ skill) =>
    several(
      `Related to ${words(skill)}`,
      { value: sheet.related?.[skill] ?? [], set: (others) => (sheet.related = { ...sheet.related, [skill]: others }) },
      held.filter((other) => other !== skill).map((other) => [other, words(other)]),
    );
  return fold(
    "Wounds, pairing and notes",
    steppers(
      counted(sheet.wounds ?? []),
      (severity) => `${words(severity)} wounds`,
      20,
      (counts) => (sheet.wounds = listed(counts)),
    ),
    several(
      "Starts engaged with",
      bind(sheet, "engages", []),
      foes.map(({ id, name }) => [id, name]),
    ),
    wielded.map(related),
    textField("Notes", bind(sheet, "notes"), {
      lines: 2,
      maxlength: 2000,
      hint:
        sheet.control === "gm"
          ? "Only the GM can read these, until the encounter is opened."
          : "Everyone at the table can read these.",
    }),
  );
}

/** The rules' weapons, armor and shields, with the table's own. @param {string} rules @param {Doc} encounter @param {Ask} ask */
function knownGear(rules, encounter, ask) {
  const worked = workedOut(encounter, { rules, options: encounter.options }, ask);
  return worked.value?.reference.options ?? { weapons: {}, armor: {}, shields: {} };
}

/** @param {string} rules @param {Doc} sheet @param {Doc} encounter @param {Ask} ask @returns {Child} */
function sheetForm(rules, sheet, encounter, ask) {
  const { options } = encounter;
  const alone = { ...sheet, id: "one", name: "One", side: "one", count: 1, engages: [] };
  const worked = workedOut(sheet, { rules, options, combatants: [alone] }, ask);
  const profile = worked.value?.profiles.one;
  const known = knownGear(rules, encounter, ask);
  return [
    line(
      stepper("Copies", bind(sheet, "count", 1), { min: 1, max: 20 }),
      ["fate", "persona", "deeds"].map((kind) =>
        stepper(words(kind), { value: sheet.artha?.[kind], set: (n) => (sheet.artha = { ...sheet.artha, [kind]: n }) }),
      ),
    ),
    part(
      "Stats",
      h(
        "div.ratings",
        STATS.map((stat) => ratingField(words(stat), bind(sheet.stats, stat), { required: true })),
        ratingField("Steel", bind(sheet, "steel"), { placeholder: profile?.steel }),
        ratingField("Health", bind(sheet, "health")),
        numberField("Stride", bind(sheet, "stride"), { placeholder: profile?.stride, min: 0, max: 20 }),
      ),
    ),
    derived(sheet, profile),
    skills(sheet, known.weapons),
    h(
      "div.grid",
      { style: { "--least": "340px", gap: "12px 28px" } },
      part("Weapons", weaponsForm(sheet, known.weapons, profile)),
      part("Armor", armorForm(sheet, known.armor, known.shields)),
    ),
    h(
      "p.hint",
      "The weapons on offer are Tiltyard's own examples, not the book's. Open one to enter the book's values.",
    ),
    woundsPairingAndNotes(sheet, encounter, profile),
    worked.problem(),
  ];
}

/** All of `SetupPanels` that is about one character. @param {string} rules @returns {Omit<Setup, "title" | "blurb" | "options">} */
export const characterForms = (rules) => ({
  blank: () => ({
    stats: Object.fromEntries(STATS.map((stat) => [stat, "B4"])),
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
  combatant: (sheet, encounter, ask) => sheetForm(rules, sheet, encounter, ask),
  question: (sheet, path, encounter, ask) => question(sheet, path, knownGear(rules, encounter, ask)),
});
