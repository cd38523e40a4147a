// A prompt that needs no form of its own: its question, and a button for each answer.
/** @import { Child, Prompt, Table } from "../../types.js" */
import { h } from "../../kit/dom.js";
import { button, chip, words } from "../../kit/parts.js";
import { countdown } from "../../kit/time.js";

/** The frame of any prompt: who, the question, the deadline, your form, and the refusal.
 * @param {Table<any>} table @param {Prompt<any>} prompt @param {...Child} children */
export function promptCard(table, prompt, ...children) {
  // A long question's first sentence is its heading. A short word before a stop, as in "Sgt. Pike", ends none.
  const [, heading = prompt.text, more = ""] =
    (prompt.text.length > 60 && prompt.text.match(/^(.+?\S{4}[.?]) (.+)/)) || [];
  return h(
    "section.card.prompt",
    { key: prompt.id, "data-kind": prompt.kind, "data-combatant": prompt.combatant },
    h(
      "header.row",
      prompt.combatant && table.crest(prompt.combatant),
      h("div.grow", prompt.combatant && h("p.eyebrow", table.name(prompt.combatant)), h("h2", heading)),
      prompt.hidden && chip("Hidden", "", "hidden"),
      countdown(prompt.deadline),
    ),
    more && h("p.muted", more),
    children,
    table.refusal(prompt.id),
  );
}

/** The prompt's choices, with its default among them. @param {Table<any>} table @param {Prompt<any>} prompt */
export function choiceButtons(table, prompt) {
  const usual = JSON.stringify(prompt.default);
  const choices = [...(prompt.choices ?? [])];
  if (!choices.some(({ command }) => JSON.stringify(command) === usual)) {
    choices.push({
      label: prompt.combatant ? "Take the default" : words(prompt.default.type),
      command: prompt.default,
    });
  }
  const asBot = async () => {
    const drafted = await table.ask({ type: "draft", prompt: prompt.id }).catch(() => null);
    if (drafted) await table.send(drafted.command, { prompt: prompt.id });
  };
  return h(
    "div.choices",
    prompt.combatant &&
      choices.length === 1 &&
      !prompt.choices?.length &&
      button("Let a bot choose", asBot, { icon: "bot" }),
    choices.map(({ label, command }) =>
      button(label, () => table.send(command, { prompt: prompt.id }), {
        kind: JSON.stringify(command) === usual ? "primary" : "",
        disabled: table.busy(prompt.id),
      }),
    ),
  );
}
