// The ways to amend an act of a Fight!.
/** @import { Amended, Doc, Tool } from "../types.js" */
/** @import { Ruling } from "../../rulings.js" */
import { bind, selectField, skillOptions, stepper, textField } from "../../../kit.js";
import { named } from "../../fields.js";
import { REARM, RESTAT } from "../../refitting.js";
import { abilities, LIFT } from "../../rulings.js";
import { ADJUST } from "./adjust.js";
import { pairsOf } from "./pairing.js";

/** @param {Amended} act @returns {Tool<{ name: string, dice: number, ob: number, ability: string | null }>} */
function modifier({ before, combatant }) {
  const limits = before.view.game.reference.fields.AddModifier;
  const usualName = "a forgotten modifier";
  return {
    label: "Dice or obstacle",
    initial: () => ({ name: "", dice: 1, ob: 0, ability: null }),
    form: (draft) => [
      stepper("Dice", bind(draft, "dice"), limits.dice),
      stepper("Obstacle", bind(draft, "ob"), limits.ob),
      selectField("Bears on", bind(draft, "ability", null), [
        [null, "All but Steel"],
        ...skillOptions(abilities(before, combatant)),
      ]),
      textField("From", bind(draft, "name"), { maxlength: 80, placeholder: usualName }),
    ],
    command: (draft) => ({ type: "add_modifier", combatant, ...draft, name: draft.name.trim() || usualName }),
  };
}

/** Those at whom the action could have been aimed. @param {Amended} act @param {string} action */
function targetsOf({ before, combatant }, action) {
  const { fighters, to_enter, reference } = before.view.game;
  const { target } = reference.actions[action];
  const present = Object.keys(fighters).filter((who) => who !== combatant && !fighters[who].out && !to_enter[who]);
  const isAlly = (/** @type {string} */ who) => before.side(who) === before.side(combatant);
  return target === "none" ? [] : present.filter((who) => isAlly(who) === (target === "ally"));
}

/** @param {Amended} act @returns {Tool[]} */
function anotherAction(act) {
  const { before, combatant, events } = act;
  const was = events.find((event) => event.type === "ActionsMet")?.acts[combatant]?.move;
  if (!was) return [];
  const { actions, stances } = before.view.game.reference;
  const fitting = Object.keys(actions).filter((key) => actions[key].cost === 1 || key === was.action);
  /** @type {[string, string][]} */
  const options = fitting.map((key) => [key, actions[key].name]);
  const otherStances = stances.filter((stance) => stance !== before.view.game.fighters[combatant].stance);
  /** @param {Doc} draft */
  function aimed({ action, target }) {
    const targets = targetsOf(act, action);
    return targets.includes(target) ? target : (targets[0] ?? "");
  }
  /** @type {Tool<Doc>} */
  const tool = {
    label: "Another action or target",
    initial: () => ({
      action: was.action === "block" ? "avoid" : "block",
      target: was.target || pairsOf(before, combatant)[0]?.foe,
      stance: was.stance ?? otherStances[0],
    }),
    form(draft) {
      const targets = named(before, targetsOf(act, draft.action));
      return [
        selectField("Action", bind(draft, "action"), options),
        draft.action === "change_stance" && selectField("Stance", bind(draft, "stance"), otherStances),
        targets.length > 1 && selectField("Target", { ...bind(draft, "target"), value: aimed(draft) }, targets),
      ];
    },
    command(draft) {
      const { action, stance } = draft;
      const to = { action, target: aimed(draft), ...(action === "change_stance" && { stance }) };
      return { type: "change_action", combatant, to: action === was.action ? { ...was, ...to } : to };
    },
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
  return (ruling.fits?.(before.view.game.fighters[combatant], before, combatant) ?? true) ? [tool] : [];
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
