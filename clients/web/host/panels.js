// A rule set's forms for an encounter file.
/** @import { Ask, Doc, SetupPanels } from "../types.js" */
import { notice, words } from "../kit/parts.js";
import { loadPart } from "../table/panels/loading.js";

/** @typedef {{ placement: string[], standardOptions: Doc | null }} LibraryFields */
/** @typedef {{ idLists: Record<string, string>, sideFields: string[] }} ReferenceFields */
/** @typedef {SetupPanels & LibraryFields & ReferenceFields & { reference: unknown, reservedIds: string[] }} Setup With what the server says of the file. */

/** Without its forms, a rule set still plays from samples and files.
 * @param {string} rules @param {Ask} ask @returns {Promise<Setup>} */
export async function loadSetup(rules, ask) {
  const [panels, form] = await Promise.all([loadPart(rules, "setup"), ask({ type: "form", rules }).catch(() => null)]);
  const own = form && panels;
  const noForm = () => !own && notice("warn", "This form did not load. Reload the page to try again.");
  const plain = {
    title: words(rules),
    blurb: "",
    blank: () => ({}),
    summary: () => "",
    combatant: noForm,
    options: noForm,
  };
  return {
    ...plain,
    ...own,
    placement: form?.placement ?? [],
    standardOptions: form?.standard_options ?? null,
    idLists: form?.id_lists ?? {},
    sideFields: form?.side_fields ?? [],
    reference: { ...form?.reference, fields: form?.fields },
    reservedIds: form?.reserved_ids ?? [],
  };
}
