// What the address says, and the links that this browser holds. A token never leaves the fragment.
import { recall, remember } from "./kit/storage.js";

const MAX_SEATS = 60;
const MAX_VISITED = 200;

/** @typedef {{ token: string, host: string, encounter: string, campaign: string, at: number, viewer: string, watch: boolean }} Route */
/** @typedef {{ token: string, encounter: string, campaign?: string, visited?: string[], name: string, seat: string, who: string }} HeldSeat */

/** Reads `#TOKEN`, `#host=KEY`, `#TOKEN&e=ID`, `#INVITATION&watch` and a line's `#e=ID&at=N&as=SEAT&c=CAMPAIGN`.
 * @param {string} fragment @returns {Route} */
export function routeOf(fragment) {
  // A plus in a host key is a plus.
  const fields = new URLSearchParams(fragment.replace(/^#/, "").replaceAll("+", "%2B"));
  const [first = "", value] = [...fields][0] ?? [];
  return {
    token: value || first === "host" ? "" : first.trim(),
    host: fields.get("host") ?? "",
    encounter: fields.get("e") ?? "",
    campaign: fields.get("c") ?? "",
    at: Math.max(0, Math.trunc(Number(fields.get("at")))) || 0,
    viewer: fields.get("as") ?? "",
    watch: fields.has("watch"),
  };
}

/** @param {string} fragment @param {string} [server] */
export function linkTo(fragment, server = location.origin + location.pathname) {
  return `${server}#${fragment}`;
}

/** Holds no token, so it is safe in a group's chat: each reader opens it from their own seat.
 * @param {string} encounter @param {number} seq @param {string} seat @param {string} [campaign] */
export function lineLink(encounter, seq, seat, campaign) {
  const fields = new URLSearchParams({ e: encounter, at: String(seq), as: seat });
  if (campaign && campaign !== encounter) fields.set("c", campaign);
  return linkTo(fields.toString());
}

/** Opens a link afresh, even the present one. @param {string} fragment @param {{ replace?: boolean }} [how] */
export function go(fragment, { replace = false } = {}) {
  // A screen that covers the table has a step of its own in the history, and Back should not stop there.
  const stays = replace || location.hash.slice(1) === fragment || history.state?.cover;
  history[stays ? "replaceState" : "pushState"](null, "", linkTo(fragment));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** The latest first. @returns {HeldSeat[]} */
export const heldSeats = () => recall("seats", []);

/** The encounters that this browser has opened with the seat, the latest first. @param {HeldSeat} held */
const visitedWith = (held) => [held.encounter, ...(held.visited ?? [])];

/** The first release held a link once for each encounter that it opened. @param {HeldSeat[]} seats */
export const oneForEachLink = (seats) =>
  seats.filter((held) => held === seats.find(({ token }) => token === held.token));

/** The seats that a link with no token could mean: the one that it names, or else all that are held there.
 * @param {Route} route */
export function seatsFor({ encounter, campaign, viewer }) {
  /** @param {HeldSeat} held */
  const isThere = (held) =>
    visitedWith(held).includes(encounter) || (encounter && held.campaign === (campaign || encounter));
  const there = oneForEachLink(heldSeats().filter(isThere));
  const named = there.filter(({ seat }) => seat === viewer);
  return named.length ? named : there;
}

/** A seat is held once for its whole campaign. @param {HeldSeat} seat */
export function holdSeat(seat) {
  /** @param {HeldSeat} held */
  const isReplaced = (held) =>
    held.seat === seat.seat &&
    (held.campaign && seat.campaign ? held.campaign === seat.campaign : held.encounter === seat.encounter);
  const before = heldSeats().filter(isReplaced);
  const visited = [...new Set(before.flatMap(visitedWith))].slice(0, MAX_VISITED);
  remember("seats", [{ ...seat, visited }, ...heldSeats().filter((held) => !isReplaced(held))].slice(0, MAX_SEATS));
}

/** @param {(held: HeldSeat) => boolean} dead */
export function dropSeats(dead) {
  remember(
    "seats",
    heldSeats().filter((held) => !dead(held)),
  );
}

/** Forgets a seat and its drafts. The receipt stays, since it is the proof of what this browser saw.
 * @param {HeldSeat} seat */
export function forgetSeat({ token, encounter, seat }) {
  dropSeats((held) => held.token === token && held.encounter === encounter);
  remember(`drafts:${encounter}:${seat}`, null);
  remember(`seen:${encounter}:${seat}`, null);
  if (heldSeats().some((held) => held.token === token)) return;
  remember(`links:${token}`, null);
  remember(`original:${token}`, null);
}

/** The first release kept a GM's invitation in the browser alone.
 * @param {string} gmToken @returns {Record<string, string>} */
export const keptLinks = (gmToken) => recall(`links:${gmToken}`, {});
