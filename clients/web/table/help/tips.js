// A newcomer's tip: a sentence or two on what is happening now. It follows play, and asks for no tap.
/** @import { Child, Tip, TipFor } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { button } from "../../kit/parts.js";
import { skipTips, startTips } from "./loading.js";

const READING_MS = 4000;

/** The tips that this page has shown. @type {Set<string>} */
const shown = new Set();

/** @param {Session} table @param {TipFor} tipFor @param {number} lesson @returns {Tip} */
function tipNow(table, tipFor, lesson) {
  if (!table.view.ending) return tipFor(table, lesson);
  return { text: "It is over. Tap any line of the story to ask Why? It shows every die and rule." };
}

/** @param {Session} table @param {TipFor} tipFor @param {number} lesson */
export const timeToRead = (table, tipFor, lesson) => (shown.has(tipNow(table, tipFor, lesson).text) ? 0 : READING_MS);

/** @param {string} [selector] */
function outline(selector) {
  const target = selector && [...document.querySelectorAll(selector)].find((node) => node.getClientRects().length);
  for (const node of document.querySelectorAll("[data-taught]")) node.toggleAttribute("data-taught", node === target);
  if (target) target.toggleAttribute("data-taught", true);
}

/** @param {Session} table @param {TipFor} tipFor @param {number} lesson @returns {Child} */
export function tipLine(table, tipFor, lesson) {
  const { text, about } = tipNow(table, tipFor, lesson);
  const updated = () => {
    shown.add(text);
    outline(about);
  };
  // One who only looked at the first tip gets them again at another table.
  const hasLearned = lesson > 1 || table.view.ending;
  const learned = () => startTips(table, Math.max(table.view.round, 1) - lesson + 1);
  return [
    h("p.grow", { role: "status", updated }, text),
    button("Skip tips", skipTips, { kind: "small quiet" }),
    hasLearned && h("template", { mounted: learned }),
  ];
}
