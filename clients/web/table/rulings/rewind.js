// Going back: the GM names a line, and sees the result before anything is undone.
/** @import { Entry, Tool, View } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, toggle } from "../../kit/fields.js";
import { button } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { board, Moment } from "../scene.js";
import { excerpt, isPlay, summaryOf } from "../story/entries.js";
import { openTool } from "./tool.js";

/** @param {Session} table */
export function openRewindList(table) {
  /** @param {Entry} entry */
  const choice = (entry) =>
    h(
      "button.menu-item",
      { key: entry.seq, onclick: () => openRewind(table, entry.seq - 1) },
      h("span.hint", `#${entry.seq}`),
      h("span.grow", summaryOf(entry)),
    );
  openSheet("Rewind", () => {
    const played = table.entries.filter((each) => each.seq > 1 && isPlay(each));
    const stillCounting = played.filter(({ seq }) => !table.undone(seq));
    return [
      h("p.muted", stillCounting.length ? "Pick the first line to undo." : "Nothing has been played yet."),
      h("div", stillCounting.toReversed().map(choice)),
      table.feed.partial && button("Earlier lines", () => table.feed.fetchEarlier()),
    ];
  });
}

/** @param {Session} table @param {number} to @param {number} [challenge] Makes it the verdict on this challenge. */
export function openRewind(table, to, challenge) {
  /** @type {Awaited<{ view: View, undone: Entry[] }>} */
  const preview = new Awaited(table.ask({ type: "preview", to }));
  /** @type {Tool<{ reroll: boolean }>} */
  const tool = {
    label: `Rewind to #${to}`,
    reason: "Played in error.",
    initial: () => ({ reroll: false }),
    form: (draft) => [
      preview.show(({ view, undone }) => [
        h("h3", "This is undone"),
        excerpt(table, undone.filter(isPlay), "What is undone"),
        h("h3", "The table will stand like this"),
        board(
          new Moment(
            table.rules,
            view,
            to,
            table.entries.filter(({ seq }) => seq <= to),
          ),
          "Board after the rewind",
        ),
      ]),
      !challenge &&
        toggle("Roll the dice afresh", bind(draft, "reroll"), { hint: "Otherwise the same faces come up again." }),
    ],
    command: ({ reroll }) =>
      challenge ? { type: "verdict", challenge, verdict: "rewound", to } : { type: "rewind", to, reroll },
  };
  openTool(table, tool, { wide: true });
}
