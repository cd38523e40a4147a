// What else in an encounter file names a combatant: a vehicle's passengers, a pairing, the side that flees.
/** @import { Doc } from "../../types.js" */
/** @import { Editor } from "../roster.js" */

/**
 * @typedef {object} References What was taken out with a combatant, so that Undo can put it back.
 * @property {{ part: string, holder: string, place: number }[]} listed
 * @property {string[]} sideFields
 */

/** @param {Editor} editor @param {string} part @returns {Doc[]} */
const entriesOf = ({ plan }, part) => plan.encounter[part] ?? [];

/** Call it once the sheet is out of the file. @param {Editor} editor @param {Doc} sheet @returns {References} */
export function dropReferences(editor, { id, side }) {
  const { plan, setup } = editor;
  /** @type {References["listed"]} */
  const listed = [];
  for (const [part, field] of Object.entries(setup.idLists)) {
    for (const entry of entriesOf(editor, part)) {
      const place = entry[field]?.indexOf(id) ?? -1;
      if (place < 0) continue;
      entry[field].splice(place, 1);
      listed.push({ part, holder: entry.id, place });
    }
  }
  const sideIsGone = !entriesOf(editor, "combatants").some((each) => each.side === side && !each.hidden);
  const sideFields = setup.sideFields.filter((field) => sideIsGone && plan.encounter[field] === side);
  for (const field of sideFields) delete plan.encounter[field];
  return { listed, sideFields };
}

/** @param {Editor} editor @param {Doc} sheet @param {References} [references] */
export function restoreReferences(editor, { id, side }, { listed, sideFields } = { listed: [], sideFields: [] }) {
  for (const { part, holder, place } of listed) {
    const entry = entriesOf(editor, part).find((each) => each.id === holder);
    if (entry) (entry[editor.setup.idLists[part]] ??= []).splice(place, 0, id);
  }
  for (const field of sideFields) editor.plan.encounter[field] ??= side;
}
