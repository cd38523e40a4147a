// The ways to amend an act of a structured encounter.
/** @import { Amended, CheckRolled, Commands, Tool } from "../types.js" */
import { Awaited, bind, h, selectField } from "../../../kit.js";
import { possessive } from "../../forms.js";
import { named, sideOf, standing } from "../people.js";
import { oneFigure } from "./adjust.js";
import { placeTool } from "./place.js";
import { addModifier, endEffect } from "./tools.js";

/** One's own check is likeliest to have lacked a boost, and a foe's a setback.
 * @param {Amended} act @param {CheckRolled[]} checks @returns {Tool<{ die: Commands["roll_die"]["die"] }>} */
function missingDie({ before, combatant }, checks) {
  const roller = (checks.find((check) => check.combatant === combatant) ?? checks[0]).combatant;
  const dice = /** @type {Commands["roll_die"]["die"][]} */ (Object.values(before.view.game.reference.dice));
  return {
    label: "Roll a missing die",
    initial: () => ({ die: roller === combatant ? "boost" : "setback" }),
    form: (draft) => selectField(`Die for ${possessive(before.name(roller))} check`, bind(draft, "die"), dice),
    command: ({ die }) => ({ type: "roll_die", combatant: roller, die }),
  };
}

/** Offers only the targets that the referee would accept. @param {Amended} act @param {CheckRolled} check @returns {Tool} */
function wrongTarget({ before, allows }, { combatant, target }) {
  const isFoe = (/** @type {string} */ id) => Number(sideOf(before, id) !== sideOf(before, combatant));
  const people = standing(before, combatant).sort((one, other) => isFoe(other) - isFoe(one));
  const candidates = [...people, ...Object.keys(before.view.game.vehicles)].filter((id) => id !== target);

  async function legalTargets() {
    const verdicts = await Promise.all(candidates.map((id) => allows({ type: "retarget", target: id })));
    return candidates.filter((_, place) => verdicts[place]);
  }

  /** @param {{ target: string, legal: Awaited<string[]> }} draft */
  const chosen = (draft) => draft.target || draft.legal.value?.[0] || candidates[0] || target || "";
  return {
    label: "Wrong target",
    initial: () => ({ target: "", legal: new Awaited(legalTargets()) }),
    form: (draft) =>
      draft.legal.show((/** @type {string[]} */ ids) =>
        ids.length
          ? selectField("Target", { value: chosen(draft), set: (id) => (draft.target = id) }, named(before, ids))
          : h("p.muted", "There was no other legal target."),
      ),
    command: (draft) => ({ type: "retarget", target: chosen(draft) }),
  };
}

/** @param {Amended} act @returns {Tool[]} */
export function amendments(act) {
  const { before, combatant } = act;
  const checks = act.events.filter((event) => event.type === "CheckRolled");
  const aimed = checks.find(({ target }) => target);
  const modifier = addModifier(before, combatant);
  return [
    checks.length > 0 && missingDie(act, checks),
    aimed && wrongTarget(act, aimed),
    { ...modifier, initial: () => ({ ...modifier.initial?.(), modifier: { name: "A forgotten modifier" } }) },
    endEffect(before, combatant),
    oneFigure(before, combatant),
    placeTool(before, combatant),
  ].flatMap((tool) => tool || []);
}
