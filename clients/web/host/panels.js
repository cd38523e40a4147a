// A rule set's forms for an encounter file.
/** @import { SetupPanels } from "../types.js" */
/** @import { QuestionWording } from "./questions.js" */
import { notice, words } from "../kit/parts.js";
import { loadPart } from "../table/panels/loading.js";

/** @typedef {SetupPanels & { question?: QuestionWording }} Setup With the words for what an imported file did not say. */

/** Without its forms, a rule set still plays from samples and files. @param {string} rules @returns {Promise<Setup>} */
export async function loadSetup(rules) {
  const own = await loadPart(rules, "setup");
  const noForm = () => !own && notice("warn", "This form did not load. Reload the page to try again.");
  const plain = {
    title: words(rules),
    blurb: "",
    blank: () => ({}),
    summary: () => "",
    combatant: noForm,
    options: noForm,
  };
  return { ...plain, ...own };
}
