// The ways to amend an act of a Fight!.
/** @import { Amended, Tool } from "./types.js" */
/** @import { Ruling } from "../rulings.js" */
import { bind, selectField, stepper, textField } from "../../kit.js";
import { LIFT, REARM, RESTAT } from "../rulings.js";
import { ADJUST } from "./tools.js";

/** @param {Amended} act @returns {Tool<{ name: string, dice: number, ob: number }>} */
function modifier({ before, combatant }) {
  const limits = before.view.game.reference.fields.AddModifier;
  const usualName = "a forgotten modifier";
  return {
    label: "Dice or obstacle",
    initial: () => ({ name: "", dice: 1, ob: 0 }),
    form: (draft) => [
      stepper("Dice", bind(draft, "dice"), limits.dice),
      stepper("Obstacle", bind(draft, "ob"), limits.ob),
      textField("From", bind(draft, "name"), { maxlength: 80, placeholder: usualName }),
    ],
    command: (draft) => ({ type: "add_modifier", combatant, ...draft, name: draft.name.trim() || usualName }),
  };
}

/** @param {Amended} act @returns {Tool<{ action: string, target: string }>[]} */
function anotherAction({ before, combatant, events }) {
  const was = events.find((event) => event.type === "ActionsMet")?.acts[combatant]?.move;
  if (!was) return [];
  const { actions } = before.view.game.reference;
  const fitting = Object.keys(actions).filter((key) => actions[key].cost === 1 || key === was.action);
  /** @type {[string, string][]} */
  const options = fitting.map((key) => [key, actions[key].name]);
  const targets = Object.entries(before.view.names).filter(([id]) => id !== combatant);
  /** @type {Tool<{ action: string, target: string }>} */
  const tool = {
    label: "Another action or target",
    initial: () => ({ action: was.action === "block" ? "avoid" : "block", target: was.target ?? "" }),
    form: (draft) => [
      selectField("Action", bind(draft, "action"), options),
      targets.length > 1 &&
        actions[draft.action].target !== "none" &&
        selectField("Target", bind(draft, "target"), [["", "Whoever is engaged"], ...targets]),
    ],
    command: (to) => ({ type: "change_action", combatant, to: to.action === was.action ? { ...was, ...to } : to }),
  };
  return [tool];
}

/** One of the GM's rulings, on the fighter as they stood before the act. Its form may only read the view.
 * @param {Amended} act @param {Ruling<any, any>} ruling @param {string} label @returns {Tool[]} */
function fromRuling({ before, combatant }, ruling, label) {
  /** @type {Tool} */
  const tool = {
    label,
    initial: () => ruling.initial(before, combatant),
    form: (draft) => ruling.form(draft, before, combatant),
    command: (draft) => /** @type {any} */ ({ ...ruling.command(draft, before, combatant), combatant }),
  };
  return (ruling.fits?.(before.view.game.fighters[combatant]) ?? true) ? [tool] : [];
}

/** @param {Amended} act */
export const amendments = (act) => [
  modifier(act),
  ...anotherAction(act),
  ...fromRuling(act, LIFT, "Lift a modifier"),
  ...fromRuling(act, ADJUST, "Wounds or stance"),
  ...fromRuling(act, RESTAT, "The sheet"),
  ...fromRuling(act, REARM, "The gear"),
];
