// The log in the table's words.
/** @import { Child, Entry, GameEvent, Scene } from "../../types.js" */
import { h } from "../../kit/dom.js";
import { chip, iconButton } from "../../kit/parts.js";

/** @type {Record<string, string>} */
const VERDICTS = {
  upheld: "Result stands",
  corrected: "Corrected",
  replayed: "Played again",
  rewound: "Rewound",
  allowed: "Allowed",
  moot: "Challenge moot",
};

/** Whether its story says anything about the game, and not only about the table. @param {Entry} entry */
export const isPlay = (entry) => entry.story.length > 0 && !entry.aside;

/** @param {Entry} entry */
export const summaryOf = (entry) => entry.story.map(([, text]) => text).join(" ");

/** @param {Scene} scene @param {Entry} entry @param {GameEvent} event @param {string} text @returns {Child} */
export function storyLine(scene, entry, event, text) {
  if (event.type === "Said") return h("p.said", h("b", `${scene.name(event.seat)}: `), event.text ?? h("i", "erased"));
  const drawn = scene.rules.event?.(event, text, entry, scene);
  return drawn === undefined ? h("p", text) : drawn;
}

/** The entry that holds this one's words. A repeat has none of its own, so that one erasure removes them everywhere.
 * @param {Scene} scene @param {Entry} entry @returns {Entry} */
export function firstPlayedAs(scene, entry) {
  const repeated = entry.events.find((event) => event.type === "PlayedAgain");
  const isKept = repeated && !entry.events.some(({ type }) => type === "NotKept");
  const earlier = isKept && scene.entries.findLast(({ seq }) => seq === repeated.commit);
  return earlier ? firstPlayedAs(scene, earlier) : entry;
}

/** @param {Scene} scene @param {Entry} entry */
function marks(scene, entry) {
  const { disputes, repeats } = scene.view;
  const about = Object.values(disputes).filter(({ commit }) => commit && [commit, repeats[commit]].includes(entry.seq));
  const verdicts = about.map(
    ({ verdict, without_ruling }) => verdict && (without_ruling ? "Settled" : VERDICTS[verdict]),
  );
  const repeated = entry.events.find((event) => event.type === "PlayedAgain");
  const found = [
    scene.undone(entry.seq) && !entry.aside && chip("Undone", "", "undo"),
    entry.hidden && entry.events[0]?.type !== "Hidden" && chip("Behind the screen", "", "hidden"),
    repeated && chip(`Repeats #${repeated.commit}`),
    ...[...new Set(verdicts)].map((label) =>
      label ? chip(label, "good", "scales") : chip("Challenged", "warn", "flag"),
    ),
  ];
  return found.some(Boolean) && h("div.wrap", found);
}

/**
 * @param {Scene} scene @param {Entry} entry
 * @param {{ why?: (entry: Entry, tapped?: number) => unknown, current?: boolean }} [options] `tapped` is the place of
 *   the event whose own line was tapped.
 */
export function entryItem(scene, entry, { why, current } = {}) {
  if (!entry.story.length) return null;
  const { aside } = entry;
  const ruling = entry.events.some(({ type }) => type === "Ruled");
  const undone = !aside && scene.undone(entry.seq);
  /** @param {Entry["story"][number]} told */
  const line = ([place, text]) => {
    const drawn = storyLine(scene, entry, entry.events[place], text);
    // A drag that selects words ends in a click too.
    const onclick = why && (() => String(getSelection()) || why(entry, place));
    return drawn && h("div.told", { class: why && "tappable", onclick }, drawn);
  };
  const first = firstPlayedAs(scene, entry);
  const said = first !== entry && first.events.find(({ type }) => type === "Said");
  return h(
    "li.entry",
    {
      key: entry.seq,
      "data-seq": entry.seq,
      class: [aside && "aside", ruling && "ruling", undone && "undone", current && "current"],
    },
    h("div.grow", entry.story.map(line), said && storyLine(scene, first, said, ""), marks(scene, entry)),
    why &&
      iconButton("why", `Why? Line ${entry.seq}`, () => why(entry), {
        kind: "quiet small",
        "data-number": `#${entry.seq}`,
      }),
  );
}

/** A few entries in a box of their own. @param {Scene} scene @param {Entry[]} entries @param {string} label */
export function excerpt(scene, entries, label) {
  return h(
    "ol.excerpt",
    { tabindex: 0, "aria-label": label },
    entries.map((entry) => entryItem(scene, entry)),
  );
}

/** @type {WeakSet<Element>} */
const readingBack = new WeakSet();

/** @param {HTMLElement} node */
const keepToEnd = (node) => readingBack.has(node) || (node.scrollTop = node.scrollHeight);

/** Keeps to the latest line, unless the reader has scrolled back. @param {...Child} children */
export function scrollingStory(...children) {
  /** @param {{ target: HTMLElement }} event */
  const onscroll = ({ target }) => {
    const atEnd = target.scrollHeight - target.scrollTop - target.clientHeight < 60;
    if (atEnd) readingBack.delete(target);
    else readingBack.add(target);
  };
  return h(
    "div.story-lines",
    {
      tabindex: 0,
      role: "log",
      "aria-label": "What has happened",
      mounted(/** @type {any} */ node) {
        // A handler would redraw the page on every pixel.
        node.addEventListener("scroll", onscroll, { passive: true });
        // A tablet turned on its side shows the story with no redraw.
        new ResizeObserver(() => keepToEnd(node)).observe(node);
      },
      updated: keepToEnd,
    },
    children,
  );
}
