// A declaration that waits for real dice, or for an answer, keeps rulings waiting too. The GM is told so first.
/** @import { Command, Table } from "../../types.js" */
import { h } from "../../kit/dom.js";
import { button, notice } from "../../kit/parts.js";

const AT = "held-act";

/** @param {Table} table */
export function heldActNotice(table) {
  const { waiting, last_move } = table.view;
  const [prompt, held] = Object.entries(waiting).find(([, { holds_act }]) => holds_act) ?? [];
  if (!prompt || !held) return null;
  /** @param {string} label @param {Command} command */
  const wayOn = (label, command) =>
    button(label, () => table.send(command, { at: AT }), { kind: "small", disabled: table.busy(AT) });
  const isRoll = held.kind === "roll";
  const text = "The declaration is taken back.";
  return notice(
    "warn",
    h("p", `Rulings on the game wait for ${table.name(held.combatant || held.seat)}'s ${isRoll ? "dice" : "answer"}.`),
    h(
      "div.wrap",
      wayOn(isRoll ? "Roll for them" : "Take the default", { type: "move_on", prompt }),
      last_move && wayOn("Take it back", { type: "rewind", to: last_move.seq - 1, previewed: table.seq, text }),
    ),
    table.refusal(AT),
  );
}
