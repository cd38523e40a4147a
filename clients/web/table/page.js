// The table: your prompts and the board on one side, the story on the other.
/** @import { Child, Prompt } from "../types.js" */
/** @import { Session } from "./session.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { banner, bannerButton, setTitle } from "../kit/layout.js";
import { button } from "../kit/parts.js";
import { eveningCards } from "./evening/loading.js";
import { tipStrip } from "./help/loading.js";
import { openLinks, openMenu } from "./menu/menu.js";
import { choiceButtons, promptCard } from "./prompts/card.js";
import { frozenIf, waitingNotice } from "./prompts/waiting.js";
import { challengeCards, correctionNews } from "./rulings/disputes.js";
import { forGm } from "./rulings/for-gm.js";
import { board, stageOf } from "./scene.js";
import { notices } from "./status/notices.js";
import { waitingCard } from "./status/people.js";
import { myMove, titleMark, turnStrip } from "./status/turn.js";
import { storyColumn } from "./story/column.js";
import { latestLines } from "./story/latest.js";

/** @param {Session} table @returns {Child} */
export function tablePage(table) {
  const { view } = table;
  const updated = () => {
    setTitle(`${titleMark(table)}${view.name} · Tiltyard`);
    if (table.tab === "story") table.lastRead = table.seq;
  };
  return h(
    "div.table",
    { key: "table", "data-tab": table.tab, "data-seq": table.seq, class: !table.live && "watching", updated },
    banner(
      view.name,
      [stageOf(table), table.name(table.seat), view.slow && "by post"].filter(Boolean).join(" · "),
      table.gm && bannerButton("link", "Invite", () => openLinks(table, "openInvitation")),
      table.gm && bannerButton("scales", "Rulings", () => forGm.openRulings(table)),
      bannerButton("menu", "Menu", () => openMenu(table)),
    ),
    turnStrip(table),
    tipStrip(table),
    h("main", playColumn(table), storyColumn(table)),
    h("div.unsent", waitingNotice(table, table.outbox.answers)),
    tabs(table),
  );
}

/** The kinds of prompt that a column last showed. @type {WeakMap<Element, string[]>} */
const lastAsked = new WeakMap();

/** The columns that have shown the ending's card. @type {WeakSet<Element>} */
const showedEnding = new WeakSet();

const ZOOMS = [1.4, 1.2, 1, 0.9, 0.8, 0.7, 0.6];

/** Nobody scrolls a shared screen, so the board is zoomed to fit. Within a round it only shrinks, so it does not jump.
 * @param {HTMLElement} column @param {number} round */
function fitToScreen(column, round) {
  const setting = `${round} ${innerWidth} ${innerHeight}`;
  const most = column.dataset.fitted === setting ? Number(column.style.getPropertyValue("--fit")) : Infinity;
  column.dataset.fitted = setting;
  for (const zoom of ZOOMS.filter((each) => each <= most)) {
    column.style.setProperty("--fit", String(zoom));
    if (column.scrollHeight <= column.clientHeight) return;
  }
}

/** Once, and on a phone only when the table's tab is the one shown. @param {HTMLElement} column */
function bringEndingIntoSight(column) {
  const ending = column.querySelector(".card.outcome");
  if (!ending) showedEnding.delete(column);
  else if (column.clientHeight && !showedEnding.has(column)) {
    showedEnding.add(column);
    column.scrollTop = 0;
    ending.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Session} table */
function playColumn(table) {
  const asked = table.prompts.map(({ kind }) => kind);
  /** A new kind of question is brought into sight. @param {HTMLElement} node */
  const updated = (node) => {
    if (asked.some((kind) => !lastAsked.get(node)?.includes(kind))) node.scrollTop = 0;
    lastAsked.set(node, asked);
    bringEndingIntoSight(node);
    if (!table.live) fitToScreen(node, table.view.round);
  };
  return h(
    "section.play.stack",
    { tabindex: 0, "aria-label": "Table", updated },
    // However much there is to tell, it leaves room for the prompt.
    h(
      "div.news.stack",
      asked.length ? { class: "brief", tabindex: 0, role: "group", "aria-label": "News" } : {},
      notices(table),
      correctionNews(table),
      !table.gm && challengeCards(table),
    ),
    table.gm && challengeCards(table),
    table.live && h("div.prompts.stack", { tabindex: -1 }, frozenIf(table.outbox.answers.length > 0, prompts(table))),
    eveningCards(table),
    board(table),
    table.live && !table.dwelling && !myMove(table) && waitingCard(table),
  );
}

/** @param {Session} table */
function prompts(table) {
  const { rules, view } = table;
  const kindsWithForms = rules.prompts ? (rules.kinds ?? Object.keys(view.kinds)) : [];
  const withForms = table.prompts.filter(({ kind }) => kindsWithForms.includes(kind));
  const rest = table.prompts.filter((prompt) => !withForms.includes(prompt));
  return [
    rest.map((prompt) => plainPrompt(table, prompt)),
    rules.prompts?.(table, withForms),
    rules.shortcuts?.(table),
  ];
}

/** Most tables throw no real dice. @type {Awaited<typeof import("./prompts/real-dice.js")> | undefined} */
let realDice;

/** @param {Session} table @param {Prompt} prompt */
function plainPrompt(table, prompt) {
  const { detail } = prompt;
  if (detail?.type === "roll") {
    realDice ??= new Awaited(import("./prompts/real-dice.js"));
    return realDice.show(({ rollCard }) => rollCard(table, prompt, detail));
  }
  const own = prompt.kind === "end" && table.rules.stalled?.(table, prompt);
  return own || promptCard(table, prompt, choiceButtons(table, prompt));
}

/** On a phone the story has a tab of its own. @param {Session} table */
function tabs(table) {
  const told = table.entries.filter((entry) => entry.story.length);
  const unread = table.tab === "story" ? 0 : told.filter(({ seq }) => seq > table.lastRead).length;
  /** @param {Session["tab"]} tab @param {...Child} label */
  const tabButton = (tab, ...label) =>
    button(label, () => (table.tab = tab), { kind: "quiet", "aria-current": table.tab === tab ? "page" : null });
  return h(
    "nav.phone-only",
    { "aria-label": "Table or story" },
    latestLines(table),
    h(
      "div.tabs",
      tabButton("play", icon("shield"), "Table", table.tab !== "play" && myMove(table) && h("span.badge", "!")),
      tabButton("story", icon("book"), "Story", unread > 0 && h("span.badge", Math.min(unread, 99))),
    ),
  );
}
