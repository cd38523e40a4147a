// Fields that the GM's rulings and the set-up forms share.
/** @import { Bound, Child, Doc, Props, Reference, Scene, Table } from "./types.js" */
/** @import { FieldSpec } from "../wire.js" */
import { button, h, stepper, textField, words } from "../kit.js";

/** The attributes of an input for a rating. @param {Reference} reference */
export const ratingInput = ({ fields }) => ({ pattern: fields.Adjust.steel.pattern, title: "As B4, G5 or just 4" });

/** Combatants as the options of a field. @param {Scene} scene @param {string[]} ids @returns {[string, string][]} */
export const named = (scene, ids) => ids.map((id) => [id, scene.name(id)]);

/** A shade and an exponent. Empty sets undefined.
 * @param {Reference} reference @param {string} label @param {Bound<string | undefined>} bound @param {Props} [options] */
export function ratingField(reference, label, { value, set }, options = {}) {
  const typed = {
    value: value ?? "",
    set: (/** @type {string} */ text) => set(text.trim().toUpperCase() || undefined),
  };
  return textField(label, typed, {
    ...ratingInput(reference),
    maxlength: 3,
    onfocus: (event) => event.target.select(),
    ...options,
  });
}

/** @param {...Child} fields */
export const line = (...fields) => h("div.wrap.fields", fields);

/** Any number of these. @param {string} label @param {Bound<string[]>} bound @param {[string, string][]} all */
export function several(label, { value, set }, all) {
  const flip = (/** @type {string} */ id) =>
    set(value.includes(id) ? value.filter((each) => each !== id) : [...value, id]);
  const one = (/** @type {[string, string]} */ [id, name]) =>
    button(name, () => flip(id), { kind: "small", "aria-pressed": value.includes(id) });
  return (
    all.length > 0 &&
    h("div.field", h("span.label", label), h("div.wrap", { role: "group", "aria-label": label }, all.map(one)))
  );
}

/** A count for each key. @param {Record<string, number>} counts @param {FieldSpec} [limits]
 * @param {(counts: Record<string, number>) => unknown} [set] */
export function steppers(counts, limits, label = words, set = (changed) => Object.assign(counts, changed)) {
  const one = (/** @type {string} */ key) =>
    stepper(label(key), { value: counts[key], set: (count) => set({ ...counts, [key]: count }) }, limits);
  return line(Object.keys(counts).map(one));
}

/** It shows the present value until it is set to another, and only then is it among the `edits`.
 * @param {Doc} edits @param {Doc} present @param {string | number} key @returns {Bound<any>} */
export function over(edits, present, key) {
  return {
    value: key in edits ? edits[key] : present[key],
    set: (value) => (value === present[key] ? delete edits[key] : (edits[key] = value)),
  };
}

/** A count that play may change too. It keeps, in `by`, only how far it has been moved.
 * @param {Doc} by @param {string} key @param {number} present @returns {Bound<number>} */
export function moved(by, key, present) {
  return {
    value: Math.max(present + (by[key] ?? 0), 0),
    set: (count) => (count === present ? delete by[key] : (by[key] = count - present)),
  };
}

/** How many of each severity. @param {Reference} reference @param {string[]} wounds */
export const counted = ({ severities }, wounds) =>
  Object.fromEntries(severities.map((severity) => [severity, wounds.filter((each) => each === severity).length]));

/** @param {Record<string, number>} counts @returns {string[]} */
export const listed = (counts) => Object.entries(counts).flatMap(([severity, count]) => Array(count).fill(severity));

/** Whether they are conscious, and wounds have left them dice in it.
 * @param {Table} table @param {string} who @param {string} ability */
export function ableToHelp({ view }, who, ability) {
  const { stats, skills, steel, health } = view.game.profiles[who];
  const { out, toll } = view.game.fighters[who];
  /** @type {Record<string, string | null | undefined>} */
  const ratings = { ...stats, steel, health, ...skills };
  const lost = ability === "health" ? 0 : (toll.dice ?? 0);
  return !["incapacitated", "dying", "swooned"].includes(out) && Number(ratings[ability]?.slice(1)) > lost;
}
