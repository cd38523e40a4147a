// Why a line came out as it did.
/** @import { Entry, Scene } from "../../types.js" */
/** @import { Die, ExplainedLine, Explanation } from "../../wire.js" */
import { h } from "../../kit/dom.js";
import { notice } from "../../kit/parts.js";
import { dated } from "../../kit/time.js";
import { dieFace } from "../scene.js";
import { storyLine } from "./entries.js";

/** @param {Scene} scene @param {Die} die */
function rolled(scene, [die, value, printed]) {
  return h("span", { role: "img", "aria-label": `${die} ${printed || "blank"}` }, dieFace(scene, die, value, printed));
}

/** @param {Scene} scene @param {Entry} entry @param {ExplainedLine} line */
function drawn(scene, entry, { text = "", event, quote, dice = [] }) {
  // An entry that was fetched before a secret was opened has other events than the explanation counts.
  const told = entry.story.find(([place, words]) => place === event && words === text);
  if (told) return storyLine(scene, entry, entry.events[told[0]], text);
  const faces = dice.map((die) => rolled(scene, die));
  if (!quote) return [h("p", text), faces.length > 0 && h("div.wrap.rolled", faces)];
  const source = h("span.origin", `${quote.rule}, ${quote.origin}`);
  return h("p", text && h("b", `${text} `), quote.text, " ", source);
}

/** Each line of depth 0, with the deeper ones that follow it. @param {ExplainedLine[]} lines */
function stepsOf(lines) {
  /** @type {{ heading: ExplainedLine, reasons: ExplainedLine[] }[]} */
  const steps = [];
  for (const line of lines) {
    if (line.depth) steps[steps.length - 1].reasons.push(line);
    else steps.push({ heading: line, reasons: [] });
  }
  return steps;
}

/** @param {Scene} scene @param {Entry} entry @param {Explanation} explanation */
export function explained(scene, entry, { declared, lines, disputes, time, hash }) {
  const steps = stepsOf(lines).map(({ heading, reasons }) => {
    const items = reasons.map((reason) => h("li", drawn(scene, entry, reason)));
    return h("li", drawn(scene, entry, heading), items.length > 0 && h("ul.reasons", items));
  });
  return [
    disputes.map((dispute) => notice("warn", dispute)),
    h("p.muted", declared),
    h("ol.steps.stack", steps),
    h("p.hint", `${dated(time)} · `, h("code", { title: hash }, hash.slice(0, 12))),
  ];
}
