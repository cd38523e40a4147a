// The replay's screen: the board or the plots, the moment's reasons, the story, and the controls.
/** @import { Child, Entry } from "../types.js" */
/** @import { Frame, Viewer } from "./playback.js" */
import { h } from "../kit/dom.js";
import { selectField } from "../kit/fields.js";
import { banner, bannerButton, setTitle } from "../kit/layout.js";
import { button, iconButton, notice } from "../kit/parts.js";
import { explained } from "../table/story/explanation.js";
import { board, standing } from "../table/scene.js";
import { entryItem, summaryOf } from "../table/story/entries.js";
import { plots } from "./plots.js";

const NEARBY = 60;

/** @param {Viewer} viewer @param {Frame} frame @returns {Child} */
export function replayPage(viewer, frame) {
  const { reel, tab } = viewer;
  const { now, whole, why, eyes } = frame;
  const entry = whole.entries[now.seq - 1];
  setTitle(`Replay · ${whole.view.name} · Tiltyard`);
  return h(
    "div.table.replay",
    { key: "replay", "data-tab": tab, "data-seq": now.seq, "data-eyes": eyes },
    banner(
      whole.view.name,
      `Replay · ${standing(now)}`,
      reel.leave && bannerButton("close", "Back to the table", reel.leave),
    ),
    tabs(viewer),
    h(
      "main",
      h(
        "section.play.stack",
        { tabindex: 0, "aria-label": "Table" },
        viewer.frame.problem(),
        tab === "plots" ? plots(whole, reel.points, now.seq, (at) => viewer.seek(at)) : board(now),
      ),
      h(
        "div.story",
        h(
          "section.moment.stack",
          { tabindex: 0, "aria-label": "Why" },
          viewer.note && notice("accent", viewer.note),
          h("h2", `Why? #${now.seq}`),
          explained(whole, entry, why),
          reel.actions?.(entry, eyes),
        ),
        story(viewer, frame),
      ),
    ),
    h("button.latest.phone-only", { onclick: () => (viewer.tab = "why") }, h("span", summaryOf(entry) || why.declared)),
    h("p.spoken", { role: "status" }, summaryOf(entry)),
    controls(viewer, whole.seq),
  );
}

/** A laptop shows the reasons and the story beside either of the others. @param {Viewer} viewer */
function tabs(viewer) {
  /** @param {Viewer["tab"]} tab @param {string} label @param {string} icon @param {string} [only] */
  const tabButton = (tab, label, icon, only) =>
    button(label, () => (viewer.tab = tab), {
      kind: "quiet",
      icon,
      class: only,
      "aria-current": viewer.tab === tab ? "page" : null,
    });
  return h(
    "nav.tabs",
    { "aria-label": "What to show" },
    tabButton("board", "Board", "shield"),
    tabButton("plots", "Plots", "chart"),
    tabButton("why", "Why?", "why", "phone-only"),
    tabButton("story", "Story", "book", "phone-only"),
  );
}

/** @param {Viewer} viewer @param {Frame} frame */
function story(viewer, { whole, now }) {
  const told = whole.entries.filter((entry) => entry.story.length);
  const place = Math.max(
    0,
    told.findLastIndex(({ seq }) => seq <= now.seq),
  );
  /** @param {HTMLElement} node */
  const updated = (node) => {
    const current = /** @type {HTMLElement | null} */ (node.querySelector(".current"));
    const shown = `${now.seq} ${viewer.tab}`;
    if (current && node.dataset.shown !== shown) node.scrollTop = current.offsetTop - node.clientHeight / 3;
    node.dataset.shown = shown;
  };
  /** @param {Entry} entry */
  const why = (entry) => {
    if (viewer.tab === "story") viewer.tab = "why";
    viewer.seek(entry.seq);
  };
  const lines = told.slice(Math.max(0, place - NEARBY), place + NEARBY);
  return h(
    "section.story-lines",
    { tabindex: 0, "aria-label": "Story", updated },
    h(
      "ol",
      lines.map((entry) => entryItem(whole, entry, { why, current: entry === told[place] })),
    ),
  );
}

/** @param {Viewer} viewer @param {number} last */
function controls(viewer, last) {
  const at = Math.min(viewer.at, last);
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => viewer.seek(Number(target.value));
  return h(
    "footer.actions.transport",
    h(
      "div.row",
      iconButton("back", "Step back", () => viewer.step(-1), { kind: "" }),
      iconButton(viewer.playing ? "pause" : "play", viewer.playing ? "Pause" : "Play", () => viewer.toggle(), {
        kind: "primary",
      }),
      iconButton("next", "Step on", () => viewer.step(1), { kind: "" }),
    ),
    h(
      "div.row.scrubber",
      h("input", { type: "range", min: 1, max: last, value: at, "aria-label": "Moment", oninput }),
      h("span.hint", `#${at} of ${last}`),
    ),
    selectField("Whose eyes", { value: viewer.eyes, set: (eyes) => viewer.lookThrough(eyes) }, viewer.reel.eyes, {
      bare: true,
    }),
  );
}
