// Spending a roll's advantage and Triumph, or for the GM its threat and Despair.
/** @import { Child, Command, SpendPrompt, Table } from "./types.js" */
import { bind, button, fold, form, h, selectField, spoken, submitButton, textField } from "../../kit.js";
import { latestCheck } from "./board.js";
import { symbol, tally } from "../dice.js";
import { steadyCard } from "./turn.js";

/** These come once for each of several people, and are drawn as one line. @type {Record<string, string>} */
const FOR_SOMEONE = {
  boost_ally: "A boost for",
  upgrade_ally: "Upgrade the next check of",
  enemy_maneuver: "A maneuver for",
  setback_ally: "A setback for",
  upgrade_side: "Upgrade the next difficulty of",
};

/** @param {Table} table @param {SpendPrompt} prompt @returns {Child} */
export function spendCard(table, prompt) {
  const { id, combatant, choices } = prompt;
  const { symbol: common = "advantage", left = 0, special = 0, prices = [], purchases = [] } = prompt.detail ?? {};
  const [rare, rareName] = common === "advantage" ? ["triumph", "Triumph"] : ["despair", "Despair"];
  const disabled = table.busy(id);
  /** @param {Command} command */
  const send = (command) => table.send(command, { prompt: id });
  const lines = purchases.map(([what, times], place) => ({
    ...choices[place],
    text: what[0].toUpperCase() + what.slice(1),
    cost: times > 0 ? prices[place][0] : 0,
    times,
  }));

  /** @param {(typeof lines)[number]} line */
  function row({ command, text, cost, times }) {
    const price = h(
      "span.st-price",
      cost || "",
      symbol(cost ? common : rare),
      spoken(` ${cost ? common : rareName}: `),
    );
    const alike = lines.filter((line) => line.command.option === command.option);
    if (command.option in FOR_SOMEONE && alike.length > 1) {
      const people = alike.map((line) =>
        button(table.name(line.command.target ?? ""), () => send(line.command), {
          kind: "small",
          "aria-label": line.label,
          disabled,
        }),
      );
      const words = h("div.grow.stack.tight", FOR_SOMEONE[command.option], h("div.wrap", people));
      return alike[0].command === command && h("li.st-several", price, words);
    }
    const again = { kind: "small", "aria-label": `${text} ×${times}`, disabled };
    return h(
      "li",
      h("button.menu-item", { type: "button", onclick: () => send(command), disabled }, price, h("span.grow", text)),
      times > 1 && button(`×${times}`, () => send({ ...command, times }), again),
    );
  }

  const draft = table.draft(id, () => ({ text: "", times: Math.min(left, 1) }));
  /** @type {[number, string][]} */
  const costs = Array.from({ length: left }, (_, less) => [less + 1, `${less + 1} ${common}`]);
  if (special) costs.push([0, `A ${rareName}`]);
  const { type } = prompt.default;
  const paid = () => (draft.times ? { times: draft.times } : { special: true });
  const inWords = () => send({ type, combatant, option: "words", text: draft.text, ...paid() });
  return steadyCard(
    table,
    prompt,
    common === "advantage" ? "Spend the advantage" : "Spend the threat",
    latestCheck(table, combatant),
    h("div.wrap", h("b", "Left:"), tally(common, left), tally(rare, special)),
    h("ul.st-menu", lines.map(row)),
    fold(
      "Something else, in words",
      form(
        inWords,
        textField("What happens", bind(draft, "text"), { required: true, maxlength: 2000 }),
        h(
          "div.wrap.fields",
          selectField("It costs", bind(draft, "times"), costs),
          submitButton("Spend it", { kind: "", disabled }),
        ),
      ),
    ),
    h(
      "footer.st-end",
      button("Leave the rest", () => send({ type, combatant, option: "done" }), { disabled }),
    ),
  );
}
