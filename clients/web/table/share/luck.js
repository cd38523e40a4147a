// Whose dice ran hot: each combatant's passes, plotted against what was expected of their pools.
/** @import { Luck, LuckTable } from "../../wire.js" */
/** @import { Tab } from "./sheet.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { copy } from "../../kit/exporting.js";
import { segmented } from "../../kit/fields.js";
import { button, chip } from "../../kit/parts.js";

/** @type {[boolean, string][]} */
const SPANS = [
  [false, "This fight"],
  [true, "The campaign"],
];
const VERDICTS = { lucky: () => chip("Lucky", "good"), unlucky: () => chip("Unlucky", "bad"), usual: () => null };

/** @type {Tab} */
export function luckTab(table, ask) {
  /** @type {Map<boolean, Awaited<LuckTable>>} */
  const answers = new Map();
  let wholeCampaign = false;

  /** @param {boolean} campaign */
  function show(campaign) {
    if (!answers.has(campaign) || answers.get(campaign)?.error)
      answers.set(campaign, new Awaited(ask({ type: "luck", campaign })));
    wholeCampaign = campaign;
  }

  show(false);
  return () => [
    table.campaign &&
      (table.view.previous || table.view.next) &&
      segmented("Rolls of", { value: wholeCampaign, set: show }, SPANS, { bare: true }),
    answers.get(wholeCampaign)?.show(report),
  ];
}

/** @param {LuckTable} table */
function report({ combatants, notes, markdown }) {
  const rows = Object.entries(combatants);
  const words = notes.map((note) => h("p.hint", note));
  if (!rows.length) return words;
  const furthest = (/** @type {Luck} */ each) =>
    Math.max(...[each.low, each.high, each.actual].map((passes) => Math.abs(passes - each.expected)));
  const reach = Math.ceil(Math.max(1, ...Object.values(combatants).map(furthest)));
  return [
    h(
      "p.hint.luck-key",
      h("span", h("i.actual"), "Passed"),
      h("span", h("i.expected"), "Expected"),
      h("span", h("i.usual"), "Usual range"),
    ),
    h(
      "table.luck",
      h(
        "thead",
        h(
          "tr",
          ["Combatant", "Passed", "Expected", "Usual"].map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      rows.map(([id, luck]) => row(id, luck, reach)),
    ),
    h("p.hint.luck-axis", h("span", `${reach} fewer`), h("span", "as expected"), h("span", `${reach} more`)),
    words,
    h(
      "div.wrap",
      button("Copy the table", () => copy(markdown), { icon: "copy" }),
    ),
  ];
}

/** Every plot has one scale, with the expected number in its middle.
 * @param {string} id @param {Luck} luck @param {number} reach How many passes lie between the middle and an edge. */
function row(id, { name, rolls, actual, expected, low, high, verdict }, reach) {
  const at = (/** @type {number} */ passes) => `${(50 + (50 * (passes - expected)) / reach).toFixed(1)}%`;
  const style = { "--low": at(low), "--high": at(high), "--actual": at(actual) };
  return h(
    "tbody",
    { key: id, class: verdict, "data-combatant": id },
    h(
      "tr",
      h("th", { scope: "row" }, name, " ", VERDICTS[verdict]()),
      h("td", h("b", actual), ` of ${rolls}`),
      h("td", expected.toFixed(1)),
      h("td", `${low}–${high}`),
    ),
    h(
      "tr",
      { "aria-hidden": true },
      h("td", { colspan: 4 }, h("div.luck-plot", { style }, h("i.usual"), h("i.expected"), h("i.actual"))),
    ),
  );
}
