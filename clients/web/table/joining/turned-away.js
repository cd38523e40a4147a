// The server will not open a link. That may pass, so the browser keeps the seat unless it is known to be gone.
/** @import { HeldSeat, Route } from "../../links.js" */
/** @import { Refused } from "../../net/connection.js" */
import { h } from "../../kit/dom.js";
import { messagePage } from "../../kit/layout.js";
import { button } from "../../kit/parts.js";
import { dropSeats, forgetSeat, go, heldSeats } from "../../links.js";

/** Why a link that the server does not know may work again. */
const MAY_RETURN =
  "If the GM has replaced your link or retired your character, ask the GM. Otherwise the server may have been started " +
  "with another store, or the campaign may have been deleted. The host can put either right.";

/** @param {Route} route @param {Refused} failure */
export function turnedAway({ token, encounter }, { code, message }) {
  /** @param {HeldSeat} held */
  const isThisSeat = (held) => held.token === token;
  const another = h("a.button", { href: "#" }, "Open another link");
  if (code === "link_replaced") {
    return h(
      "div",
      { mounted: () => dropSeats(isThisSeat) },
      messagePage("This link no longer works", message, another),
    );
  }
  const held = heldSeats().filter(isThisSeat);
  const forget = () => {
    held.forEach(forgetSeat);
    go("");
  };
  const isUnknown = code === "bad_token";
  return messagePage(
    isUnknown || code === "deleted" ? "This link no longer works here" : "The table cannot be opened",
    isUnknown ? "This server does not know it." : message,
    isUnknown && h("p", MAY_RETURN),
    held.length > 0 && h("p", "This browser keeps your seat, with your drafts and receipts."),
    button("Try again", () => go(location.hash.slice(1)), { kind: "primary" }),
    encounter && button("Go to the party", () => go(token)),
    another,
    held.length > 0 && button("Forget this seat", forget, { kind: "quiet", icon: "trash" }),
  );
}
