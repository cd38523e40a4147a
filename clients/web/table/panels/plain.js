// The panels of a rule set that has none of its own. Its view is laid out as it comes, and prompts offer their choices.
/** @import { Child, Panels, Scene } from "../../types.js" */
import { h, orElse } from "../../kit/dom.js";
import { card, chip, words } from "../../kit/parts.js";

/** @type {Panels} */
export const PLAIN = {
  sides: (view) => view.sides,
  tools: () => [],
  board(scene) {
    // The banner has the round. Once play is over, the state's would be one that was never played.
    const game = dataOf(scene, { ...scene.view.game, round: null });
    return [combatantsCard(scene), game && card({ title: "How it stands" }, game)];
  },
};

/** It stands alone in place of a board that fails, whose view is too large to lay out whole. @param {Scene} scene */
export function combatantsCard(scene) {
  const rows = Object.keys(scene.view.names).map((id) => combatantRow(scene, id));
  return card({ title: "Combatants" }, h("ul.rows", rows));
}

/** @param {Scene} scene @param {string} id */
function combatantRow(scene, id) {
  const { waiting, you } = scene.view;
  const asked = Object.values(waiting).filter(({ combatant }) => combatant === id);
  const secret = Object.hasOwn(you.secrets, id) && dataOf(scene, you.secrets[id]);
  return h(
    "li.stack.tight",
    { key: id, "data-combatant": id },
    h(
      "div.row",
      scene.crest(id),
      h("strong.grow", scene.name(id)),
      asked.map(({ kind }) => chip(words(kind), "warn", "clock")),
    ),
    secret && h("div.wrap.secret", chip("Secret", "accent", "hidden"), secret),
  );
}

/** Any JSON value, with names in place of combatants' ids. Null if it holds nothing.
 * @param {Scene} scene @param {unknown} value @returns {Child} */
function dataOf(scene, value) {
  if (value === null || value === "") return null;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "object") return labelOf(scene, String(value));
  const parts = Object.entries(value).map(([key, part]) => ({ key, drawn: dataOf(scene, part) }));
  const filled = parts.filter(({ drawn }) => drawn);
  if (!filled.length) return null;
  const items = filled.map(({ key, drawn }) =>
    Array.isArray(value) ? h("li", drawn) : h("div", h("dt", labelOf(scene, key)), h("dd", drawn)),
  );
  return h(Array.isArray(value) ? "ul.wrap" : "dl.data", items);
}

/** @param {Scene} scene @param {string} word */
const labelOf = ({ view }, word) => (Object.hasOwn(view.names, word) ? view.names[word] : words(word));

/** A panel that throws while it draws gives way to the plain one. @param {Partial<Panels>} own @returns {Panels} */
export function withDefaults(own) {
  const panels = { ...PLAIN, ...own };
  return {
    ...panels,
    board: orElse(panels.board.bind(panels), combatantsCard),
    prompts: panels.prompts && orElse(panels.prompts.bind(panels), () => null),
    shortcuts: panels.shortcuts && orElse(panels.shortcuts.bind(panels), () => null),
    stalled: panels.stalled && orElse(panels.stalled.bind(panels), () => null),
    event: panels.event && orElse(panels.event.bind(panels), () => undefined),
  };
}
