// The GM's rulings in a Fight!, and the buttons that stand under the GM's prompts.
/** @import { Table } from "../types.js" */
/** @import { Ruling } from "../../rulings.js" */
import { h } from "../../../kit.js";
import { REARM, RESTAT } from "../../refitting.js";
import { asTools, IMPROVISE, LIFT, MODIFY, RECOVER, REMOVE } from "../../rulings.js";
import { ADJUST } from "./adjust.js";
import { bringInButtons, ENTER, waitingForEntry } from "./entrance.js";
import { PAIR, pairingButton } from "./pairing.js";

/** A test that is called for a Physical Action starts with that action's words. @type {Ruling<any, Table>} */
const IMPROVISE_FOR_ACTION = {
  ...IMPROVISE,
  initial: (table, who) => ({ ...IMPROVISE.initial(table, who), label: table.view.game.acts[who]?.move.what ?? "" }),
};

/** @param {Table} table @param {string} [combatant] */
function tools(table, combatant) {
  // A test that is called for waits for the fight to start, so the party's table has Roll instead.
  const first = table.view.party_table ? [MODIFY, ADJUST] : [IMPROVISE_FOR_ACTION, MODIFY, ADJUST, PAIR, ENTER];
  return asTools(table, [...first, LIFT, RESTAT, REARM, RECOVER, REMOVE], combatant);
}

/** @param {Table} table */
function shortcuts(table) {
  const buttons = [pairingButton(table), bringInButtons(table)].flat(2).filter(Boolean);
  return buttons.length > 0 && h("div.wrap", buttons);
}

export default { tools, shortcuts, stalled: waitingForEntry };
