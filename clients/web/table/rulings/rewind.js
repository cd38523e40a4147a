// Going back: the GM names a line, and sees the result before anything is undone.
/** @import { Entry, Tool, Undoing } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, toggle } from "../../kit/fields.js";
import { button, notice, plural } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { board, Moment } from "../scene.js";
import { excerpt, isPlay, summaryOf } from "../story/entries.js";
import { openTool } from "./tool.js";

/** @param {Session} table @param {Entry[]} entries */
const stillCounting = (table, entries) => entries.filter((entry) => isPlay(entry) && !table.undone(entry.seq));

/** @param {Session} table @param {Entry[]} undone As many as fitted in the preview.
 * @param {number} commits @param {number} round The one that play goes back to. */
function howMuch(table, undone, commits, round) {
  const lines = plural(stillCounting(table, undone).length, "line");
  const stretch =
    round < table.view.round ? `, from ${table.view.round_name} ${table.view.round} back to ${round}` : "";
  return `${undone.length < commits ? "more than " : ""}${lines}${stretch}`;
}

/** @param {Session} table */
export function openRewindList(table) {
  /** @param {Entry} entry */
  const choice = (entry) =>
    h(
      "button.menu-item",
      { key: entry.seq, onclick: () => openRewind(table, entry.seq) },
      h("span.hint", `#${entry.seq}`),
      h("span.grow", summaryOf(entry)),
    );
  openSheet("Rewind", () => {
    const played = stillCounting(table, table.entries).filter(({ seq }) => seq > 1);
    return [
      h("p.muted", played.length ? "Pick the first line to undo." : "Nothing has been played yet."),
      h("div", played.toReversed().map(choice)),
      table.feed.partial && button("Earlier lines", () => table.feed.fetchEarlier()),
    ];
  });
}

/** The commit before a line may lie after its dice were thrown, so play goes back to where its act began.
 * @param {Session} table @param {number} line */
async function startOfAct(table, line) {
  const tried = await table.ask({ type: "preview", commit: line }).catch(() => null);
  return tried && "act" in tried ? tried.act : line;
}

/** @param {Session} table @param {number} line @param {number} [challenge] Makes it the verdict on this challenge. */
export async function openRewind(table, line, challenge) {
  const to = (await startOfAct(table, line)) - 1;
  const look = () => /** @type {Promise<Undoing>} */ (table.ask({ type: "preview", to }));
  const preview = new Awaited(look());
  /** @param {number} seen */
  const overtaken = (seen) =>
    table.entries.some((entry) => entry.seq > seen && isPlay(entry)) &&
    notice("warn", "Play has moved on since this preview.");
  /** @type {Tool<{ reroll: boolean }>} */
  const tool = {
    label: `Rewind to #${to}`,
    reason: "Play goes back.",
    challenge,
    initial: () => ({ reroll: false }),
    form: (draft) => [
      preview.show(({ view, undone, seq }) => [
        overtaken(seq),
        table.seq > seq &&
          h(
            "div",
            button("Look again", () => preview.run(look()), { kind: "small" }),
          ),
        h("h3", `This is undone: ${howMuch(table, undone, seq - to, view.round)}`),
        excerpt(table, stillCounting(table, undone), "What is undone"),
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
    command({ reroll }) {
      // With no preview in sight yet, the GM has seen nothing after the commit itself.
      const previewed = preview.value?.seq ?? to;
      return challenge
        ? { type: "verdict", challenge, verdict: "rewound", to, previewed }
        : { type: "rewind", to, reroll, previewed };
    },
  };
  openTool(table, tool, { wide: true });
}
