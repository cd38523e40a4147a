// A combatant's abilities: each with its targets, or with the reason why it cannot be used.
/** @import { Child, Commands, Table, TurnPrompt } from "../types.js" */
import { bind, button, h, selectField } from "../../../kit.js";
import { abilityDoes, named, sideOf, standing } from "../people.js";
import { turnDraft, weighing } from "./draft.js";
import { payment } from "./maneuvers.js";

/** A barred ability, with whom it is for and the way to the GM's leave.
 * @param {Table} table @param {TurnPrompt} prompt @param {{ name: string, target?: string }} ability @param {string} whyNot
 * @returns {Child} */
function barred(table, prompt, ability, whyNot) {
  const [{ id, combatant }, { name }, draft] = [prompt, ability, turnDraft(table, prompt)];
  if (draft.anyAbility?.name !== name) {
    const open = button(`Use ${name} anyway…`, () => (draft.anyAbility = { name }), { kind: "small quiet" });
    return [h("p.st-limit", whyNot), h("div", open)];
  }
  const isAlly = (/** @type {string} */ other) => sideOf(table, other) === sideOf(table, combatant);
  const isForOthers = ability.target === "ally" || ability.target === "foe";
  const targets = isForOthers ? standing(table).filter((other) => isAlly(other) === (ability.target === "ally")) : [];
  const target = targets.find((other) => other === draft.anyAbility.target) ?? targets[0];
  const { pay, paid } = payment(table, prompt);
  /** @type {Commands["activate"]} */
  const command = { type: "activate", combatant, ability: name, target, pay };
  const done = () => (paid(), delete draft.anyAbility);
  const { isLegal, notice, updated } = weighing(table, prompt, command, done);
  const use = () => table.send(command, { prompt: id, done });
  return h(
    "div.stack.tight",
    { updated },
    targets.length > 1 &&
      selectField("On", { ...bind(draft.anyAbility, "target"), value: target }, named(table, targets)),
    notice?.() ?? h("div", button(`Use ${name}`, use, { kind: "small", disabled: !isLegal || table.busy(id) })),
  );
}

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
      buttons.length > 0 ? h("div.wrap", buttons) : barred(table, prompt, ability, why_not),
    );
  });
}
