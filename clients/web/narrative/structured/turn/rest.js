// What a seat can do while nobody has a turn.
/** @import { Child, Command, Table } from "../types.js" */
import { card, h, refusalOrWarning } from "../../../kit.js";

/** Where the card's refusals are drawn. */
export const REST = "recovery";

/** @param {Table} table @param {Child[]} offers @param {Command | false} recovery One of those on offer.
 * @returns {Child} */
export function restCard(table, offers, recovery) {
  const { status, next } = table.view;
  const isAtRest = ["ended", "waiting"].includes(status) && !next;
  const title = status === "ended" ? "Afterwards" : "A moment's rest";
  const warning = recovery && refusalOrWarning(table, REST, recovery);
  return isAtRest && offers.some(Boolean) && card({ title }, h("div.choices", offers), warning);
}
