// Undo for a ruling that takes something away: a rewind to just before it.
/** @import { Session } from "../session.js" */
import { offerUndo } from "../../kit/sheets.js";
import { isPlay } from "../story/entries.js";

/** If anyone has played since, the GM first sees what else would be undone.
 * @param {Session} table @param {string} done What the ruling did. @param {number} seq Its commit. */
export function offerToUndoRuling(table, done, seq) {
  const seen = table.feed.seq;
  offerUndo(done, async () => {
    const { entries, seq: previewed } = table.feed;
    if (entries.some((entry) => entry.seq > seen && isPlay(entry))) {
      return (await import("./rewind.js")).openRewind(table, seq);
    }
    return table.send({ type: "rewind", to: seq - 1, previewed, text: "The GM takes that back." });
  });
}
