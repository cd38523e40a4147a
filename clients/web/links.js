// What the address says, and the links that this browser holds. A token never leaves the fragment.
/** @import { Created } from "./wire.js" */
import { recall, remember } from "./kit/storage.js";

const MAX_SEATS = 60;

/** @typedef {{ token: string, host: string, encounter: string, at: number, viewer: string }} Route */
/** @typedef {{ token: string, encounter: string, name: string, seat: string, who: string }} HeldSeat */

/** Reads `#TOKEN`, `#host=KEY`, `#TOKEN&e=ID` and a line's `#e=ID&at=N&as=SEAT`.
 * @param {string} fragment @returns {Route} */
export function routeOf(fragment) {
  // A plus in a host key is a plus.
  const fields = new URLSearchParams(fragment.replace(/^#/, "").replaceAll("+", "%2B"));
  const [first = "", value] = [...fields][0] ?? [];
  return {
    token: value || first === "host" ? "" : first.trim(),
    host: fields.get("host") ?? "",
    encounter: fields.get("e") ?? "",
    at: Math.max(0, Math.trunc(Number(fields.get("at")))) || 0,
    viewer: fields.get("as") ?? "",
  };
}

/** @param {string} fragment @param {string} [server] */
export function linkTo(fragment, server = location.origin + location.pathname) {
  return `${server}#${fragment}`;
}

/** Holds no token, so it is safe in a group's chat: each reader opens it from their own seat.
 * @param {string} encounter @param {number} seq @param {string} seat @param {string} [server] */
export function lineLink(encounter, seq, seat, server) {
  return linkTo(new URLSearchParams({ e: encounter, at: String(seq), as: seat }).toString(), server);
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

/** The seats that a link with no token could mean: the one that it names, or else all that are held there.
 * @param {Route} route */
export function seatsFor({ encounter, viewer }) {
  const there = heldSeats().filter((held) => held.encounter === encounter);
  const named = there.filter(({ seat }) => seat === viewer);
  return named.length ? named : there;
}

/** @param {HeldSeat} seat */
export function holdSeat(seat) {
  const others = heldSeats().filter((held) => held.encounter !== seat.encounter || held.seat !== seat.seat);
  remember("seats", [seat, ...others].slice(0, MAX_SEATS));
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
  if (!heldSeats().some((held) => held.token === token)) remember(`links:${token}`, null);
}

/** The server keeps tokens hashed, so a GM's browser keeps those that it may have to show again.
 * @param {string} gmToken @returns {Record<string, string>} */
export const keptLinks = (gmToken) => recall(`links:${gmToken}`, {});

/** @param {string} gmToken @param {Record<string, string>} tokens */
export function keepLinks(gmToken, tokens) {
  remember(`links:${gmToken}`, { ...keptLinks(gmToken), ...tokens });
}

/** Takes the GM's seat at a new encounter. @param {Created} created */
export function openAsGm({ seats, invitation }) {
  keepLinks(seats.gm, { invitation, spectator: seats.spectator });
  go(seats.gm);
}
