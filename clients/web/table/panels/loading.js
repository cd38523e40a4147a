// Fetches a rule set's part of the page.
/** @import { Panels } from "../../types.js" */
import { notice } from "../../kit/parts.js";
import { PLAIN, withDefaults } from "./plain.js";

/** @type {Record<string, string>} */
const FOLDERS = { fight: "wheel/fight", structured: "narrative/structured" };

/** @type {Map<string, Promise<unknown>>} */
const styles = new Map();

/** The default export of `RULES/PART.js`, once its styles are in. Null if it cannot be had.
 * @param {string} rules @param {"index" | "setup"} part */
export async function loadPart(rules, part) {
  if (!/^\w+$/.test(rules)) return null;
  if (!styles.has(rules)) {
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href: `${FOLDERS[rules]}/style.css`,
    });
    styles.set(rules, new Promise((done) => (link.onload = link.onerror = done)));
    document.head.append(link);
  }
  try {
    const [module] = await Promise.all([import(`../../${FOLDERS[rules]}/${part}.js`), styles.get(rules)]);
    return module.default;
  } catch (error) {
    console.warn(error);
    return null;
  }
}

/** Without its panels, a rule set is still played from its prompts. @param {string} rules @returns {Promise<Panels>} */
export async function loadPanels(rules) {
  const panels = await loadPart(rules, "index");
  if (panels) return withDefaults(panels);
  const warning = notice("warn", "The full board did not load. Reload the page to try again.");
  return { ...PLAIN, board: (scene) => [warning, PLAIN.board(scene)] };
}
