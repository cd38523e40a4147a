// Between volleys: giving up one action to change another.
/** @import { Child, Command, ForfeitPrompt, Move, Spot, Table } from "../types.js" */
import { button, h, promptCard, selectField } from "../../../kit.js";
import { volleyCards } from "../../volleys.js";
import { moveFace, tint } from "../moves.js";
import { Check } from "./checks.js";
import { moveFor } from "./draft.js";
import { foesOf, palette, particulars } from "./palette.js";

/** @typedef {{ give_up?: Spot, change?: Spot, to?: Move }} Forfeit */

/** @param {Forfeit} forfeit */
function nextStep({ give_up, change, to }) {
  if (!give_up) return "Tap an action to give it up.";
  if (!change) return "Now tap the one to change.";
  return to ? "" : "Change it to:";
}

/** @param {Table} table @param {ForfeitPrompt} prompt @returns {Child} */
export function forfeitCard(table, prompt) {
  const { combatant } = prompt;
  const { volleys, limits } = prompt.detail;
  const draft = table.draft(prompt.id, () => /** @type {Forfeit} */ ({}));
  const save = (/** @type {Forfeit} */ forfeit) =>
    Object.assign(draft, { give_up: undefined, change: undefined, to: undefined }, forfeit);
  const { give_up, change, to } = draft;
  const setMove = (/** @type {Move} */ move) => save({ give_up, change, to: move });
  const send = (/** @type {Command} */ command) => table.send(command, { prompt: prompt.id });
  /** @type {Extract<Command, { type: "forfeit" }> | undefined} */
  const command = give_up && change && { type: "forfeit", combatant, give_up, change, to: to ?? { action: "" } };
  const check = command && new Check(table, prompt, { ...command, to: { ...command.to, what: undefined } });

  /** @param {Spot} spot @param {Move} move */
  function slot(spot, move) {
    const isHere = (/** @type {Spot | undefined} */ other) =>
      other?.volley === spot.volley && other.action === spot.action;
    const [given, changed] = [isHere(give_up), isHere(change)];
    function onclick() {
      if (given) save({});
      else save(give_up ? { give_up, change: spot } : { give_up: spot });
    }
    const shown = (changed && to) || move;
    return h(
      "button.slot",
      { type: "button", onclick, "aria-pressed": changed, class: given ? "empty lost" : tint(table, shown.action) },
      moveFace(table, shown, given ? "forfeited" : undefined),
    );
  }
  const fault = check?.answer?.faults[0];
  return promptCard(
    table,
    { ...prompt, heading: `Change the script before volley ${table.view.game.volley + 1}?` },
    volleyCards(
      (volley) => volleys[volley]?.map((move, n) => slot({ volley, action: n + 1 }, move)) ?? h("p.hint", "Played"),
    ),
    h("p.muted", { role: "status", updated: () => check?.ask() }, fault?.message ?? nextStep(draft)),
    check &&
      !to &&
      palette(
        table,
        (action) => check.whyBarred(0, action),
        (action) => setMove(moveFor(table, combatant, limits, action)),
      ),
    to && particulars(table, combatant, limits, to, setMove),
    to &&
      limits.targets.length > 1 &&
      limits.targets.includes(to.target ?? "") &&
      selectField("Target", { value: to.target, set: (target) => setMove({ ...to, target }) }, foesOf(table, limits)),
    h(
      "div.choices",
      button("Keep the script", () => send(prompt.default), { kind: to ? "" : "primary" }),
      to && command && button("Forfeit and change", () => send(command), { kind: "primary" }),
    ),
  );
}
