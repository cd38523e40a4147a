// A prompt that needs no form of its own: its question, and a button for each answer.
/** @import { Child, Prompt, Table } from "../../types.js" */
import { h } from "../../kit/dom.js";
import { mainBar } from "../../kit/main-bar.js";
import { button, chip, words } from "../../kit/parts.js";
import { countdown } from "../../kit/time.js";

/** The frame of any prompt: who, the question, the deadline, the form, and the refusal.
 * @param {Table<any>} table @param {Prompt<any>} prompt @param {...Child} children */
export function promptCard(table, prompt, ...children) {
  const marks = [prompt.hidden && chip("Hidden", "", "hidden"), countdown(prompt.deadline)];
  return h(
    "section.card.prompt",
    { key: prompt.id, "data-kind": prompt.kind, "data-combatant": prompt.combatant },
    h(
      "header.row",
      prompt.combatant && table.crest(prompt.combatant),
      h(
        "div.grow",
        prompt.combatant && h("div.row", h("p.eyebrow.grow", table.name(prompt.combatant)), marks),
        h("h2", prompt.heading ?? prompt.text),
      ),
      !prompt.combatant && marks,
    ),
    children,
    table.refusal(prompt.id),
  );
}

/** The prompt's choices, with its default as the main button. @param {Table<any>} table @param {Prompt<any>} prompt */
export function choiceButtons(table, prompt) {
  /** @param {unknown} command */
  const isDefault = (command) => JSON.stringify(command) === JSON.stringify(prompt.default);
  const choices = [...(prompt.choices ?? [])];
  const needsAForm = prompt.combatant !== "" && choices.length === 0;
  if (!choices.some(({ command }) => isDefault(command))) {
    const label = prompt.combatant ? "Take the default" : words(prompt.default.type);
    choices.push({ label, command: prompt.default });
  }
  const asBot = async () => {
    const drafted = await table.ask({ type: "draft", prompt: prompt.id }).catch(() => null);
    if (drafted) await table.send(drafted.command, { prompt: prompt.id });
  };
  /** @param {(typeof choices)[number]} choice */
  const answer = ({ label, command }) =>
    button(label, () => table.send(command, { prompt: prompt.id }), {
      kind: isDefault(command) ? "primary" : "",
      disabled: table.busy(prompt.id),
    });
  const others = choices.filter(({ command }) => !isDefault(command));
  return [
    others.length > 0 && h("div.choices", others.map(answer)),
    mainBar(
      choices.filter(({ command }) => isDefault(command)).map(answer),
      needsAForm && button("Let a bot choose", asBot, { icon: "bot" }),
    ),
  ];
}
