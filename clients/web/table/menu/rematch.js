// A rematch is an encounter of its own. The browser remembers the link that it came from, which is the way back.
/** @import { Session } from "../session.js" */
import { redraw } from "../../kit/dom.js";
import { toast } from "../../kit/sheets.js";
import { recall, remember } from "../../kit/storage.js";
import { go } from "../../links.js";

/** @type {WeakSet<Session>} */
const onTheWay = new WeakSet();

/** The token of the encounter that the first rematch was of, if this is one. @param {Session} table */
export const originalOf = (table) => recall(`original:${table.feed.token}`, "");

/** Begins the rematch, or follows the one that has begun. Never throws. @param {Session} table */
export async function goToRematch(table) {
  if (onTheWay.has(table)) return;
  onTheWay.add(table);
  try {
    const { token } = await table.ask({ type: "rematch" });
    remember(`original:${token}`, originalOf(table) || table.feed.token);
    if (!table.closed) go(token);
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
    onTheWay.delete(table);
    redraw();
  }
}
