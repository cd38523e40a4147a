// Everything that is not a move or a ruling.
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { copy, download } from "../../kit/exporting.js";
import { button, menuItem, notice } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { recall } from "../../kit/storage.js";
import { go } from "../../links.js";
import { openOwnLink } from "../joining/invite.js";
import { receiptText } from "./receipts.js";
import { openOrders, openPace } from "./settings.js";

/** @param {Session} table */
export async function startNext(table) {
  await (await import("../../host/next.js")).openNext(table);
}

/** @param {Session} table */
async function simulate(table) {
  const { openSimulation, simulatorAt } = await import("../../host/simulate.js");
  openSimulation(simulatorAt(table));
}

/** @param {Session} table */
export function openMenu(table) {
  const work = new Awaited();
  const hostKey = recall("host", "");
  openSheet("Menu", () => {
    const { previous, next } = table.view;
    return [
      work.problem(),
      h(
        "div.menu",
        menuItem("play", "Replay", "Step through it, with plots.", () => work.run(table.replay(table.seq))),
        table.live &&
          menuItem("book", "Standing orders", "Fewer questions, real dice, a bot.", () => openOrders(table)),
        table.gm && [
          menuItem("clock", "Pace and dice", "Play by post, deadlines, pings.", () => openPace(table)),
          menuItem("chart", "Simulate", "Bots play it from the top, with everyone as they stand.", () =>
            work.run(simulate(table)),
          ),
          !next && menuItem("next", "Next encounter", "The party keeps its wounds.", () => work.run(startNext(table))),
          menuItem("people", "Export the party", "As they stand now.", () => work.run(exportParty(table))),
        ],
        menuItem("download", "Export the log", "As your seat may see it.", () => work.run(exportLog(table))),
        menuItem("shield", "Fair play", "Your receipt, and the dice's seed.", () => openProof(table)),
        menuItem("screen", "Your link", "Carry on from another device.", () => openOwnLink(table)),
        previous && menuItem("back", "Previous encounter", "Where the party came from.", () => table.moveTo(previous)),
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
  /** @type {string[]} */
  const lines = [];
  let page;
  do {
    page = await table.ask({ type: "export", after: lines.length });
    lines.push(...page.lines);
  } while (lines.length < page.header.commits);
  const text = [JSON.stringify(page.header), ...lines].map((line) => `${line.trimEnd()}\n`).join("");
  download(table.view.name, "jsonl", text);
}

/** @param {Session} table */
function openProof(table) {
  openSheet("Fair play", () => {
    const receipt = receiptText(table.feed);
    const reveal = () => table.send({ type: "reveal_seed" }, { at: "seed" });
    return [
      h("h3", "Your receipt"),
      h("p.muted", "This browser keeps it, and warns you if anything up to here is ever changed."),
      h(
        "div.row",
        h("code.grow", receipt),
        button("Copy", () => copy(receipt), { kind: "small", icon: "copy" }),
      ),
      h("h3", "The dice"),
      table.view.seeded && notice("warn", "This encounter was created with a seed, so its dice can be foreseen."),
      h(
        "p.muted",
        "Every roll comes from a seed that was sealed beforehand. Once it is revealed, ",
        h("code", "tiltyard verify"),
        " checks each die in an exported log.",
      ),
      table.refusal("seed"),
      table.live && table.view.status !== "opened" && button("Reveal the seed so far", reveal, { icon: "dice" }),
    ];
  });
}
