// What play stops to ask in the middle of a step, such as artha or how to hesitate.
/** @import { Child, ChoicePick, ChoicePrompt, Table } from "./types.js" */
import { button, h, promptCard } from "../kit.js";
import { poolDice, poolWords, rollDice } from "./dice.js";

/**
 * @typedef {object} Extras What a conflict adds to the card.
 * @property {(pick: ChoicePick) => Child} [noteOn] Stands on a pick's button.
 * @property {string} [oddsOf] What a pick's odds are the odds of.
 * @property {Child} [form] Stands above the picks.
 * @property {string} [text] Words to send with the pick.
 */

/** @param {Table} table @param {ChoicePrompt} prompt @param {Extras} [extras] @returns {Child} */
export function choiceCard(table, prompt, { noteOn, oddsOf = "", form, text } = {}) {
  const { kind, combatant } = prompt;
  const { pool, picks, roll } = prompt.detail;
  const artha = Object.entries(table.view.game.fighters[combatant]?.artha ?? {});
  /** @param {ChoicePick} pick */
  function answer(pick) {
    const { id, label, odds } = pick;
    return button(
      [
        h("span.grow", label),
        noteOn?.(pick),
        typeof odds === "number" && h("small.odds", { style: { "--share": `${odds}%` } }, `${odds}% ${oddsOf}`.trim()),
      ],
      () => table.send({ ...prompt.default, pick: id, text }, { prompt: prompt.id }),
      { kind: id === prompt.default.pick ? "primary" : "", disabled: table.busy(prompt.id) },
    );
  }
  return promptCard(
    table,
    prompt,
    pool && h("div.wrap.pool", roll ? rollDice(roll) : poolDice(pool), h("span.hint", poolWords(table, pool))),
    ["boost", "artha"].includes(kind) &&
      h("p.hint", `Artha held: ${artha.map(([name, points]) => `${points} ${name}`).join(", ")}.`),
    form,
    h("div.picks", { class: picks.every(({ label }) => label.length < 10) && "short" }, picks.map(answer)),
  );
}
