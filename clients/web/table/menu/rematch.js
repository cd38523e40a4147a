// A rematch is an encounter of its own. The browser remembers the link that it came from, which is the way back.
/** @import { Session } from "../session.js" */
import { h, redraw } from "../../kit/dom.js";
import { hasOpenSheet, offerUndo, toast } from "../../kit/sheets.js";
import { button, notice } from "../../kit/parts.js";
import { recall, remember } from "../../kit/storage.js";
import { go } from "../../links.js";

/** @type {WeakSet<Session>} */
const onTheWay = new WeakSet();
/** The token of the rematch that this page is entering. */
let entering = "";

/** The token of the encounter that the first rematch was of, if this is one. @param {Session} table */
export const originalOf = (table) => recall(`original:${table.feed.token}`, "");

/** Begins the rematch, or follows the one that has begun. Never throws. @param {Session} table */
export async function goToRematch(table) {
  if (onTheWay.has(table)) return;
  onTheWay.add(table);
  try {
    const { token } = await table.ask({ type: "rematch" });
    remember(`original:${token}`, originalOf(table) || table.feed.token);
    entering = token;
    if (!table.closed) go(token);
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
    onTheWay.delete(table);
    redraw();
  }
}

/** The GM leaves for everyone. @param {Session} table */
export async function backToTheOriginal(table) {
  const hasLeft = !table.gm || table.view.paused === "left" || (await table.send({ type: "leave" }));
  if (hasLeft && !table.closed) go(originalOf(table));
}

/** One tap has moved every page, so one tap moves them back. @param {Session} table */
export function offerToUndoRematch(table) {
  if (table.gm && entering === table.feed.token) {
    offerUndo("Everyone is at the rematch.", () => backToTheOriginal(table));
  }
  entering = "";
}

/** A page follows the GM out by itself, as soon as its reader is not in the middle of something.
 * @param {Session} table */
export function followingOut(table) {
  const original = !table.gm && table.view.paused === "left" && originalOf(table);
  if (!original) return null;
  const follow = () => go(original, { replace: true });
  const updated = () => {
    if (hasOpenSheet() || onTheWay.has(table)) return;
    onTheWay.add(table);
    follow();
  };
  const words = h("span", "The group has left this rematch.");
  return notice("accent", h("div.offer", { updated }, words, button("Follow them", follow, { kind: "small primary" })));
}
