// What a seat can do while nobody has a turn.
/** @import { Child, Table } from "../types.js" */
import { card, h } from "../../../kit.js";

/** Where the card's refusals are drawn. */
export const REST = "recovery";

/** @param {Table} table @param {Child[]} offers @returns {Child} */
export function restCard(table, offers) {
  const { status, next } = table.view;
  const isAtRest = ["ended", "waiting"].includes(status) && !next;
  const title = status === "ended" ? "Afterwards" : "A moment's rest";
  return isAtRest && offers.some(Boolean) && card({ title }, h("div.choices", offers), table.refusal(REST));
}
