// Links for the table, each with its QR code.
/** @import { Child } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { copy } from "../../kit/exporting.js";
import { bind, segmented, selectField, textField } from "../../kit/fields.js";
import { button, notice } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { linkTo } from "../../links.js";

const ON_THIS_MACHINE = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
const QUIET_ZONE = 4;

/** @param {string[]} rows */
function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  return h("svg.qr", { viewBox, role: "img", "aria-label": "QR code of the link" }, h("path", { d: squares.join("") }));
}

/** A token as a link that works from another device. @param {Session} table @param {string} token @returns {() => Child} */
function linkPanel(table, token) {
  /** @type {Awaited<{ link: string, server: string, addresses: string[], qr: string[] }>} */
  const shared = new Awaited(share());

  /** @param {string} [chosen] */
  async function share(chosen) {
    const { addresses } = ON_THIS_MACHINE ? await table.ask({ type: "share" }) : { addresses: [] };
    const server = chosen ?? addresses[0];
    const link = linkTo(token, server);
    return { link, server, addresses, qr: (await table.ask({ type: "share", link })).qr };
  }

  return () =>
    shared.show(({ link, server, addresses, qr }) => [
      qrCode(qr),
      h(
        "div.row",
        textField(
          "Link",
          { value: link, set() {} },
          { bare: true, readonly: true, onfocus: (event) => event.target.select() },
        ),
        button("Copy", () => copy(link), { kind: "primary", icon: "copy" }),
      ),
      addresses.length > 1 &&
        selectField(
          "Network",
          { value: server, set: (chosen) => shared.run(share(chosen)) },
          addresses.map((each) => [each, each]),
        ),
      ON_THIS_MACHINE &&
        !addresses.length &&
        notice(
          "warn",
          "Only this computer can open the link. To let phones in, start the server with ",
          h("code", "--host 0.0.0.0"),
          ".",
        ),
    ]);
}

/** A seat's link, made anew on request. @param {Session} table @param {string} seat @param {string} [token] */
function replaceableLink(table, seat, token) {
  const at = `link-${seat}`;
  let draw = token ? linkPanel(table, token) : null;

  async function reissue() {
    const accepted = await table.submit({ type: "reissue", seat }, { at });
    if (!accepted?.token) return;
    draw = linkPanel(table, accepted.token);
  }

  return () => [
    draw?.(),
    table.refusal(at),
    button(draw ? "Replace this link" : "Make a new link", reissue, {
      kind: draw ? "small quiet" : "primary",
      disabled: table.busy(at),
    }),
    !draw && h("p.hint", "Any earlier link stops working."),
  ];
}

/** One of the links that the GM hands out, which the server keeps for any of the GM's devices.
 * @param {Session} table @param {string} seat @returns {() => Child} */
export function handedOutLink(table, seat) {
  const link = new Awaited(
    table.ask({ type: "links" }).then(({ tokens }) => replaceableLink(table, seat, tokens[seat])),
  );
  return () => link.show((draw) => draw());
}

/** @param {Session} table */
export function openInvitation(table) {
  const shown = { seat: "invitation" };
  const players = handedOutLink(table, "invitation");
  const watchers = handedOutLink(table, "spectator");
  openSheet("Invite", () => [
    segmented(
      "Who",
      bind(shown, "seat"),
      [
        ["invitation", "Players"],
        ["spectator", "Spectators"],
      ],
      { bare: true },
    ),
    shown.seat === "invitation"
      ? [h("p.muted", "One link for the whole group. Each player picks a character."), players()]
      : [
          h(
            "p.muted",
            "For a shared screen or a guest. It opens the whole campaign, shows no secret and can do nothing.",
          ),
          watchers(),
        ],
  ]);
}

/** @param {Session} table @param {string} seat */
export function openSeatLink(table, seat) {
  const link = replaceableLink(table, seat);
  openSheet(`New link for ${table.name(seat)}`, () => [
    h(
      "p.muted",
      "Send it to that player alone. All that they have locked in stays, and the invitation cannot pick the seat.",
    ),
    link(),
  ]);
}

/** @param {Session} table */
export function openOwnLink(table) {
  const link = linkPanel(table, table.feed.token);
  openSheet("Your link", () => [
    h("p.muted", "It opens your seat on another device. Whoever has it can play as you."),
    link(),
  ]);
}
