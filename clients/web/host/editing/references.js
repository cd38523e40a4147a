// What else in an encounter file names a combatant: a vehicle's passengers, a pairing, the side that flees.
/** @import { Doc } from "../../types.js" */
/** @import { Editor } from "../roster.js" */
import { changedFields } from "../../kit/differences.js";

/**
 * @typedef {object} References What was taken out with a combatant, so that Undo can put it back.
 * @property {{ part: string, holder: string, place: number }[]} listed
 * @property {string[]} sideFields
 * @property {{ id: string, field: string, was: unknown }[]} [followed] What the rule set changed on the other sheets.
 */

/** @param {Editor} editor @param {string} part @returns {Doc[]} */
const entriesOf = ({ plan }, part) => plan.encounter[part] ?? [];

/** @param {Editor} editor @param {string} side */
const isInSight = (editor, side) => entriesOf(editor, "combatants").some((each) => each.side === side && !each.hidden);

/** Newcomers to a table are not a whole encounter, so nothing follows among them.
 * @param {Editor} editor @param {Doc} was @returns {References["followed"]} */
function letSheetsFollow(editor, was) {
  if (editor.present) return [];
  const sheets = entriesOf(editor, "combatants");
  const before = structuredClone(sheets);
  editor.setup.follow?.(editor.plan.encounter, was);
  return before.flatMap((old, place) =>
    changedFields(old, sheets[place]).map((field) => ({ id: old.id, field, was: old[field] })),
  );
}

/** Call it once the sheet's form has closed. @param {Editor} editor @param {Doc} sheet @param {Doc} was */
export function followEdits(editor, sheet, was) {
  const { plan, setup } = editor;
  if (sheet.hidden) return void dropReferences(editor, was);
  if (!isInSight(editor, was.side))
    for (const field of setup.sideFields) if (plan.encounter[field] === was.side) plan.encounter[field] = sheet.side;
  letSheetsFollow(editor, was);
}

/** Call it once the sheet is out of the file, or out of sight. @param {Editor} editor @param {Doc} sheet @returns {References} */
export function dropReferences(editor, sheet) {
  const [{ plan, setup }, { id, side }] = [editor, sheet];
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
  const sideIsGone = !isInSight(editor, side);
  const sideFields = setup.sideFields.filter((field) => sideIsGone && plan.encounter[field] === side);
  for (const field of sideFields) delete plan.encounter[field];
  return { listed, sideFields, followed: letSheetsFollow(editor, sheet) };
}

/** @param {Editor} editor @param {Doc} sheet @param {References} [references] */
export function restoreReferences(editor, { id, side }, references = { listed: [], sideFields: [] }) {
  const { listed, sideFields, followed = [] } = references;
  for (const change of followed) {
    const other = entriesOf(editor, "combatants").find((each) => each.id === change.id);
    if (other) other[change.field] = change.was;
  }
  for (const { part, holder, place } of listed) {
    const entry = entriesOf(editor, part).find((each) => each.id === holder);
    if (entry) (entry[editor.setup.idLists[part]] ??= []).splice(place, 0, id);
  }
  for (const field of sideFields) editor.plan.encounter[field] ??= side;
}
