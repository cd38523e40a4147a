// The page with no link: the seats that this browser has held, and a place to paste one.
/** @import { Route } from "./links.js" */
import { h } from "./kit/dom.js";
import { bind, form, submitButton, textField } from "./kit/fields.js";
import { icon } from "./kit/icons.js";
import { messagePage } from "./kit/layout.js";
import { card, notice } from "./kit/parts.js";
import { recall } from "./kit/storage.js";
import { go, heldSeats, oneForEachLink, routeOf, seatsFor } from "./links.js";

/** @param {string} fragment @param {string} name @param {string} title @param {string} hint */
function linkItem(fragment, name, title, hint) {
  const words = h("span.grow", h("strong", title), h("span.hint", hint));
  return h("a.menu-item.pick", { href: `#${fragment}` }, icon(name), words, icon("next"));
}

/** @param {Route} route */
export function welcomeScreen(route) {
  const { encounter, at, viewer } = route;
  const typed = { link: "" };
  const moment = new URLSearchParams({ e: encounter, at: String(at), as: viewer });
  const candidates = at ? seatsFor(route) : [];
  const open = () => {
    const fragment = typed.link.trim().replace(/^.*#/, "");
    const { token } = routeOf(fragment);
    go(token && at ? `${token}&${moment}` : fragment);
  };
  const hostKey = recall("host", "");
  const everyLink = () => [
    hostKey && linkItem(`host=${encodeURIComponent(hostKey)}`, "home", "Your encounters", "As the host"),
    oneForEachLink(heldSeats())
      .slice(0, 8)
      .map((held) => linkItem(held.token, "shield", held.name, `As ${held.who}`)),
  ];
  const draw = () =>
    messagePage(
      "Tiltyard",
      "A referee for tabletop encounters.",
      at > 0 &&
        notice(
          "accent",
          "This link points to a moment in an encounter. ",
          candidates.length ? "Choose the seat to see it from." : "Paste your own link to see it.",
        ),
      candidates.length
        ? candidates.map((held) => linkItem(`${held.token}&${moment}`, "shield", held.name, `As ${held.who}`))
        : everyLink(),
      card(
        {},
        form(
          open,
          textField("Your link", bind(typed, "link"), {
            required: true,
            hint: "Players get one from the GM. The host's is printed by tiltyard serve.",
          }),
          submitButton("Open"),
        ),
      ),
    );
  return { draw };
}
