// Everything that is not a move or a ruling.
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { download } from "../../kit/exporting.js";
import { menuItem } from "../../kit/parts.js";
import { openSheet, toast } from "../../kit/sheets.js";
import { recall } from "../../kit/storage.js";
import { go } from "../../links.js";
import { showHelp } from "../help/loading.js";
import { upkeepMenu } from "../upkeep/buttons.js";
import { backToTheOriginal, originalOf } from "./rematch.js";

/** @param {Session} table */
export async function startNext(table) {
  await (await import("../../host/next.js")).openNext(table);
}

/** Never throws. @param {Session} table @param {"openOrders" | "openPace"} sheet */
export async function openSettings(table, sheet) {
  try {
    (await import("./settings.js"))[sheet](table);
  } catch {
    toast("The settings could not be loaded. Reload the page, and try again.");
  }
}

/** Never throws. @param {Session} table @param {"openInvitation" | "openOwnLink" | "openSeatLink"} sheet */
export async function openLinks(table, sheet, seat = "") {
  try {
    (await import("../joining/invite.js"))[sheet](table, seat);
  } catch {
    toast("The links could not be loaded. Reload the page, and try again.");
  }
}

/** Opens "Check this fight". Never throws. @param {Session} table */
export async function openCheck(table) {
  try {
    (await import("./check.js")).openCheckSheet(table);
  } catch {
    toast("The checker could not be loaded. Reload the page, and try again.");
  }
}

/** @param {Session} table */
async function simulate(table) {
  const { openSimulation, simulatorAt } = await import("../../host/simulate.js");
  openSimulation(simulatorAt(table));
}

/** @param {Session} table */
async function share(table) {
  await (await import("../share/sheet.js")).openShare(table);
}

/** @param {Session} table */
async function takeBackNext(table) {
  (await import("./take-back-next.js")).openTakeBackNext(table);
}

/** @param {Session} table */
export function openMenu(table) {
  const work = new Awaited();
  const hostKey = recall("host", "");
  const original = originalOf(table);
  openSheet("Menu", () => {
    const { previous, next } = table.view;
    return [
      work.problem(),
      h(
        "div.menu",
        menuItem("why", "Help", "How it is played, and a key to the dice.", () => showHelp(table, "openHelp")),
        upkeepMenu(table),
        menuItem("play", "Replay", "Step through it, with plots.", () => work.run(table.replay(table.seq))),
        menuItem("send", "Share", "A recap, everyone's luck, a replay to keep.", () => work.run(share(table))),
        menuItem("search", "Chronicle", "Every encounter, line and ruling.", () => work.run(table.chronicle())),
        table.live &&
          menuItem("book", "Standing orders", "Fewer questions, real dice, a bot.", () =>
            openSettings(table, "openOrders"),
          ),
        table.gm && [
          menuItem("clock", "Pace and dice", "Play by post, deadlines, pings.", () => openSettings(table, "openPace")),
          menuItem("chart", "Simulate", "Bots play it from the top, with everyone as they stand.", () =>
            work.run(simulate(table)),
          ),
          !next && menuItem("next", "Next encounter", "The party keeps its wounds.", () => work.run(startNext(table))),
          previous &&
            !next &&
            menuItem("back", "Take this Next back", "Return to the encounter before.", () =>
              work.run(takeBackNext(table)),
            ),
          menuItem("people", "Export the party", "As they stand now.", () => work.run(exportParty(table))),
        ],
        menuItem("download", "Export the log", "As your seat may see it.", () => work.run(exportLog(table))),
        menuItem("shield", "Check this fight", "The record, the secrets and the dice.", () => openCheck(table)),
        menuItem("screen", "Your link", "Carry on from another device.", () => openLinks(table, "openOwnLink")),
        previous &&
          table.campaign &&
          menuItem("back", "Previous encounter", "Where the party came from.", () => table.moveTo(previous)),
        original &&
          menuItem(
            "back",
            "Back to the original",
            table.gm ? "Everyone leaves this rematch." : "Leave this rematch.",
            () => backToTheOriginal(table),
          ),
        hostKey
          ? menuItem("home", "Your encounters", "The host's page.", () => go(`host=${encodeURIComponent(hostKey)}`))
          : menuItem("home", "Your tables", "Seats that this browser has held.", () => go("")),
      ),
    ];
  });
}

/** @param {Session} table */
async function exportParty(table) {
  download(`${table.view.name} party`, "json", `${JSON.stringify(await table.ask({ type: "party" }), null, 2)}\n`);
}

/** @param {Session} table */
async function exportLog(table) {
  const { fetchLog, saveLog } = await import("./export.js");
  saveLog(table, await fetchLog(table));
}
