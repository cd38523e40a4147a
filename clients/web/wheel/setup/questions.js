// How to ask for a figure of a sheet that its file did not give.
/** @import { Doc } from "../types.js" */
/** @import { Path, Wording } from "../../host/questions.js" */
import { words } from "../../kit.js";
import { RATING } from "../fields.js";
import { LENGTHS, SEVERITIES } from "../terms.js";

const RATING_INPUT = { ...RATING, placeholder: "As B4 or G5" };

/** @type {Record<string, string>} */
const FIGURES = { power: "Power", add: "Add", va: "VA", speed: "weapon speed" };

/** @param {string[]} names @returns {[string, string][]} */
const labelled = (names) => [...new Set(names)].map((name) => [name, words(name)]);

/** @param {Doc} sheet @param {string} name @param {string} figure @param {Doc} weapons The known ones. @returns {Wording} */
function ofAWeapon(sheet, name, figure, weapons) {
  const skills = [...Object.keys(sheet.skills ?? {}), ...Object.values(weapons).map(({ skill }) => skill)];
  if (figure === "skill") return { text: `Which skill does ${name} use?`, options: labelled(skills) };
  if (figure === "length") return { text: `How long is ${name}?`, options: labelled(LENGTHS) };
  const pattern = figure === "speed" ? "[0-9]{1,2}|X" : figure === "shade" ? "[BGW]" : "[0-9]{1,2}";
  return { text: `What is the ${FIGURES[figure] ?? figure} of ${name}?`, input: { pattern } };
}

/** @param {Doc} sheet @param {Path} path @param {Doc} known The table's weapons, armor and shields. @returns {Wording | undefined} */
export function question(sheet, [field, key, figure], known) {
  /** @param {string} text @param {Doc} table */
  const pick = (text, table) => ({ text, options: labelled(Object.keys(table)), mayBeNone: true });
  if (field === "weapons" && figure) return ofAWeapon(sheet, sheet.weapons[key].name, String(figure), known.weapons);
  if (field === "weapons") return pick("Which weapon do they carry?", known.weapons);
  if (field === "armor") return pick("Which armor do they wear?", known.armor);
  if (field === "shield") return pick("Which shield do they carry?", known.shields);
  if (field === "tolerances")
    return { text: `What is their tolerance for a ${words(SEVERITIES[Number(key)])} wound?`, input: RATING_INPUT };
  if (["stats", "skills", "steel", "health", "reflexes"].includes(String(field)))
    return { text: `What is their ${words(String(key ?? field))}?`, input: RATING_INPUT };
}
