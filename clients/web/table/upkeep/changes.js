// What a form has changed on a sheet, as the fields of `edit_sheet`. The rest is not sent, so it cannot be lost.
/** @import { Doc, SheetParts } from "../../types.js" */
import { changedFields, same } from "../../kit/differences.js";

/** Holds an entry's first name, so that it is known again under another. A spread copies it, and JSON leaves it out. */
const WAS = Symbol("was");

/** Of two that read alike, one stays. @param {string[]} lines @param {string[]} taken */
function without(lines, taken) {
  const left = [...lines];
  for (const line of taken) if (left.includes(line)) left.splice(left.indexOf(line), 1);
  return left;
}

/** @type {Record<SheetParts[string], (was: any, now: any) => Doc>} */
const CHANGE_OF = {
  table: (was = {}, now = {}) => Object.fromEntries(changedFields(was, now).map((key) => [key, now[key] ?? null])),
  points: (was, now) => Object.fromEntries(changedFields(was, now).map((key) => [key, now[key] - was[key]])),
  lines(/** @type {string[]} */ was = [], /** @type {string[]} */ now = []) {
    const [before, after] = [was, now].map((lines) => lines.filter((line) => line.trim()));
    return { remove: without(before, after), add: without(after, before).map((line) => line.trim()) };
  },
  named(/** @type {Doc[]} */ was, /** @type {any[]} */ now) {
    const kept = new Map(now.flatMap((entry) => (entry[WAS] ? [[entry[WAS], entry]] : [])));
    const changed = was.filter((entry) => kept.has(entry.name) && !same(entry, kept.get(entry.name)));
    return {
      remove: was.map(({ name }) => name).filter((name) => !kept.has(name)),
      add: now.filter((entry) => !entry[WAS]),
      change: Object.fromEntries(changed.map(({ name }) => [name, kept.get(name)])),
    };
  },
};

/** @param {unknown} value @returns {boolean} */
function saysNothing(value) {
  if (Array.isArray(value)) return value.length === 0;
  return typeof value === "object" && value !== null && Object.values(value).every(saysNothing);
}

/** A copy for a form to change. @param {SheetParts} parts @param {Doc} sheet @returns {Doc} */
export function draftOf(parts, sheet) {
  const draft = structuredClone(sheet);
  for (const [field, kind] of Object.entries(parts))
    if (kind === "named") for (const entry of draft[field]) entry[WAS] = entry.name;
  return draft;
}

/** @param {SheetParts} parts @param {Doc} was @param {Doc} draft @returns {Doc} */
export function changesOf(parts, was, draft) {
  const changes = changedFields(was, draft).flatMap((field) => {
    if (!parts[field]) return [[field, draft[field] ?? null]];
    const change = CHANGE_OF[parts[field]](was[field], draft[field]);
    return saysNothing(change) ? [] : [[field, change]];
  });
  return Object.fromEntries(changes);
}

/** @typedef {{ was: Doc, draft: Doc, firstNames: Record<string, (string | null)[]> }} StoredEdit */

/** @param {SheetParts} parts */
const namedParts = (parts) => Object.keys(parts).filter((field) => parts[field] === "named");

/** An edit in a form that outlasts JSON. @param {SheetParts} parts @param {Doc} was @param {Doc} draft @returns {StoredEdit} */
export function stored(parts, was, draft) {
  const firstNames = namedParts(parts).map((field) => [field, draft[field].map((/** @type {any} */ it) => it[WAS])]);
  return { was, draft, firstNames: Object.fromEntries(firstNames) };
}

/** Whatever the edit has not touched is as it is `now`. @param {SheetParts} parts @param {StoredEdit} edit @param {Doc} now */
export function resumed(parts, edit, now) {
  const [was, draft] = [{ ...now }, draftOf(parts, now)];
  for (const field of changedFields(edit.was, edit.draft)) {
    [was[field], draft[field]] = [edit.was[field], edit.draft[field]];
    edit.firstNames[field]?.forEach((name, place) => name && (draft[field][place][WAS] = name));
  }
  return { was, draft };
}
