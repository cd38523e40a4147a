// What stands above the prompts when it applies: warnings, news, and how it ended.
/** @import { Child } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { button, card, iconButton, notice, words } from "../../kit/parts.js";
import { toast } from "../../kit/sheets.js";
import { openCheck, openLinks, startNext } from "../menu/menu.js";
import { backToTheOriginal, followingOut, goToRematch, originalOf } from "../menu/rematch.js";
import { forGm } from "../rulings/for-gm.js";
import { excerpt } from "../story/entries.js";
import { pingTrouble } from "./pings.js";

/** Fewer lines than this are seen at a glance in the story. */
const WORTH_A_RECAP = 3;
const MAX_NAME = 80;

/** @param {Session} table @returns {Child} */
export function notices(table) {
  const { view, seat } = table;
  /** @param {string} text @param {string} label @param {() => unknown} act */
  const offer = (text, label, act, kind = "small primary") =>
    notice("accent", h("div.offer", h("span", text), button(label, act, { kind })));
  const giveBack = () => {
    table.borrowed = [];
    table.catchUp();
  };
  return [
    table.receipts.warning(),
    pingTrouble(table),
    followingOut(table),
    view.next &&
      table.campaign &&
      !(view.replaying && table.prompts.length > 0) &&
      offer("The party has gone on to its next encounter.", "Follow them", () => table.moveTo()),
    table.live &&
      !table.gm &&
      !Object.hasOwn(view.names, seat) &&
      notice(
        "warn",
        h("strong", `${table.name(seat)} is not in the encounter now. `),
        "The seat is still yours, and your character comes back as they were.",
      ),
    !table.gm && entering(table),
    view.paused === "left" &&
      !view.ending &&
      table.gm &&
      offer(
        "The party left before this was over. Playing on here does not bring them back.",
        "Resume it",
        () => table.send({ type: "resume" }),
        "small",
      ),
    view.seats[seat]?.bot &&
      offer("A bot is playing your seat.", "Play it myself", () =>
        table.send({ type: "seat_bot", seat, playing: false }),
      ),
    view.paused === "unattended" &&
      table.live &&
      !table.gm &&
      offer("Nobody has played for a while, so play is paused.", "Resume", () => table.send({ type: "resume" })),
    table.borrowed.map(({ combatant }) =>
      offer(`You are answering for ${table.name(combatant)}. The log will say so.`, "Leave it to them", giveBack),
    ),
    table.gm &&
      nobodyCame(table) &&
      offer("No player is here yet. One link lets each pick a character.", "Invite the players", () =>
        openLinks(table, "openInvitation"),
      ),
    recap(table),
    outcome(table),
  ];
}

/** Why a player has nothing to answer yet. @param {Session} table */
function entering(table) {
  const { view, seat, rules } = table;
  const own = view.ending ? [] : Object.keys(view.control).filter((id) => view.control[id] === seat);
  return own.map((id) => {
    const round = rules.entersIn?.(view, id);
    const news = h("strong", `${table.name(id)} enters in ${view.round_name} ${round}. `);
    return round !== undefined && notice("accent", news, "You will be asked then.");
  });
}

/** @param {Session} table */
function nobodyCame({ view, feed }) {
  const players = Object.entries(view.seats).filter(([seat]) => seat !== "gm");
  const absent = players.every(
    ([seat, state]) => !state.taken && !state.bot && !state.added_entropy && !feed.online.includes(seat),
  );
  return players.length > 0 && absent && !view.ending && view.round <= 1;
}

/** @param {Session} table */
function recap(table) {
  const { from, to } = table.missed;
  const missed = table.entries.filter(({ seq, story }) => seq > from && seq <= to && story.length);
  const dismiss = () => (table.missed = { from: to, to });
  const replay = button("Replay it", () => table.replay(Math.max(from, 1)), { kind: "small" });
  return (
    missed.length >= (table.view.slow ? 1 : WORTH_A_RECAP) &&
    card(
      { title: "Since you left", aside: h("div.row", replay, iconButton("close", "Dismiss", dismiss)), class: "recap" },
      excerpt(table, missed, "Since you left"),
    )
  );
}

/** Tables whose GM is taking the party back, so that a second tap does nothing. @type {WeakSet<Session>} */
const leaving = new WeakSet();

/** @param {Session} table */
async function backToTheParty(table) {
  leaving.add(table);
  try {
    const name = [...`After: ${table.view.name}`].slice(0, MAX_NAME).join("");
    await table.ask({ type: "next", encounter: { name, party_table: true, combatants: [] } });
    table.moveTo();
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  }
  leaving.delete(table);
}

/** @param {Session} table @param {string} kind */
function rematchButton(table, kind) {
  const { rematch, seats } = table.view;
  const mayBegin = table.gm || (table.live && seats.gm.bot);
  const label = rematch ? "Go to the rematch" : "Rematch";
  return table.campaign && (rematch || mayBegin) && button(label, () => goToRematch(table), { kind, icon: "swap" });
}

/** @param {Session} table */
function outcome(table) {
  const { ending, status, next, sides } = table.view;
  if (!ending) return null;
  const goOn = () => startNext(table).catch((error) => toast(error.message));
  const goBack = () => backToTheParty(table);
  // What follows a rematch would be a campaign of its own, so a group is led back to the one that it has.
  const original = table.nobodyRules ? "" : originalOf(table);
  const leadsOn = table.gm && !next && !original;
  const hasTable = Boolean(table.rules.roller) && Object.keys(table.view.seats).length > 1;
  const winners = Object.keys(sides).filter((id) => sides[id] === ending.winner);
  return card(
    { key: "outcome", class: "outcome" },
    winners.length > 0 &&
      h(
        "div.wrap",
        winners.map((id) => table.crest(id)),
      ),
    h(
      "div",
      h(
        "h2",
        ending.winner === null
          ? "No winner"
          : `Victory: ${winners.length === 1 ? table.name(winners[0]) : words(ending.winner)}`,
      ),
      h("p.muted", `${words(ending.how)}.`),
    ),
    h(
      "div.wrap",
      leadsOn &&
        hasTable &&
        button("Back to the party's table", goBack, { kind: "primary", icon: "people", disabled: leaving.has(table) }),
      leadsOn && button("Next encounter", goOn, { kind: hasTable ? "" : "primary", icon: "next" }),
      original && button("Back to the original", () => backToTheOriginal(table), { kind: "primary", icon: "back" }),
      rematchButton(table, original || leadsOn ? "" : "primary"),
      button("Replay", () => table.replay(1), { icon: "play" }),
      button("Check this fight", () => openCheck(table), { icon: "shield" }),
      table.gm &&
        status === "ended" &&
        button(forGm.OPEN.label, () => table.use(forGm.OPEN), { icon: forGm.OPEN.icon }),
      table.gm && button(forGm.REOPEN.label, () => table.use(forGm.REOPEN), { kind: "quiet" }),
    ),
  );
}
