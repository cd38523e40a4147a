// Fetches a rule set's part of the page. The server's `panels.json` says which files each rule set has.
/** @import { Panels } from "../../types.js" */
import { loadStyle } from "../../kit/layout.js";
import { notice } from "../../kit/parts.js";
import { combatantsCard, PLAIN, withDefaults } from "./plain.js";

/** @typedef {Record<string, { index?: string, setup?: string, style?: string }>} Installed Paths, by rule set. */

/** @returns {Promise<Installed>} */
const fetchInstalled = () => fetch("panels.json").then((response) => response.json());

/** Fetched while the websocket connects. If that fails, each use tries again. */
const installed = fetchInstalled().catch(() => null);

/**
 * The default export of the rule set's `index.js` or `setup.js`, once its styles are in.
 * It is `{}` if the rule set has no such file, and null if the file cannot be loaded.
 * @param {string} rules @param {"index" | "setup"} part
 */
export async function loadPart(rules, part) {
  try {
    const { [part]: script, style } = ((await installed) ?? (await fetchInstalled()))[rules] ?? {};
    const [module] = await Promise.all([script && import(`../../${script}`), style && loadStyle(style)]);
    return module?.default ?? {};
  } catch (error) {
    console.warn(error);
    return null;
  }
}

/** Null if the GM's part cannot be loaded. @param {Partial<Panels>} panels */
async function withGmPart(panels) {
  try {
    return { ...panels, ...(await panels.forGm?.())?.default };
  } catch (error) {
    console.warn(error);
    return null;
  }
}

/** Without its panels, a rule set is still played from its prompts.
 * @param {string} rules @param {string} seat @returns {Promise<Panels>} */
export async function loadPanels(rules, seat) {
  const everyones = await loadPart(rules, "index");
  const panels = everyones && seat === "gm" ? await withGmPart(everyones) : everyones;
  if (panels) return withDefaults(panels);
  const warning = notice("warn", "The full board did not load. Reload the page to try again.");
  return { ...PLAIN, board: (scene) => [warning, combatantsCard(scene)] };
}
