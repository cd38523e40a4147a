// What play stops to ask in the middle of a step, such as artha or how to hesitate.
/** @import { Child, ChoicePick, ChoicePrompt, Table } from "./types.js" */
import { button, h, mainBar, promptCard, words } from "../kit.js";
import { poolDice, poolWords, rollDice } from "./dice.js";

/**
 * @typedef {object} Extras What a conflict adds to the card.
 * @property {string} [oddsOf] What a pick's odds are the odds of.
 * @property {Child} [form] Stands above the picks.
 * @property {string} [text] Words to send with the pick.
 */

/** @param {Table} table @param {ChoicePrompt} prompt @param {Extras} [extras] @returns {Child} */
export function choiceCard(table, prompt, { oddsOf = "", form, text } = {}) {
  const { kind, combatant } = prompt;
  const { pool, picks, roll, follows } = prompt.detail;
  const artha = Object.entries(table.view.game.fighters[combatant]?.artha ?? {}).filter(([, points]) => points);
  const usual = picks.find(({ id }) => id === prompt.default.pick) ?? picks[0];
  /** @param {ChoicePick} pick */
  function answer(pick) {
    const { id, label, odds } = pick;
    return button(
      [
        h("span.grow", label, pick !== usual && follows?.[id] && h("span.hint", follows[id])),
        typeof odds === "number" && h("small.odds", { style: { "--share": `${odds}%` } }, `${odds}% ${oddsOf}`.trim()),
      ],
      () => table.send({ ...prompt.default, pick: id, text }, { prompt: prompt.id }),
      { kind: pick === usual ? "primary" : "", disabled: table.busy(prompt.id) },
    );
  }
  return promptCard(
    table,
    prompt,
    pool && h("div.wrap.pool", roll ? rollDice(roll) : poolDice(pool), h("span.hint", poolWords(table, pool))),
    ["boost", "artha"].includes(kind) &&
      h("p.hint", `Artha held: ${artha.map(([name, points]) => `${points} ${words(name)}`).join(", ")}.`),
    form,
    h(
      "div.picks",
      { class: picks.every(({ label }) => label.length < 10) && "short" },
      h("div.usual", mainBar(answer(usual)), follows?.[usual.id] && h("p.hint", follows[usual.id])),
      picks.filter((pick) => pick !== usual).map(answer),
    ),
  );
}
