// "Share": things to pass on. The server makes each from what a spectator saw, whichever seat asks.
/** @import { Ask, Child } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { loadStyle } from "../../kit/layout.js";
import { simulatorAt } from "../../host/simulate.js";
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { copy, download } from "../../kit/exporting.js";
import { segmented } from "../../kit/fields.js";
import { button } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { Connection } from "../../net/connection.js";
import { handedOutLink } from "../joining/invite.js";
import { luckTab } from "./luck.js";
import { viewerTab } from "./viewer.js";

/** Starts a tab's work, and gives what draws it. @typedef {(table: Session, ask: Ask) => () => Child} Tab */

/** @type {Record<string, Tab>} */
const TABS = { Recap: recapTab, Luck: luckTab, "Replay file": viewerTab };

/** @param {Session} table */
export async function openShare(table) {
  await loadStyle("table/share/style.css");
  // On a connection of its own, the work holds up no move, and closing the sheet stops it.
  const connection = new Connection(simulatorAt(table).greeting, () => {});
  /** @type {Record<string, Tab>} */
  const offered = table.gm ? { ...TABS, Link: linkTab } : TABS;
  /** @type {Record<string, () => Child>} */
  const started = {};
  let shown = "";

  /** @param {string} name */
  function show(name) {
    started[name] ??= offered[name](table, connection.ask);
    shown = name;
  }

  show("Recap");
  const tabs = () => segmented("What to share", { value: shown, set: show }, Object.keys(offered), { bare: true });
  openSheet("Share", () => [tabs(), h("div.stack.share", { key: shown }, started[shown]())], {
    onclose: () => connection.close(),
  });
}

/** @type {Tab} */
function recapTab(table, ask) {
  const recap = new Awaited(ask({ type: "recap" }));
  return () =>
    recap.show(({ markdown }) => [
      h("p.muted", "Markdown, for a forum or a chat. It holds only what a spectator saw."),
      h(
        "div.wrap",
        button("Copy the recap", () => copy(markdown), { kind: "primary", icon: "copy" }),
        button("Download", () => download(`${table.view.name} recap`, "md", markdown), { icon: "download" }),
      ),
      h("pre.recap", markdown),
    ]);
}

/** @type {Tab} */
function linkTab(table) {
  const link = handedOutLink(table, "one_fight");
  return () => [
    h("p.muted", "It shows this encounter as a spectator sees it, and nothing else of the campaign."),
    link(),
  ];
}
