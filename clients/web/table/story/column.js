// The story beside the board, and the field for chat.
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { bind, form, textField } from "../../kit/fields.js";
import { button, iconButton } from "../../kit/parts.js";
import { entryItem, scrollingStory } from "./entries.js";
import { openWhy } from "./why.js";

/** Each keystroke draws the page, so a long story shows its end until more is asked for. */
const LINES_AT_A_TIME = 120;
/** @type {WeakMap<Session, number>} */
const linesShown = new WeakMap();

/** @param {Session} table */
export function storyColumn(table) {
  const told = table.entries.filter((entry) => entry.story.length);
  const limit = linesShown.get(table) ?? LINES_AT_A_TIME;
  const { from, to } = table.missed;
  const firstMissed = told.find(({ seq }) => seq > from && seq <= to);
  const earlier = async () => {
    linesShown.set(table, limit + LINES_AT_A_TIME);
    if (table.feed.partial) await table.feed.fetchEarlier();
  };
  const items = told
    .slice(-limit)
    .flatMap((entry) => [
      ...(entry === firstMissed ? [h("li.divider.eyebrow", { key: "missed" }, "Since you left")] : []),
      entryItem(table, entry, { why: (_, tapped) => openWhy(table, entry, tapped) }),
    ]);
  return h(
    "section.story",
    { "aria-label": "Story" },
    scrollingStory(
      (told.length > limit || table.feed.partial) && button("Earlier lines", earlier, { kind: "small quiet wide" }),
      h("ol", items),
    ),
    table.live && chat(table),
  );
}

/** @param {Session} table */
function chat(table) {
  const draft = table.draft("chat", () => ({ text: "" }));
  async function say() {
    const { text } = draft;
    if (!text.trim()) return;
    draft.text = "";
    if (!(await table.send({ type: "say", text }))) draft.text ||= text;
  }
  const field = textField("Say something", bind(draft, "text"), {
    bare: true,
    placeholder: "Say something",
    maxlength: 2000,
  });
  return h("div.chat", form(say, h("div.row", field, iconButton("send", "Send", say, { kind: "primary" }))));
}
