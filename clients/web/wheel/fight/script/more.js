// What a fighter can do unasked: set a standing script, flee, or surrender.
/** @import { Command, Move, Table } from "../types.js" */
import { closeSheets, h, menuItem, openSheet, toast, Vetting } from "../../../kit.js";
import { secretsOf } from "../../volleys.js";
import { scriptCards } from "../moves.js";
import { openGuide } from "./palette.js";

/** @param {Table} table @param {string} who @param {Move[][] | null} [volleys] A whole script, if there is one. */
export function openMore(table, who, volleys) {
  const vetting = new Vetting(table);
  openSheet(table.name(who), () => {
    const { standing } = secretsOf(table, who);
    const { fighters, reference } = table.view.game;
    const fleeing = fighters[who]?.fleeing;
    const orders = table.view.seats[table.seat].orders;
    const asked = !orders.includes("forfeit");
    /** @param {Command} command @param {string} done */
    const send = (command, done) => async () => {
      if (!(await table.send(command, { at: "more" }))) return;
      closeSheets();
      toast(done);
    };
    /** @param {Move[][]} script @returns {Command} */
    const stand = (script) => ({ type: "standing_script", combatant: who, volleys: script });
    const surrender = {
      label: "Surrender",
      hint: `${table.name(who)} leaves the fight at once.`,
      /** @returns {Command} */
      command: () => ({ type: "surrender", combatant: who }),
    };
    return [
      standing.length > 0 && [h("p.eyebrow", "Standing script"), scriptCards(table, standing)],
      table.refusal("more"),
      h(
        "div.menu",
        { updated: () => volleys && vetting.ask(who, () => stand(volleys)) },
        volleys &&
          menuItem(
            "book",
            "Make this the standing script",
            vetting.cause(who) ? `Not as it is. ${vetting.cause(who)}` : "It is played when you are away.",
            send(stand(volleys), "The standing script is set."),
          ),
        standing.length > 0 &&
          menuItem(
            "trash",
            "Drop the standing script",
            "When away, you then only defend.",
            send(stand([]), "The standing script is dropped."),
          ),
        reference.options.forfeits &&
          menuItem(
            "swap",
            asked ? "Stop offering forfeits" : "Offer me forfeits",
            "Between volleys, give up one action to change another.",
            send(
              {
                type: "set_orders",
                orders: asked ? [...orders, "forfeit"] : orders.filter((kind) => kind !== "forfeit"),
              },
              asked ? "Play will not wait." : "You will be asked between volleys.",
            ),
          ),
        menuItem("why", "What beats what", "Each action against each other.", () => openGuide(table)),
        menuItem(
          "skip",
          fleeing ? "Stop fleeing" : "Flee",
          "Try to break away at the top of each exchange.",
          send(
            { type: "flee", combatant: who, fleeing: !fleeing },
            fleeing ? "Staying in the fight." : "Trying to flee.",
          ),
        ),
        menuItem("flag", surrender.label, surrender.hint, () => table.use(surrender)),
      ),
    ];
  });
}
