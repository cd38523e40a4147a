// Why a line came out as it did.
/** @import { Entry, Scene } from "../../types.js" */
/** @import { Explanation } from "../../wire.js" */
import { h } from "../../kit/dom.js";
import { notice } from "../../kit/parts.js";
import { line } from "./entries.js";
import { dated } from "../../kit/time.js";

/** "What: the rule's words [its id, its origin]", with the part that is about this roll first to the eye.
 * @param {string} text */
function cited(text) {
  const [, what, rule, origin] = text.match(/^(?:(.+?): )?(.+) \[([^\][]+)\]$/s) ?? [];
  return rule ? [what && h("b", `${what}: `), rule, " ", h("span.origin", origin)] : text;
}

/** @param {Scene} scene @param {Entry} entry @param {Explanation} explanation */
export function explained(scene, entry, { declared, steps, disputes, time, hash }) {
  const untold = [...entry.story];
  /** A step that is a line of the story is drawn as the story draws it. @param {string} text */
  const heading = (text) => {
    const found = untold.findIndex(([, told]) => told === text);
    return found < 0 ? h("p", cited(text)) : line(scene, entry, entry.events[untold.splice(found, 1)[0][0]], text);
  };
  return [
    disputes.map((dispute) => notice("warn", dispute)),
    h("p.muted", declared),
    h(
      "ol.steps.stack",
      steps.map(({ text, because = [] }) =>
        h(
          "li",
          heading(text),
          because.length > 0 &&
            h(
              "ul.reasons",
              because.map((reason) => h("li", cited(reason))),
            ),
        ),
      ),
    ),
    h("p.hint", `${dated(time)} · `, h("code", { title: hash }, hash.slice(0, 12))),
  ];
}
