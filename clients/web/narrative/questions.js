// How to ask for a figure of a sheet that its file did not give.
/** @import { Doc, Reference } from "./structured/types.js" */
/** @import { Wording } from "../types.js" */
/** @import { FieldSpec, Question } from "../wire.js" */
import { choicesOf, limitsOf, skillName, skillOptions } from "../kit.js";
import { skillsOf } from "./forms.js";

/** @param {FieldSpec} spec */
const number = (spec) => ({ type: "number", inputmode: "numeric", ...limitsOf(spec) });

/** Where the server's own words do not fit a form. @type {Record<string, string>} */
const OF_A_SHEET = {
  count: "How many minions are in the group?",
  soak: "What is their soak, with armor?",
  durable: "How many ranks of Durable have they?",
};

/** @param {string} name @param {Question} question @param {Reference} reference @returns {Record<string, Wording>} */
function ofAWeapon(name, { candidates }, reference) {
  const { damage, critical, range } = reference.fields.Weapon;
  const whole = candidates.find((each) => candidates.includes(`+${each}`));
  return {
    skill: { text: `Which skill does ${name} use?`, options: skillOptions(skillsOf(reference)) },
    damage:
      whole === undefined
        ? {
            text: `What is the damage of ${name}?`,
            input: { pattern: damage.pattern, placeholder: "6, or +3 to add Brawn" },
          }
        : {
            text: `Does ${name} add Brawn to its damage of ${whole}?`,
            labels: { [`+${whole}`]: `Brawn + ${whole}`, [whole]: `${whole} in all` },
          },
    critical: {
      text: `What is the critical rating of ${name}?`,
      input: { ...number(critical), placeholder: "0 for none" },
    },
    range: { text: `What is the range of ${name}?`, options: choicesOf(range) },
    qualities: {
      text: `Which qualities has ${name}?`,
      isList: true,
      input: { placeholder: "None, or Pierce 1, Blast 4" },
    },
  };
}

/** @param {Doc} sheet @param {Question} question @param {Doc} _encounter @param {Reference} reference
 * @returns {Wording | undefined} */
export function wordingOf(sheet, question, _encounter, reference) {
  const [field, key, figure] = question.path;
  if (field === "weapons" && figure) return ofAWeapon(sheet.weapons[key].name, question, reference)[figure];
  const { Sheet, Characteristics, Critical } = reference.fields;
  const named = skillName(String(key));
  if (field === "skills") return { text: `How many ranks have they in ${named}?`, input: number(Sheet.skills) };
  if (field === "characteristics") return { text: `What is their ${named}?`, input: number(Characteristics[key]) };
  if (field === "skill_characteristics")
    return { text: `Which characteristic is ${named} rolled with?`, options: choicesOf(Sheet[field]) };
  const spec = field === "criticals" ? Critical.roll : Sheet[field];
  if (spec?.min !== undefined) return { text: OF_A_SHEET[field] ?? question.text, input: number(spec) };
}
