// How to ask for a figure of a sheet that its file did not give.
/** @import { Doc, Reference } from "../types.js" */
/** @import { Wording } from "../../types.js" */
/** @import { Question } from "../../wire.js" */
import { choicesOf, limitsOf, skillName, skillOptions, words } from "../../kit.js";
import { ratingInput } from "../fields.js";
import { speedInput } from "./gear.js";

/** @type {Record<string, string>} */
const FIGURES = { power: "Power", add: "Add", va: "VA", speed: "weapon speed" };

/** @param {string[]} names */
const labelled = (names) => choicesOf({ choices: [...new Set(names)] });

/** @param {Reference} reference @param {Doc} sheet @param {string} name @param {string} figure @returns {Wording} */
function ofAWeapon(reference, sheet, name, figure) {
  const known = Object.values(reference.options.weapons);
  const skills = [...Object.keys(sheet.skills ?? {}), ...known.map(({ skill }) => skill)];
  const spec = reference.fields.WeaponEntry[figure] ?? {};
  const text = `What is the ${FIGURES[figure] ?? figure} of ${name}?`;
  if (figure === "skill") return { text: `Which skill does ${name} use?`, options: skillOptions([...new Set(skills)]) };
  if (figure === "length") return { text: `How long is ${name}?`, options: choicesOf(spec) };
  if (figure === "speed") return { text, input: speedInput(reference) };
  return { text, input: spec.choices ? { pattern: spec.choices.join("|") } : { type: "number", ...limitsOf(spec) } };
}

/** @param {Reference} reference @param {Doc} sheet @param {Question} question @returns {Wording | undefined} */
export function wordingOf(reference, sheet, { path: [field, key, figure] }) {
  const { options, severities, fields } = reference;
  const input = { ...ratingInput(reference), placeholder: "As B4 or G5" };
  /** @param {string} text @param {Doc} table */
  const pick = (text, table) => ({ text, options: labelled(Object.keys(table)), mayBeNone: true });
  if (field === "weapons" && figure) return ofAWeapon(reference, sheet, sheet.weapons[key].name, String(figure));
  if (field === "weapons") return pick("Which weapon do they carry?", options.weapons);
  if (field === "armor") return pick("Which armor do they wear?", options.armor);
  if (field === "shield") return pick("Which shield do they carry?", options.shields);
  if (field === "tolerances")
    return { text: `What is their tolerance for a ${words(severities[Number(key)])} wound?`, input };
  const isRating = field === "stats" || fields.Sheet[field]?.pattern;
  if (isRating) return { text: `What is their ${skillName(String(key ?? field))}?`, input };
}
