// Help, and the key to the dice. A rule set's own topics come first, and the table's follow.
/** @import { Child, HelpPanels, Topic } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { fold, menuItem } from "../../kit/parts.js";
import { closeSheets, openSheet } from "../../kit/sheets.js";
import { lessonAt, skipTips, startTips } from "./loading.js";
import { generalTopics } from "./topics.js";

/** @param {Topic} topic @returns {Child} */
function items({ items }) {
  const rows = items.map((item) =>
    Array.isArray(item) ? [h("b.wrap", item[0]), h("div", item[1])] : item && h("p", item),
  );
  return h("div.terms", rows);
}

/** @param {Session} table */
function tipsItem(table) {
  const { live, rules, view } = table;
  /** @param {() => void} change */
  const andPlay = (change) => () => {
    change();
    table.tab = "play";
    closeSheets();
  };
  if (!live || !rules.tips || view.party_table || view.ending) return null;
  if (lessonAt(table)) return menuItem("close", "Skip tips", "You can turn them on again here.", andPlay(skipTips));
  const show = andPlay(() => startTips(table));
  return menuItem("info", "Show tips", `As you play this ${view.round_name} and the next.`, show);
}

/** @param {Session} table @param {HelpPanels} own */
export function openHelp(table, own) {
  openSheet("Help", () => [
    h(
      "div.menu",
      tipsItem(table),
      own.dice && menuItem("dice", "Dice key", "What each die and face means.", () => openDiceKey(table, own)),
    ),
    [...(own.topics?.(table) ?? []), ...generalTopics(table)].map((topic) => fold(topic.title, items(topic))),
  ]);
}

/** @param {Session} table @param {HelpPanels} own */
export function openDiceKey(table, own) {
  if (!own.dice) return openHelp(table, own);
  openSheet("Dice key", () =>
    own.dice?.(table).map((topic) => h("section.stack.dice-key", h("h3", topic.title), items(topic))),
  );
}
