// How to ask for a figure of a sheet that its file did not give.
/** @import { Doc } from "./structured/types.js" */
/** @import { Path, Wording } from "../host/questions.js" */
import { words } from "../kit.js";
import { BANDS, CHARACTERISTICS } from "./forms.js";

/** @param {number} min @param {number} max */
const between = (min, max) => ({ type: "number", inputmode: "numeric", min, max });

/** @param {readonly string[]} keys @returns {[string, string][]} */
const labelled = (keys) => keys.map((key) => [key, words(key)]);

/** @type {Record<string, Wording>} */
const OF_A_SHEET = {
  count: { text: "How many minions are in the group?", input: between(1, 50) },
  soak: { text: "What is their soak, with armor?", input: between(0, 999) },
  wound_threshold: { text: "What is their wound threshold?", input: between(1, 999) },
  strain_threshold: { text: "What is their strain threshold?", input: between(1, 999) },
  wounds: { text: "How many wounds have they taken?", input: between(0, 999) },
  strain: { text: "How much strain have they taken?", input: between(0, 999) },
  melee_defense: { text: "What is their melee defense, without what a weapon in hand adds?", input: between(0, 10) },
  ranged_defense: { text: "What is their ranged defense, without what a weapon in hand adds?", input: between(0, 10) },
  adversary: { text: "How many ranks of Adversary have they?", input: between(0, 10) },
  durable: { text: "How many ranks of Durable have they?", input: between(0, 10) },
  criticals: { text: "What was the total rolled for their critical injury?", input: between(1, 999) },
};

/** @param {Doc} weapon @param {string[]} skills @returns {Record<string, Wording>} */
function ofAWeapon({ name, damage }, skills) {
  const number = /^\+(\d+) or \1\?$/.exec(damage)?.[1];
  const typedDamage = { pattern: "[+\\-]?[0-9]{1,3}", placeholder: "6, or +3 to add Brawn" };
  return {
    skill: { text: `Which skill does ${name} use?`, options: labelled(skills) },
    damage: number
      ? {
          text: `Does ${name} add Brawn to its damage of ${number}?`,
          labels: { [`+${number}`]: `Brawn + ${number}`, [number]: `${number} in all` },
        }
      : { text: `What is the damage of ${name}?`, input: typedDamage },
    critical: {
      text: `What is the critical rating of ${name}?`,
      input: { ...between(0, 10), placeholder: "0 for none" },
    },
    range: { text: `What is the range of ${name}?`, options: labelled(BANDS) },
    qualities: {
      text: `Which qualities has ${name}?`,
      isList: true,
      input: { placeholder: "None, or Pierce 1, Blast 4" },
    },
  };
}

/** @param {Doc} sheet @param {Path} path @param {string[]} skills @returns {Wording | undefined} */
export function question(sheet, [field, key, figure], skills) {
  if (field === "weapons" && figure) return ofAWeapon(sheet.weapons[key], skills)[figure];
  const named = words(String(key));
  if (field === "skills") return { text: `How many ranks have they in ${named}?`, input: between(0, 10) };
  if (field === "characteristics") return { text: `What is their ${named}?`, input: between(0, 10) };
  if (field === "skill_characteristics")
    return { text: `Which characteristic is ${named} rolled with?`, options: labelled(CHARACTERISTICS) };
  return OF_A_SHEET[field];
}
