// Who is here, and whom the table waits for.
/** @import { Child } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { button, card, chip } from "../../kit/parts.js";
import { openSheet, toast } from "../../kit/sheets.js";
import { countdown } from "../../kit/time.js";
import { forGm } from "../rulings/for-gm.js";

/** @param {Session} table @param {string} seat */
export function seatCrest(table, seat) {
  const here = table.feed.online.includes(seat) || table.view.seats[seat].bot;
  return h("span.face", { class: here && "online" }, table.crest(seat));
}

/** @param {Session} table @param {string} seat */
export const waitingOn = (table, seat) =>
  Object.entries(table.view.waiting).filter(([, waiting]) => waiting.seat === seat);

/** @param {Session} table @param {string} seat */
function presence(table, seat) {
  const { bot, taken } = table.view.seats[seat];
  if (bot) return "A bot is playing";
  if (table.feed.online.includes(seat)) return seat === table.seat ? "You" : "Here";
  return taken || seat === "gm" ? "Away" : "Not here yet";
}

/** @param {Session} table @param {string} seat */
function seatRow(table, seat) {
  const prompts = waitingOn(table, seat);
  const other = seat !== table.seat;
  const kinds = [...new Set(prompts.map(([, { kind }]) => kind.replaceAll("_", " ")))];
  const nudge = async () => (await table.send({ type: "nudge", seat })) && toast(`${table.name(seat)} is nudged.`);
  return h(
    "li.wrap",
    { key: seat, "data-seat": seat },
    seatCrest(table, seat),
    h(
      "div.grow.seat-name",
      h("strong", table.name(seat)),
      h("span.hint", presence(table, seat), kinds.length > 0 && ` · to answer: ${kinds.join(", ")}`),
    ),
    countdown(prompts[0]?.[1].deadline),
    table.live &&
      other &&
      prompts.length > 0 &&
      !table.view.seats[seat].bot &&
      button("Nudge", nudge, { kind: "small", icon: "bell" }),
    table.gm &&
      other &&
      button("Seat", () => forGm.openSeat(table, seat), {
        kind: "small",
        icon: "more",
        "aria-label": `Seat of ${table.name(seat)}`,
      }),
  );
}

/** @param {Session} table */
export function openPeople(table) {
  openSheet("Who is here", () => [
    h(
      "ul.rows",
      Object.keys(table.view.seats).map((seat) => seatRow(table, seat)),
    ),
    table.feed.online.includes("spectator") && h("p", chip("Someone is watching", "", "eye")),
  ]);
}

/** Shown to a seat with nothing to do but wait. @param {Session} table @returns {Child} */
export function waitingCard(table) {
  const seats = Object.keys(table.view.seats).filter((seat) => seat !== table.seat && waitingOn(table, seat).length);
  return (
    seats.length > 0 &&
    card(
      { class: "awaiting", "aria-label": "Waiting for" },
      h("p.eyebrow", "Waiting for"),
      h(
        "ul.rows",
        seats.map((seat) => seatRow(table, seat)),
      ),
    )
  );
}
