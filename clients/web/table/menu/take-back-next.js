// Undoes the Next that led to this encounter.
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { button } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";

/** @param {Session} table */
export function openTakeBackNext(table) {
  const work = new Awaited();

  async function takeBack() {
    await table.ask({ type: "take_back_next" });
    table.moveTo();
  }

  openSheet("Take this Next back", () => [
    h("p", "Everyone goes back to the encounter before this one, and the party is as it was there."),
    h("p", `${table.view.name} is deleted, with all that was played in it. The host can bring it back for 7 days.`),
    work.problem(),
    button("Take it back", () => work.run(takeBack()), { kind: "danger", disabled: work.busy }),
  ]);
}
