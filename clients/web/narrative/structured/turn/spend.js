// Spending a roll's advantage and Triumph, or for the GM its threat and Despair.
/** @import { Child, Command, SpendPrompt, Table } from "../types.js" */
import {
  bind,
  button,
  fold,
  form,
  h,
  mainBar,
  plural,
  selectField,
  spoken,
  submitButton,
  textField,
} from "../../../kit.js";
import { symbol, tally } from "../../dice.js";
import { steadyCard } from "./card.js";
import { latestResult } from "./result.js";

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

  /** @param {number} cost @param {number} rares */
  function priceTag(cost, rares) {
    const words = [cost && `${cost} ${common}`, rares && plural(rares, rareName)].filter(Boolean).join(" and ");
    const drawn = [cost > 0 && [cost, symbol(common)], rares > 1 && rares, rares > 0 && symbol(rare)];
    return [h("span.st-price", { "aria-hidden": true }, drawn), spoken(`${words}: `)];
  }

  /** @param {string} text @param {Child} price @param {Command} command @param {Child} [more] */
  function item(text, price, command, more) {
    const buy = { type: "button", onclick: () => send(command), disabled };
    return h("li", { key: text }, h("button.menu-item", buy, price, h("span.grow", text)), more);
  }

  /** @param {(typeof lines)[number]} line */
  function row({ command, text, cost, times }) {
    const price = priceTag(cost, cost ? 0 : 1);
    // All of a critical's triggers are bought at once, before it is rolled.
    if (command.option === "critical") {
      const stronger = (prompt.detail?.further_triggers ?? []).map((more) =>
        item(`${text} at +${more.bonus}`, priceTag(more.cost, more.special), { ...command, times: more.times }),
      );
      return [item(text, price, command), stronger];
    }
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
    return item(text, price, command, times > 1 && button(`×${times}`, () => send({ ...command, times }), again));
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
    latestResult(table, combatant)?.draw(true),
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
    mainBar(
      h("div.wrap.grow.st-left", spoken("Left:"), tally(common, left), tally(rare, special)),
      button("Leave the rest", () => send({ type, combatant, option: "done" }), { disabled }),
    ),
  );
}
