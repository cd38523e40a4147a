// The table: what you owe and the board on one side, the story on the other.
/** @import { Child } from "../types.js" */
/** @import { Session } from "./session.js" */
import { h } from "../kit/dom.js";
import { bind, form, textField } from "../kit/fields.js";
import { banner, bannerButton, setTitle } from "../kit/layout.js";
import { icon } from "../kit/icons.js";
import { button, iconButton } from "../kit/parts.js";
import { rollCard } from "./prompts/real-dice.js";
import { openChallenges } from "./rulings/disputes.js";
import { openInvitation } from "./joining/invite.js";
import { openMenu } from "./menu/menu.js";
import { notices } from "./status/notices.js";
import { waitingCard } from "./status/people.js";
import { choiceButtons, promptCard } from "./prompts/card.js";
import { openRulings } from "./rulings/rulings.js";
import { board, standing } from "./scene.js";
import { entryItem, storyLines, summaryOf } from "./story/entries.js";
import { myMove, turnStrip } from "./status/turn.js";
import { openWhy } from "./story/why.js";

/** Each keystroke draws the page, so a long story shows its end until more is asked for. */
const LINES_AT_A_TIME = 120;
/** @type {WeakMap<Session, number>} */
const linesShown = new WeakMap();

/** @param {Session} table @returns {Child} */
export function tablePage(table) {
  const { view } = table;
  setTitle(`${myMove(table) ? "● Your move · " : ""}${view.name} · Tiltyard`);
  return h(
    "div.table",
    { key: "table", "data-tab": table.tab, "data-seq": table.seq, class: !table.live && "watching" },
    banner(
      view.name,
      [standing(table), table.name(table.seat), view.slow && "by post"].filter(Boolean).join(" · "),
      table.gm && bannerButton("link", "Invite", () => openInvitation(table)),
      table.gm && bannerButton("scales", "Rulings", () => openRulings(table)),
      bannerButton("menu", "Menu", () => openMenu(table)),
    ),
    turnStrip(table),
    h("main", playColumn(table), storyColumn(table)),
    tabs(table),
  );
}

/** @type {WeakMap<Element, string>} */
const lastAsked = new WeakMap();

const ZOOMS = [1.4, 1.2, 1, 0.9, 0.8, 0.7, 0.6];

/** Nobody scrolls a shared screen, so the board is sized to fit it. Within a round it only shrinks, and so does not jump.
 * @param {HTMLElement} column @param {number} round */
function fit(column, round) {
  const setting = `${round} ${innerWidth} ${innerHeight}`;
  const most = column.dataset.fitted === setting ? Number(column.style.getPropertyValue("--fit")) : Infinity;
  column.dataset.fitted = setting;
  for (const zoom of ZOOMS.filter((each) => each <= most)) {
    column.style.setProperty("--fit", String(zoom));
    if (column.scrollHeight <= column.clientHeight) return;
  }
}

/** @param {Session} table */
function playColumn(table) {
  const asked = table.prompts.map(({ kind }) => kind);
  /** A new kind of question is brought into sight. @param {HTMLElement} node */
  const updated = (node) => {
    if (asked.some((kind) => !lastAsked.get(node)?.split(" ").includes(kind))) node.scrollTop = 0;
    lastAsked.set(node, asked.join(" "));
    if (!table.live) fit(node, table.view.round);
  };
  return h(
    "section.play.stack",
    { tabindex: 0, "aria-label": "Table", updated },
    notices(table),
    openChallenges(table),
    table.live && h("div.prompts.stack", { tabindex: -1 }, prompts(table)),
    board(table),
    table.live && !table.dwelling && !myMove(table) && waitingCard(table),
  );
}

/** @param {Session} table */
function prompts(table) {
  const { rules } = table;
  const drawnByRules = table.prompts.filter(({ kind }) => rules.kinds.includes(kind));
  const rest = table.prompts.filter((prompt) => !drawnByRules.includes(prompt));
  return [
    rest.map((prompt) =>
      prompt.detail?.type === "roll"
        ? rollCard(table, prompt, prompt.detail)
        : promptCard(table, prompt, choiceButtons(table, prompt)),
    ),
    rules.prompts(table, drawnByRules),
  ];
}

/** @param {Session} table */
function storyColumn(table) {
  const told = table.entries.filter((entry) => entry.story.length);
  const limit = linesShown.get(table) ?? LINES_AT_A_TIME;
  const { from, to } = table.missed;
  const firstMissed = told.find(({ seq }) => seq > from && seq <= to);
  const earlier = async () => {
    linesShown.set(table, limit + LINES_AT_A_TIME);
    if (table.feed.partial) await table.feed.reachBack();
  };
  const items = told
    .slice(-limit)
    .flatMap((entry) => [
      ...(entry === firstMissed ? [h("li.divider.eyebrow", { key: "missed" }, "Since you left")] : []),
      entryItem(table, entry, { why: () => openWhy(table, entry) }),
    ]);
  return h(
    "section.story",
    { "aria-label": "Story" },
    storyLines(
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

/** On a phone the story has a tab of its own, and its last line stays in sight. @param {Session} table */
function tabs(table) {
  if (table.tab === "story") table.read = table.seq;
  const told = table.entries.filter((entry) => entry.story.length);
  const unread = told.filter(({ seq }) => seq > table.read).length;
  const last = told.at(-1);
  /** @param {Session["tab"]} tab @param {...Child} label */
  const tabButton = (tab, ...label) =>
    button(label, () => (table.tab = tab), { kind: "quiet", "aria-current": table.tab === tab ? "page" : null });
  return h(
    "nav.phone-only",
    { "aria-label": "Table or story" },
    last &&
      h(
        "button.latest",
        { onclick: () => (table.tab = "story") },
        h("span", { "aria-live": "polite" }, summaryOf(last)),
      ),
    h(
      "div.tabs",
      tabButton("play", icon("shield"), "Table", table.tab !== "play" && myMove(table) && h("span.badge", "!")),
      tabButton("story", icon("book"), "Story", unread > 0 && h("span.badge", Math.min(unread, 99))),
    ),
  );
}
