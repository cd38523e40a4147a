// "What if?": a new encounter that goes on from a moment of an opened one.
/** @import { Child, Command, View } from "../types.js" */
/** @import { Created } from "../wire.js" */
/** @import { Session } from "../table/session.js" */
/** @import { LiveLog } from "./live-log.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { button, menuItem } from "../kit/parts.js";
import { openSheet } from "../kit/sheets.js";
import { go, holdSeat } from "../links.js";
import { Feed } from "../net/feed.js";
import { Moment } from "../table/scene.js";
import { isPlay } from "../table/story/entries.js";
import { hasEvent } from "./live-log.js";

/** @typedef {{ gm: number, player: number, wasOver: boolean, whyNot: string }} Starts A start of 0 is not offered. */

/** How many moves before an ending are searched for a place to start. */
const MAX_MOVES_BACK = 40;

/** The button, or the reason why there is none. @param {LiveLog} log @param {number} at @returns {Child} */
export function whatIf(log, at) {
  const { table, entries, opened } = log;
  if (!opened && !table.view.ending) return null;
  if (!table.live) return h("p.hint", "You are watching. Only a player or the GM can start a “What if?”.");
  const playResumed = entries.slice(opened, at).some((entry) => hasEvent(entry, "EncounterReopened", "Rewound"));
  if (!opened || playResumed) return h("p.hint", "A “What if?” can start here once the GM opens every secret.");
  return button("What if?", () => openWhatIf(log, Math.min(at, opened - 1)), { kind: "small", icon: "fork" });
}

/** @param {LiveLog} log @param {number} at */
function openWhatIf(log, at) {
  const { table } = log;
  const starts = new Awaited(startsFrom(log, at));
  const forking = new Awaited();
  /** @param {string} seat @param {number} from */
  const forkAs = (seat, from) => () => forking.busy || forking.run(fork(table, from, seat));
  const play = `Play ${table.name(table.seat)}`;
  openSheet("What if?", () =>
    starts.show(({ gm, player, wasOver, whyNot }) => [
      h(
        "p.muted",
        wasOver && "It was over by this moment, so a new encounter starts from an earlier move, with fresh dice. ",
        !wasOver && `A new encounter goes on from #${at}, with fresh dice. `,
        "This one stays as it is.",
      ),
      forking.problem(),
      h(
        "div.menu",
        player > 0 && menuItem("bot", play, `From #${player}. Bots play everyone else.`, forkAs(table.seat, player)),
        gm > 0 && menuItem("scales", "Run it as the GM", `From #${gm}. Invite others, or seat bots.`, forkAs("gm", gm)),
      ),
      whyNot && h("p.hint", whyNot),
    ]),
  );
}

/** @param {LiveLog} log @param {number} at @returns {Promise<Starts>} */
async function startsFrom(log, at) {
  const { table, points } = log;
  const { view } = await table.ask({ type: "replay", at });
  if (view.ending) return startsBeforeEnding(log, new Moment(table.rules, view, at, log.entries.slice(0, at)));
  const tally = points.findLast(({ seq }) => seq <= at)?.tally[table.seat];
  const canPlay = Boolean(tally && !tally.out);
  const where = tally ? "is out of the fight" : "is not in the encounter";
  const whyNot =
    canPlay || table.gm ? "" : `${table.name(table.seat)} ${where} at #${at}, so cannot be played from here.`;
  return { gm: at, player: canPlay ? at : 0, wasOver: false, whyNot };
}

/** The last moment at which anyone had a move to make, and the last at which this seat's character had.
 * @param {LiveLog} log @param {Moment} over @returns {Promise<Starts>} */
async function startsBeforeEnding({ table }, over) {
  const starts = { gm: 0, player: 0, wasOver: true, whyNot: "" };
  for (const { seq } of movesBeforeEnding(over)) {
    const { view } = await table.ask({ type: "replay", at: seq - 1 });
    const waiting = view.ending ? [] : Object.values(view.waiting);
    if (waiting.length) starts.gm ||= seq - 1;
    if (waiting.some(({ combatant }) => combatant === table.seat)) starts.player = seq - 1;
    if (table.gm ? starts.gm : starts.player) return starts;
  }
  const who = starts.gm ? `${table.name(table.seat)} had no` : "Nobody had a";
  return { ...starts, whyNot: `${who} move shortly before the end. Try an earlier moment.` };
}

/** The latest first. Moves after the last roll are left out, since those dice had settled it. @param {Moment} over */
function movesBeforeEnding(over) {
  const played = over.entries.filter((entry) => entry.seq > 1 && isPlay(entry) && !over.undone(entry.seq));
  const ending = played.findLast((entry) => hasEvent(entry, "EncounterEnded"));
  const untilEnding = played.filter(({ seq }) => seq <= (ending?.seq ?? over.seq));
  const endedByRuling = ending && hasEvent(ending, "Ruled");
  const lastRoll = endedByRuling ? null : untilEnding.findLast((entry) => hasEvent(entry, "DiceRolled", "DiceReused"));
  return untilEnding
    .filter(({ seq, seat }) => seat !== "referee" && seq <= (lastRoll?.seq ?? Infinity))
    .slice(-MAX_MOVES_BACK)
    .reverse();
}

/** @param {Session} table @param {number} at @param {string} seat */
async function fork(table, at, seat) {
  /** @type {Created} */
  const { encounter, seats } = await table.ask({ type: "fork", at });
  if (seat !== "gm") {
    const asGm = new Feed(seats.gm, encounter);
    try {
      await asGm.connection.ask({ type: "ping" });
      holdSeat({ token: seats.gm, encounter, name: asGm.view.name, seat: "gm", who: "GM" });
      await setUpAgainstBots(asGm, seat);
    } finally {
      asGm.connection.close();
    }
  }
  go(seats[seat]);
}

/** @param {Feed} asGm @param {string} seat */
async function setUpAgainstBots(asGm, seat) {
  /** @param {Command} command */
  const send = (command) => asGm.connection.ask({ type: "command", command });
  for (const command of seating(asGm.view, seat)) await send(command);
  // A bot never starts an encounter, and never resumes one.
  if (Object.values(asGm.view.waiting).some(({ kind }) => kind === "start")) await send({ type: "start" });
  if (asGm.view.paused) await send({ type: "resume" });
}

/** Gives the seat its own character and no other, before any bot can move. @param {View} view @param {string} seat
 * @returns {Command[]} */
function seating({ seats, control }, seat) {
  /** @type {Command[]} */
  const commands = [];
  if (seats[seat].bot) commands.push({ type: "seat_bot", seat, playing: false });
  if (control[seat] !== seat) commands.push({ type: "hand_over", combatant: seat, seat });
  for (const combatant of Object.keys(control).filter((id) => id !== seat && control[id] === seat)) {
    commands.push({ type: "hand_over", combatant, seat: Object.hasOwn(seats, combatant) ? combatant : "gm" });
  }
  for (const other of Object.keys(seats).filter((id) => id !== seat && !seats[id].bot)) {
    commands.push({ type: "seat_bot", seat: other });
  }
  return commands;
}
