// What a Fight! adds to the card of a choice.
/** @import { Child, ChoicePrompt, Table } from "./types.js" */
import { bind, button, h, textField } from "../../kit.js";
import { choiceCard } from "../choices.js";

/** How many of the GM's tools stand on the card that asks for a ruling. */
const TOOLS_AT_HAND = 3;

/** @param {Table} table @param {ChoicePrompt} prompt @returns {Child} */
export function fightChoiceCard(table, prompt) {
  if (prompt.kind === "adjudicate") return rulingCard(table, prompt);
  return choiceCard(table, prompt, { oddsOf: prompt.kind === "split" ? "holds" : "" });
}

/** @param {Table} table @param {ChoicePrompt} prompt */
function rulingCard(table, prompt) {
  const said = table.draft(prompt.id, () => ({ text: "" }));
  const tools = table.rules.tools(table, prompt.combatant).slice(0, TOOLS_AT_HAND);
  const form = [
    h(
      "div.choices",
      tools.map((tool) => button(tool.label, () => table.use(tool), { icon: tool.icon })),
    ),
    textField("Tell the table", bind(said, "text"), { maxlength: 2000 }),
  ];
  return choiceCard(table, prompt, { form, text: said.text.trim() || undefined });
}
