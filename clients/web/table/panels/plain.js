// The panels of a rule set that has none of its own: every prompt is then answered from its choices.
/** @import { Panels } from "../../types.js" */
import { h, orElse } from "../../kit/dom.js";
import { card, chip, words } from "../../kit/parts.js";

/** @type {Panels} */
export const PLAIN = {
  roundName: "Round",
  orders: {},
  kinds: [],
  sides: () => ({}),
  prompts: () => null,
  tools: () => [],
  face: (_die, _value, printed) => printed || "blank",
  enter: (sheet) => /** @type {any} */ ({ type: "add_combatant", sheet }),
  board(scene) {
    const owed = Object.values(scene.view.waiting);
    /** @param {string} id */
    const row = (id) =>
      h(
        "li.row",
        { key: id },
        scene.crest(id),
        h("strong.grow", scene.name(id)),
        owed.filter(({ combatant }) => combatant === id).map(({ kind }) => chip(words(kind), "warn", "clock")),
      );
    return card({ title: "Combatants" }, h("ul.rows", Object.keys(scene.view.names).map(row)));
  },
};

/** @param {Partial<Panels>} own @returns {Panels} */
export function withDefaults(own) {
  const panels = { ...PLAIN, ...own };
  return {
    ...panels,
    board: orElse(panels.board.bind(panels), PLAIN.board),
    prompts: orElse(panels.prompts.bind(panels), PLAIN.prompts),
    event: panels.event && orElse(panels.event.bind(panels), () => undefined),
  };
}
