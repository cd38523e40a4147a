// Applies the `changes` of an update to a view.
/** @import { Change } from "../types.js" */

/** The next view. The old one is left as it was. @template T @param {T} view @param {Change[]} changes @returns {T} */
export function patched(view, changes) {
  return changes.reduce((latest, [path, ...value]) => changed(latest, path, value), view);
}

/** @param {any} holder @param {string[]} path @param {unknown[]} value @returns {any} */
function changed(holder, [key, ...deeper], value) {
  if (deeper.length) return { ...holder, [key]: changed(holder[key], deeper, value) };
  if (value.length) return { ...holder, [key]: value[0] };
  const rest = { ...holder };
  delete rest[key];
  return rest;
}
