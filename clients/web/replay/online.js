// A replay that asks the server, which decides what this seat may see.
/** @import { Entry } from "../types.js" */
/** @import { Created } from "../wire.js" */
/** @import { Session } from "../table/session.js" */
/** @import { Point } from "../wire.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { button, menuItem } from "../kit/parts.js";
import { openSheet } from "../kit/sheets.js";
import { go, holdSeat, keepLinks } from "../links.js";
import { Connection } from "../net/connection.js";
import { lineActions } from "../table/story/why.js";
import { Playback, viewerLabel } from "./playback.js";

/** @param {Session} table @param {string} seat @param {number} last */
async function history(table, seat, last) {
  /** @type {Entry[]} */
  const entries = [];
  while (entries.length < last) {
    const limit = Math.min(last - entries.length, 500);
    entries.push(...(await table.ask({ type: "history", after: entries.length, limit, seat })).entries);
  }
  return entries;
}

/** @param {Session} table @param {number} last */
async function timeline(table, last) {
  /** @type {Point[]} */
  const points = [];
  for (let after = 0; after < last;) {
    const page = await table.ask({ type: "timeline", after });
    points.push(...page.points);
    after = page.upto;
  }
  return points;
}

/** @param {Session} table @param {number} at @param {string} wanted The viewer to open with, if that is allowed. */
export async function replayOf(table, at, wanted) {
  const { seq: last, view } = table.feed;
  const [own, points] = await Promise.all([history(table, table.seat, last), timeline(table, last)]);
  const opened = own.findLast(({ events }) => events.some(({ type }) => type === "EncounterOpened"))?.seq ?? 0;
  const always = [table.seat, "spectator"];
  const seats = [...new Set(opened ? ["*", ...Object.keys(view.seats), "spectator"] : always)];
  const allowed = (/** @type {string} */ seat) => always.includes(seat) || (seats.includes(seat) && at <= opened);
  const viewer = [wanted, "*", table.seat].find(allowed) ?? table.seat;
  const forkButton = (/** @type {Entry} */ { seq }) =>
    table.live && seq < opened && button("What if?", () => openFork(table, seq), { kind: "small", icon: "fork" });

  const playback = new Playback(
    {
      rules: table.rules,
      viewers: seats.map((seat) => [seat, viewerLabel(seat, (id) => table.name(id))]),
      points,
      entries: async (seat) =>
        seat === table.seat ? own : history(table, seat, always.includes(seat) ? last : opened),
      view: async (at, seat) => (await table.ask({ type: "replay", at, seat })).view,
      explain: (commit, seat) => table.ask({ type: "explain", commit, seat }),
      actions: (entry, seat) => h("div.choices.foot", lineActions(table, entry, seat), forkButton(entry)),
      leave: () => table.uncover(),
    },
    at,
    viewer,
  );
  await playback.ready;
  // A line's link names its viewer, and whoever follows it has come for the reasons.
  if (wanted && matchMedia("(max-width: 899px)").matches) playback.tab = "why";
  if (wanted && wanted !== viewer) {
    playback.note =
      "This is the moment as you saw it. Another seat's view stays sealed until the GM opens the encounter.";
  }
  return playback;
}

/** @param {Session} table @param {number} at */
function openFork(table, at) {
  const work = new Awaited();

  /** @param {string} seat */
  async function fork(seat) {
    /** @type {Created} */
    const { encounter, seats, invitation } = await table.ask({ type: "fork", at });
    keepLinks(seats.gm, { invitation, spectator: seats.spectator });
    holdSeat({ token: seats.gm, encounter, name: `What if: ${table.view.name}`, seat: "gm", who: "GM" });
    if (seat !== "gm" && seats[seat]) await seatBots(seats, seat);
    go(seats[seat] ?? seats.gm);
  }

  const forkAs = (/** @type {string} */ seat) => () => work.busy || work.run(fork(seat));
  openSheet("What if?", () => [
    h("p.muted", `A new encounter goes on from #${at}, with fresh dice. This one stays as it is.`),
    work.problem(),
    h(
      "div.menu",
      !table.gm && menuItem("bot", `Play ${table.name(table.seat)}`, "Bots play everyone else.", forkAs(table.seat)),
      menuItem("scales", "Run it as the GM", "Invite others, or seat bots.", forkAs("gm")),
    ),
  ]);
}

/** @param {Record<string, string>} seats @param {string} except */
async function seatBots(seats, except) {
  const asGm = new Connection(
    () => ({ type: "join", token: seats.gm, recent: 0 }),
    () => {},
  );
  try {
    for (const seat of Object.keys(seats).filter((each) => each !== except && each !== "spectator")) {
      await asGm.ask({ type: "command", command: { type: "seat_bot", seat } });
    }
    // A fork that would play on by itself starts paused, and a bot never resumes.
    await asGm.ask({ type: "command", command: { type: "resume" } }).catch((refused) => {
      if (refused.code !== "not_paused") throw refused;
    });
  } finally {
    asGm.close();
  }
}
