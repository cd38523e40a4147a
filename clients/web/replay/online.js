// A replay that asks the server, which decides what this seat may see.
/** @import { Session } from "../table/session.js" */
/** @import { Recording } from "./playback.js" */
import { h } from "../kit/dom.js";
import { stripWhileAway, titleMark } from "../table/status/turn.js";
import { lineActions } from "../table/story/why.js";
import { LiveLog } from "./live-log.js";
import { Playback, viewerLabel } from "./playback.js";
import { whatIf } from "./what-if.js";

/** @param {Session} table @param {LiveLog} log @returns {Recording} */
function recordingOf(table, log) {
  return {
    rules: table.rules,
    get viewers() {
      return log.viewers.map(
        (seat) => /** @type {[string, string]} */ ([seat, viewerLabel(seat, (id) => table.name(id))]),
      );
    },
    get points() {
      return log.points;
    },
    entries: (viewer) => log.entriesFor(viewer),
    ownEyesUntil: (viewer) => log.ownEyesUntil(viewer),
    standIn: "you",
    view: async (at, viewer) => (await table.ask({ type: "replay", at, seat: log.eyesAt(at, viewer) })).view,
    explain: (commit, viewer) => table.ask({ type: "explain", commit, seat: log.eyesAt(commit, viewer) }),
    actions: (entry, viewer) => h("div.choices.foot", lineActions(table, entry, viewer), whatIf(log, entry.seq)),
    table: {
      strip: () => stripWhileAway(table),
      titleMark: () => titleMark(table),
      catchUp: () => log.catchUp(),
      goBack: () => table.uncover(),
    },
  };
}

/** @param {Session} table @param {number} at @param {string} wanted The viewer to open with, if that is allowed. */
export async function replayOf(table, at, wanted) {
  const log = new LiveLog(table);
  await log.catchUp();
  const viewer = log.viewers.includes(wanted) ? wanted : at <= log.opened ? "*" : table.seat;
  const playback = new Playback(recordingOf(table, log), at, viewer);
  await playback.ready;
  if (log.entries.length < table.feed.seq) playback.playMovedOn();
  // A line's link names its viewer, and whoever follows it has come for the reasons.
  if (wanted && matchMedia("(max-width: 899px)").matches) playback.tab = "why";
  if (wanted && wanted !== viewer) {
    playback.note =
      "This is the moment as you saw it. Another seat's view stays sealed until the GM opens the encounter.";
  }
  return playback;
}
