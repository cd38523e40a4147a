// Why a line came out as it did.
/** @import { Entry, Scene } from "../../types.js" */
/** @import { Die, ExplainedLine, Explanation, Operation, Working } from "../../wire.js" */
import { h } from "../../kit/dom.js";
import { fold, notice } from "../../kit/parts.js";
import { dated } from "../../kit/time.js";
import { dieFace } from "../scene.js";
import { storyLine } from "./entries.js";

/** @typedef {{ heading: ExplainedLine, reasons: ExplainedLine[] }} Step */

/** @param {Scene} scene @param {Die} die */
function rolled(scene, [die, value, printed]) {
  return h("span", { role: "img", "aria-label": `${die} ${printed || "blank"}` }, dieFace(scene, die, value, printed));
}

/** A table of more than a pass and a failure is laid out. @param {Operation} step */
const isScale = ({ bands = [] }) => bands.length > 2;

/** @param {Operation} step */
function scale({ bands = [], value }) {
  const found = bands.findLastIndex(([least]) => least === null || least <= value);
  return h(
    "ol.scale",
    bands.map(([least, name], place) =>
      h("li", { "aria-current": place === found ? "true" : null }, name, least !== null && h("span", ` ${least}+`)),
    ),
  );
}

/** @param {Working} working */
function worked({ says, steps }) {
  const sum = steps.flatMap((step) => (isScale(step) ? [] : step.text)).join("");
  return [h("p", h("b", `${says}: `), `${sum}.`), steps.filter(isScale).map(scale)];
}

/** @param {Scene} scene @param {ExplainedLine} line */
function drawn(scene, { text = "", quote, dice = [], working }) {
  if (quote) {
    const source = h("span.origin", `${quote.rule}, ${quote.origin}`);
    return h("p", text && h("b", `${text} `), quote.text, " ", source);
  }
  const faces = dice.map((die) => rolled(scene, die));
  return [working ? worked(working) : h("p", text), faces.length > 0 && h("div.wrap.rolled", faces)];
}

/** @param {Scene} scene @param {Entry} entry @param {Step} step */
function drawnStep(scene, entry, { heading, reasons }) {
  // An entry that was fetched before a secret was opened has other events than the explanation counts.
  const told = entry.story.find(([place, words]) => place === heading.event && words === heading.text);
  // The story's own line would show the same dice again.
  const asInTheStory = told && !reasons.some(({ dice }) => dice);
  const items = reasons.map((reason) => h("li", drawn(scene, reason)));
  return h(
    "li",
    asInTheStory ? storyLine(scene, entry, entry.events[told[0]], told[1]) : drawn(scene, heading),
    items.length > 0 && h("ul.reasons", items),
  );
}

/** Each line of depth 0, with the deeper ones that follow it. @param {ExplainedLine[]} lines */
function stepsOf(lines) {
  /** @type {Step[]} */
  const steps = [];
  for (const line of lines) {
    if (line.depth) steps[steps.length - 1].reasons.push(line);
    else steps.push({ heading: line, reasons: [] });
  }
  return steps;
}

/** The step of the line that was tapped, or else of the commit's main result.
 * @param {Step[]} steps @param {Entry} entry @param {Explanation} explanation @param {number} [tapped] */
function leadingStep(steps, entry, { main }, tapped) {
  const words = entry.story.find(([place]) => place === tapped)?.[1];
  const alike = steps.filter(({ heading }) => words && heading.text === words);
  const found = alike.find(({ heading }) => heading.event === tapped) ?? alike[0];
  return found ?? steps.find(({ heading }) => heading.event === main);
}

/**
 * @param {Scene} scene @param {Entry} entry @param {Explanation} explanation
 * @param {{ tapped?: number, folded?: boolean }} [options] `tapped` is the place of a line's event in the entry.
 */
export function explained(scene, entry, explanation, { tapped, folded = false } = {}) {
  const { declared, lines, disputes, undone, remarks, time, hash, key } = explanation;
  const since = [undone, ...disputes, ...remarks].filter(Boolean);
  const steps = stepsOf(lines);
  const leading = leadingStep(steps, entry, explanation, tapped);
  const rest = steps.filter((step) => step !== leading && !step.heading.bookkeeping);
  const records = steps.filter((step) => step.heading.bookkeeping);
  /** @param {Step[]} some @param {string} [kind] */
  const list = (some, kind) =>
    some.length > 0 &&
    h(
      "ol.steps.stack",
      { class: kind },
      some.map((step) => drawnStep(scene, entry, step)),
    );
  return [
    since.length > 0 &&
      notice(
        "warn",
        since.map((sentence) => h("p", sentence)),
      ),
    leading && list([leading], "leading"),
    key.length > 0 && h("p.hint.dice-key", key.join(" ")),
    h("p.muted", declared),
    folded && leading && rest.length > 0 ? fold(`The rest of #${entry.seq}`, list(rest)) : list(rest),
    records.length > 0 && fold("Seeds, seals and dice", list(records)),
    h("p.hint", `${dated(time)} · `, h("code", { title: hash }, hash.slice(0, 12))),
  ];
}
