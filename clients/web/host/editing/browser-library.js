// The library that the first release kept in this browser. It is only read, so a move that fails loses nothing.
/** @import { LibraryItem } from "../library.js" */
import { recall } from "../../kit/storage.js";

/**
 * That release guessed at a group's size or left out a weapon, where this one asks. Its warning, whose words can no
 * longer change, is the only record of the guess.
 * @param {LibraryItem} item
 */
function upgraded({ sheet, warnings }) {
  const asked = { ...sheet };
  const others = warnings.filter((warning) => {
    const name = /: The weapon (.+) has no stats in the file, and is only listed as gear\./.exec(warning)?.[1];
    const isSizeless = warning.includes(": The file gives no size for the group");
    if (isSizeless) asked.count = "?";
    if (name) {
      const unknown = { name, skill: "?", damage: "?", critical: "?", range: "?", qualities: "?" };
      asked.weapons = [...(asked.weapons ?? []), unknown];
    }
    return !name && !isSizeless;
  });
  return { sheet: asked, warnings: others };
}

/** Its items, and the mark by which a library on the server knows that it has had them. Null if there are none.
 * @param {string} rules */
export async function browserLibrary(rules) {
  /** @type {LibraryItem[]} */
  const items = recall(`library:${rules}`, []);
  if (!items.length) return null;
  const { hashOf } = await import("../../proof/sha256.js");
  return { items: items.map(upgraded), mark: hashOf(JSON.stringify(items)) };
}
