// A combatant's abilities: each with its targets, or with the reason why it cannot be used.
/** @import { Child, Table, TurnPrompt } from "../types.js" */
import { button, h } from "../../../kit.js";
import { abilityDoes } from "../people.js";
import { payment } from "./maneuvers.js";

/** Those that cost a maneuver are paid for as a maneuver is, so they are drawn apart from the rest.
 * @param {Table} table @param {TurnPrompt} prompt @param {{ maneuvers: boolean }} which @returns {Child[]} */
export function abilities(table, prompt, { maneuvers }) {
  const { id, combatant, choices = [], detail } = prompt;
  const card = table.view.game.combatants[combatant];
  const { pay, paid } = payment(table, prompt);
  return (detail?.abilities ?? []).flatMap(({ name, pays, why_not }) => {
    const ability = card.sheet.abilities.find((each) => each.name === name);
    if (!ability || (ability.cost === "maneuver") !== maneuvers) return [];
    const buttons = choices.flatMap(({ label, command }) => {
      if (command.type !== "activate" || command.ability !== name || (maneuvers && !pays.includes(pay))) return [];
      const use = () => table.send(maneuvers ? { ...command, pay } : command, { prompt: id, done: paid });
      const words = command.target ? `On ${table.name(command.target)}` : label;
      return button(words, use, { key: label, kind: "small", "aria-label": label, disabled: table.busy(id) });
    });
    return h(
      "div.stack.tight",
      { key: name, role: "group", "aria-label": name },
      h("p", h("strong", name), h("span.hint", abilityDoes(card, ability))),
      buttons.length > 0 ? h("div.wrap", buttons) : h("p.st-limit", why_not),
    );
  });
}
