// What a form has changed. A field that is left out is the same as one that is null.
/** @import { Doc } from "../types.js" */

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

/** @param {Doc} before @param {Doc} after */
export const changedFields = (before, after) =>
  Object.keys({ ...before, ...after }).filter((field) => !same(before[field], after[field]));
